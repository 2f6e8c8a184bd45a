"""Schemathesis makes up requests for every operation, and holds each answer to the schema."""

from contextlib import contextmanager

import pytest
import schemathesis
from django.core import signals
from django.core.wsgi import get_wsgi_application
from django.db import close_old_connections, transaction
from drf_spectacular.generators import SchemaGenerator
from drf_spectacular.validation import validate_schema
from hypothesis import given, settings
from hypothesis import strategies as st
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import (
    content_type_conformance,
    response_schema_conformance,
    status_code_conformance,
)

from tests.app.test_publishing import API, School
from timetable.models import Meeting
from timetable.services import tokens

CHECKS = [
    not_a_server_error,
    status_code_conformance,
    content_type_conformance,
    response_schema_conformance,
]
DOCUMENT = SchemaGenerator().get_schema(public=True)
a_few = settings(max_examples=settings().max_examples // 16)


@contextmanager
def undone():
    """Each request meets the same data, whatever the one before it deleted."""
    signals.request_started.disconnect(close_old_connections)
    signals.request_finished.disconnect(close_old_connections)
    try:
        with transaction.atomic():
            yield
            transaction.set_rollback(True)
    finally:
        signals.request_started.connect(close_old_connections)
        signals.request_finished.connect(close_old_connections)


def test_the_schema_is_valid_openapi():
    validate_schema(DOCUMENT)


def known_keys(api):
    """Of one record of each kind, so that requests get past 404."""
    school = School(api)
    school.publish()
    school.change(school.monday, "03-15", new_period=1)
    school.add("special-days", first_day="2027-03-30")
    school.add("rules", kind="gaps", covers="groups", weight=1)
    school.feed("group", "7a")
    lists = (path.removeprefix(API) for path in DOCUMENT["paths"] if path.count("/") == 4)
    pages = {name.strip("/"): api.get(API + name).json() for name in lists}
    keys = {name: page["results"][0]["id"] for name, page in pages.items() if "results" in page}
    fields = {name: keys[f"{name}s"] for name in ("term", "teacher", "group", "room", "course")}
    fields |= dict.fromkeys(("before", "start_from"), keys["timetables"])
    return keys, fields | {"meeting": Meeting.objects.first().pk, "date": "2027-03-08"}


def with_known(sent, fields):
    if isinstance(sent, list):
        return [with_known(own, fields) for own in sent]
    if isinstance(sent, dict):
        return {name: fields.get(name) or with_known(own, fields) for name, own in sent.items()}
    return sent


@pytest.mark.parametrize("kind", sorted({path.split("/")[3] for path in DOCUMENT["paths"]}))
def test_no_request_meets_a_server_error_or_an_answer_outside_the_schema(api, admin_user, kind):
    (keys, fields), (_, secret), statuses = known_keys(api), tokens.make_token(admin_user), set()
    schema = schemathesis.openapi.from_dict(DOCUMENT)
    schema.app = get_wsgi_application()

    def try_out(case, is_known):
        if is_known:
            known = fields | {"id": keys.get(kind)}
            case.path_parameters = with_known(case.path_parameters, known)
            case.query, case.body = with_known(case.query, fields), with_known(case.body, fields)
        with undone():
            response = case.call(headers={"Authorization": f"Token {secret}"})
        statuses.add(response.status_code)
        case.validate_response(response, checks=CHECKS)

    for operation in (own.ok() for own in schema.get_all_operations()):
        if operation.path.split("/")[3] == kind:
            cases = st.one_of(
                [operation.as_strategy(generation_mode=own) for own in GenerationMode]
            )
            a_few(given(cases, st.sampled_from([True, True, False]))(try_out))()
    assert statuses & {200, 201, 204} or kind == "password"
