import logging
import os
import sys
import time
from threading import Thread
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandParser
from django.db import connection

from scheduler.solver import COMPILING_NOTICE, kernels_are_compiled, load_kernels
from timetable import celery, tasks  # noqa: F401 - importing the tasks registers them
from timetable.services import concluding, workers

SWEEPS_A_SILENCE = 5

log = logging.getLogger(__name__)


class Command(BaseCommand):
    help = "Run a Celery worker that carries out runs. `serve` starts its own."
    requires_system_checks = ()

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "--until-input-closes", action="store_true", help="end when the parent process does"
        )
        parser.add_argument("--queue", choices=celery.QUEUES, help="take only these; default: both")
        parser.add_argument("--after-another", action="store_true", help="leave compiling to it")

    def handle(self, *args: Any, **options: Any) -> None:
        if options["until_input_closes"]:
            Thread(target=_end_with_parent, daemon=True).start()
        Thread(target=_prepare_kernels, args=[options["after_another"]], daemon=True).start()
        Thread(target=_sweep, args=[options["queue"] or ""], daemon=True).start()
        # The search spreads itself over all cores, so one task at a time is enough.
        celery.app.Worker(
            pool="solo",
            queues=[options["queue"]] if options["queue"] else celery.QUEUES,
            concurrency=1,
            quiet=True,
            without_gossip=True,
            without_mingle=True,
            without_heartbeat=True,
        ).start()


def _end_with_parent() -> None:
    os.read(sys.stdin.fileno(), 1)
    os._exit(0)  # a search in progress goes on from its checkpoint at the next start


def _prepare_kernels(after_another: bool) -> None:
    while after_another and not kernels_are_compiled():
        time.sleep(1)
    if compiling := not kernels_are_compiled():
        print(f"{COMPILING_NOTICE} The pages work meanwhile.", flush=True)
    load_kernels()
    if compiling:
        print("The search is compiled.", flush=True)


def _sweep(queue: str) -> None:
    while True:
        try:
            workers.announce(queue)
            concluding.sweep()
        except Exception:
            log.exception("Could not look for lost runs")
            connection.close()
        time.sleep(settings.SILENCE_SECONDS / SWEEPS_A_SILENCE)
