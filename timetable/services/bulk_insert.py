"""Inserts rows whose keys the caller does not need, several times faster than `bulk_create`."""

from collections.abc import Iterable, Sequence
from typing import Any

from django.db import connection, transaction
from django.db.models import Model


@transaction.atomic(savepoint=False)
def insert_rows(model: type[Model], columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """Each of `rows` has a value for each of `columns`, in a type that the database accepts."""
    quote = connection.ops.quote_name
    names, placeholders = ", ".join(map(quote, columns)), ", ".join(["%s"] * len(columns))
    statement = f"INSERT INTO {quote(model._meta.db_table)} ({names}) VALUES ({placeholders})"
    if values := list(rows):
        with connection.cursor() as cursor:
            cursor.executemany(statement, values)
