"""A real `serve` on a data folder of its own, and a client for its API."""

import json
import os
import re
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any
from urllib.request import ProxyHandler, Request, build_opener

MANAGE = [sys.executable, str(Path(__file__).parents[1] / "manage.py")]
OPENER = build_opener(ProxyHandler({}))
SIGN_IN = (
    "from django.test import Client; client = Client(); client.force_login(User.objects.get()); "
    "print(client.cookies['sessionid'].value)"
)


class Server:
    def __init__(self, folder: Path, *options: str, **variables: str) -> None:
        self.environment = self.environment_for(folder, variables)
        self.workers: list[subprocess.Popen[bytes]] = []
        self.log, self.token = folder / "serve.log", ""
        with self.log.open("w") as log:
            command = [*MANAGE, "serve", "--port", "0", *options]
            self.process = subprocess.Popen(command, env=self.environment, stdout=log, stderr=log)
        while "Ctrl-C" not in (said := self.log.read_text()):
            if self.process.poll() is not None:
                raise RuntimeError(f"The server did not start:\n{said}")
            time.sleep(0.05)
        links = re.findall(r"https?://\S+", said)
        self.address, self.setup_link = links[0].rstrip("/"), links[-1]

    @staticmethod
    def environment_for(folder: Path, variables: dict[str, str]) -> dict[str, str]:
        inherited = {k: v for k, v in os.environ.items() if k not in ("DATABASE_URL", "REDIS_URL")}
        own = {
            "DJANGO_SETTINGS_MODULE": "timetable.settings",
            "TERMWEAVE_DATA_DIR": f"{folder}/data",
        }
        return inherited | own | variables

    def start_worker(self, *options: str) -> subprocess.Popen[bytes]:
        with self.log.open("a") as log:
            command = [*MANAGE, "worker", *options]
            self.workers.append(
                subprocess.Popen(command, env=self.environment, stdout=log, stderr=log)
            )
        return self.workers[-1]

    def health(self) -> Any:
        with OPENER.open(f"{self.address}/health/") as response:
            return json.load(response)

    def manage(self, *arguments: str) -> str:
        return subprocess.check_output([*MANAGE, *arguments], env=self.environment, text=True)

    def add_user(self) -> None:
        self.manage("createsuperuser", "--noinput", "--username", "admin", "--email", "a@b.example")
        self.token = self.manage("drf_create_token", "admin").split()[2]

    @cached_property
    def _session(self) -> str:
        return f"sessionid={self.manage('shell', '-v0', '-c', SIGN_IN).strip()}"

    def open(self, path: str) -> bytes:
        """A page, as the user whom `add_user` made."""
        with OPENER.open(Request(self.address + path, headers={"Cookie": self._session})) as page:
            return bytes(page.read())

    def fetch(
        self,
        path: str,
        body: bytes | None = None,
        media_type: str = "text/plain",
        method: str | None = None,
    ) -> bytes:
        headers = {"Authorization": f"Token {self.token}", "Content-Type": media_type}
        with OPENER.open(
            Request(f"{self.address}/api/v1/{path}", body, headers, method=method)
        ) as response:
            return bytes(response.read())

    def get(self, path: str) -> Any:
        return json.loads(self.fetch(path))

    def post(self, path: str, **data: Any) -> Any:
        return json.loads(self.fetch(path, json.dumps(data).encode(), "application/json"))

    def upload(self, file: Path, path: str = "terms/import/", **fields: str) -> Any:
        parts = {f'"{name}"': value.encode() for name, value in fields.items()}
        parts[f'"file"; filename="{file.name}"'] = file.read_bytes()
        body = b"".join(
            f"--cut\r\nContent-Disposition: form-data; name={name}\r\n\r\n".encode()
            + value
            + b"\r\n"
            for name, value in parts.items()
        )
        return json.loads(
            self.fetch(path, body + b"--cut--\r\n", "multipart/form-data; boundary=cut")
        )

    def watch(self, run: int, patience: float = 300) -> Iterator[Any]:
        """The run, again and again, until it has ended."""
        deadline = time.monotonic() + patience
        while time.monotonic() < deadline:
            yield (latest := self.get(f"runs/{run}/"))
            if latest["state"] not in ("queued", "running"):
                return
            time.sleep(0.2)
        raise TimeoutError(f"Run {run} did not end:\n{self.log.read_text()}")

    def generate(self, term: int, **options: Any) -> Any:
        return [*self.watch(self.post("runs/", term=term, **options)["id"])][-1]


@contextmanager
def serving(folder: Path, *options: str, **variables: str) -> Iterator[Server]:
    server = Server(folder, *options, **variables)
    try:
        yield server
    finally:
        for worker in server.workers:
            worker.kill()
            worker.wait()
        server.process.terminate()
        server.process.wait()
