import shutil
import socket
import subprocess
import time
from contextlib import suppress

import pytest
import redis
from playwright.sync_api import sync_playwright

from scheduler.solver import load_kernels


@pytest.fixture(scope="session", autouse=True)
def _compiled():
    load_kernels()


def installed(*names):
    for name in names:
        if path := shutil.which(name):
            return path
    return pytest.skip(f"{names[0]} is not installed")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def eventually(condition, patience=90):
    deadline = time.monotonic() + patience
    while time.monotonic() < deadline:
        with suppress(redis.ConnectionError):
            if outcome := condition():
                return outcome
        time.sleep(0.1)
    raise TimeoutError


@pytest.fixture
def page():
    chromium = installed("chromium", "chromium-browser", "google-chrome")
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium).new_page()
        faults = []
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda said: "Security Policy" in said.text and faults.append(said.text))
        page.on("response", lambda reply: reply.status < 400 or faults.append(reply.url))
        page.on(
            "request",
            lambda sent: sent.url.startswith(("http://127.0.0.1:", "data:")) or faults.append(sent),
        )
        yield page
        assert faults == []


class Redis:
    def __init__(self, folder):
        self.folder, self.port = folder, free_port()
        self.url = f"redis://127.0.0.1:{self.port}/0"
        self.client = redis.from_url(self.url)
        self.start()

    def start(self):
        command = [installed("redis-server"), "--bind", "127.0.0.1", "--port", str(self.port)]
        self.process = subprocess.Popen(
            [*command, "--save", ""], cwd=self.folder, stdout=subprocess.DEVNULL
        )
        eventually(self.client.ping)

    def stop(self):
        self.process.kill()
        self.process.wait()


@pytest.fixture
def broker(tmp_path):
    server = Redis(tmp_path)
    yield server
    server.stop()


@pytest.fixture
def postgres_url():
    """Debian's `pg_virtualenv` keeps a cluster of its own for as long as its command runs."""
    script = 'echo "postgres://$PGUSER:$PGPASSWORD@localhost:$PGPORT/postgres"; read -r _ || true'
    command = [
        "env",
        f"PGPORT={free_port()}",
        installed("pg_virtualenv"),
        "-t",
        "bash",
        "-c",
        script,
    ]
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as cluster:
        yield next(line.strip() for line in cluster.stdout if line.startswith("postgres://"))
        cluster.communicate()
