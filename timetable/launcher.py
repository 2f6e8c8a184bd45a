"""Where every command starts."""

import gc
import os
import signal
import sys
from pathlib import Path

ENGINE_COMMANDS = ("solve", "score")


def tune_garbage_collector() -> None:
    # A large term is millions of objects that live long, which the collector would scan too often.
    gc.set_threshold(50_000, 20, 100)


def main() -> None:
    tune_garbage_collector()
    if sys.argv[1:2] and sys.argv[1] in ENGINE_COMMANDS:
        # Without Django these start sooner, and leave no data folder behind.
        from scheduler import cli

        if hasattr(signal, "SIGPIPE"):  # end quietly when piped into `head`
            signal.signal(signal.SIGPIPE, signal.SIG_DFL)
        sys.exit(cli.main(sys.argv[1:], Path(sys.argv[0]).name))
    from django.core.management import execute_from_command_line

    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "timetable.settings")
    execute_from_command_line()
