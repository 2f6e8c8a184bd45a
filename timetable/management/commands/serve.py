import signal
import subprocess
import sys
import time
from threading import Thread
from typing import Any

import waitress
from django.conf import settings
from django.core.management import BaseCommand, CommandError, CommandParser, call_command
from django.core.wsgi import get_wsgi_application
from django.urls import reverse

from scheduler import limits
from timetable import celery
from timetable.models import Term
from timetable.services import accounts, demos

RESTART_SECONDS = 2
BEHIND_A_PROXY = {
    "url_scheme": "https",
    "trusted_proxy": "*",
    "trusted_proxy_headers": {"x-forwarded-for"},
}


class Command(BaseCommand):
    help = "Migrate the database, then run the web server and its workers."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--port", type=int, default=8000, help="0 picks a free one")
        parser.add_argument("--host", default="127.0.0.1", help="the address to listen on")
        parser.add_argument("--demo", action="store_true", help="add demos on the first start")
        parser.add_argument("--no-workers", action="store_true", help="they run elsewhere")

    def handle(self, *args: Any, **options: Any) -> None:
        host = options["host"]
        settings.ALLOWED_HOSTS.append(host)
        try:
            server = waitress.create_server(
                get_wsgi_application(),
                host=host,
                port=options["port"],
                threads=8,
                max_request_body_size=2 * limits.FILE_BYTES,
                **BEHIND_A_PROXY if settings.HTTPS else {},
            )
        except (OSError, ValueError) as error:
            where = f"{host}:{options['port']}"
            raise CommandError(f"Cannot listen on {where}: {error}. Try another --port.") from error
        call_command("migrate", verbosity=0)
        if options["demo"]:
            _add_demo_once()
        celery.prepare_embedded_broker()
        for queue in () if options["no_workers"] else celery.QUEUES:
            Thread(target=_keep_a_worker, args=[queue], daemon=True).start()
        address = f"http://{host}:{getattr(server, 'effective_port', options['port'])}"
        lines = [f"Termweave is running at {address}/", f"Its data is in {settings.DATA_DIR}"]
        if key := accounts.setup_key():
            # Behind a proxy, forms work only at the proxy's address.
            site = f"https://{settings.ALLOWED_HOSTS[0]}" if settings.HTTPS else address
            lines.append(f"Create the first admin at {site}{reverse('setup', args=[key])}")
        self.stdout.write("\n".join([*lines, "Press Ctrl-C to stop."]))
        self.stdout.flush()
        for stop in (signal.SIGINT, signal.SIGTERM):  # a script's `&` starts it deaf to the first
            signal.signal(stop, signal.default_int_handler)
        server.run()


def _add_demo_once() -> None:
    """A demo that was deleted stays deleted."""
    marker = settings.DATA_DIR / "demo-added"
    if not marker.exists() and not Term.objects.exists():
        for name in demos.DEMO_NAMES:
            demos.add_demo(name)
    marker.touch()


def _keep_a_worker(queue: str) -> None:
    """The worker watches the pipe to its input, and so ends when this process does."""
    command = [
        sys.executable,
        "-m",
        "timetable",
        "worker",
        "--until-input-closes",
        "--queue",
        queue,
    ]
    command += ["--after-another"] * (queue == celery.SHORT_JOBS)
    while True:
        with subprocess.Popen(
            command, stdin=subprocess.PIPE, cwd=settings.PACKAGE.parent, start_new_session=True
        ) as worker:
            code = worker.wait()
        print(f"The worker ended with status {code}. Starting another.", file=sys.stderr)
        time.sleep(RESTART_SECONDS)
