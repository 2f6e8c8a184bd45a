"""The product's settings, on a data folder that is thrown away."""

import atexit
import os
import shutil
import tempfile

os.environ["TERMWEAVE_DATA_DIR"] = tempfile.mkdtemp(prefix="termweave-tests-")
atexit.register(shutil.rmtree, os.environ["TERMWEAVE_DATA_DIR"], ignore_errors=True)
for name in ("DATABASE_URL", "REDIS_URL"):
    os.environ.pop(name, None)
if "TERMWEAVE_TEST_DATABASE_URL" in os.environ:
    os.environ["DATABASE_URL"] = os.environ["TERMWEAVE_TEST_DATABASE_URL"]

from timetable.settings import *  # noqa: E402, F403

# On disk, as in real use: a worker's heartbeat writes from a thread of its own.
if "DATABASE_URL" not in os.environ:
    DATABASES["default"]["TEST"] = {"NAME": DATA_DIR / "tests.sqlite3"}  # noqa: F405
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
