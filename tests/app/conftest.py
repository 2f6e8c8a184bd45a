import pytest
from rest_framework.test import APIClient

from scheduler import read_problem
from tests.paths import SCHOOL
from timetable.models import Timetable
from timetable.services import runs, searching, storing, tokens


@pytest.fixture(autouse=True)
def _database(transactional_db):
    """Commits are real, since a search reports from a thread of its own."""


@pytest.fixture
def api(admin_user):
    client = APIClient()
    client.default_format = "json"
    client.credentials(HTTP_AUTHORIZATION=f"Token {tokens.make_token(admin_user)[1]}")
    return client


@pytest.fixture
def term():
    return storing.store_problem(read_problem(SCHOOL))


@pytest.fixture
def timetable(term):
    searching.carry_out(runs.queue_run(term, seconds=0.5).pk)
    return Timetable.objects.get()
