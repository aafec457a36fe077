"""A table's rows as JSON lines that mean the same on SQLite and on PostgreSQL.

Texts are copied as they are stored, so that rows of an earlier format never meet today's types.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, Any

import msgspec
from django.apps.registry import Apps
from django.core.management.color import no_style
from django.db import connection, models, transaction
from django.db.models.functions import Cast

Table = type[models.Model]
BATCH_BYTES = 4 * 2**20
# Few, since a row may hold a megabyte.
BATCH_ROWS = 100


def tables(apps: Apps) -> dict[str, Table]:
    return {
        model._meta.db_table: model
        for model in apps.get_models(include_auto_created=True)
        if model._meta.managed and not model._meta.proxy
    }


@contextmanager
def snapshot() -> Iterator[None]:
    """All reads see one moment, and no writer has to wait."""
    if connection.vendor == "sqlite":
        # `atomic` would take the write lock.
        connection.cursor().execute("BEGIN DEFERRED")
        try:
            yield
        finally:
            connection.cursor().execute("ROLLBACK")
    else:
        with transaction.atomic():
            connection.cursor().execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
            yield


def dump(table: Table, file: IO[bytes]) -> None:
    """The columns' names, then a line for each row."""
    fields = table._meta.local_concrete_fields
    columns = [
        Cast(field.attname, models.TextField()) if _is_text(field) else field.attname
        for field in fields
    ]
    encode = msgspec.json.Encoder().encode
    file.write(encode([field.attname for field in fields]) + b"\n")
    for row in table._base_manager.order_by().values_list(*columns).iterator(BATCH_ROWS):
        file.write(encode(row) + b"\n")


def load(table: Table, file: IO[bytes]) -> None:
    known = {field.attname: field for field in table._meta.local_concrete_fields}
    fields = [known[name] for name in msgspec.json.decode(file.readline())]
    converted = [(place, field) for place, field in enumerate(fields) if not _is_text(field)]
    quote = connection.ops.quote_name
    columns = ", ".join(quote(str(field.column)) for field in fields)
    values = ", ".join(["%s"] * len(fields))
    insert = f"INSERT INTO {quote(table._meta.db_table)} ({columns}) VALUES ({values})"
    with connection.cursor() as cursor:
        # Migrations may have put rows in.
        cursor.execute(f"DELETE FROM {quote(table._meta.db_table)}")
        while lines := file.readlines(BATCH_BYTES):
            rows = [msgspec.json.decode(line) for line in lines]
            for row in rows:
                for place, field in converted:
                    row[place] = field.get_db_prep_save(field.to_python(row[place]), cursor.db)
            cursor.executemany(insert, rows)
        for statement in connection.ops.sequence_reset_sql(no_style(), [table]):
            cursor.execute(statement)


def drop(names: list[str]) -> None:
    with connection.schema_editor() as editor:
        for name in names:
            editor.execute(editor.sql_delete_table % {"table": editor.quote_name(name)})


def _is_text(field: "models.Field[Any, Any]") -> bool:
    return field.get_internal_type() == "TextField"
