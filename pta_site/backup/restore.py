"""Puts a backup in place: all of it, or nothing."""

import zlib
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import BadZipFile, ZipFile

import msgspec
from django.apps import apps
from django.db import Error, connection, transaction
from django.db.migrations.executor import MigrationExecutor
from django.utils import timezone

from annotators.core.errors import UserError
from annotators.core.home import SQLITE_FILE, home, write_private
from annotators.knowledge.wikipedia.folder import index_folder, index_paths
from pta_site.backup import tables
from pta_site.backup.archive import KEYS, MANIFEST, Manifest, back_up
from pta_site.setup import applied_migrations, refuse_newer, set_up

DAMAGE = (BadZipFile, EOFError, KeyError, msgspec.DecodeError, zlib.error)


def restore(path: Path, replace: bool) -> Path | None:
    """Returns the backup that it made of the data it replaced, if there was any."""
    try:
        with ZipFile(path) as archive:
            manifest = msgspec.json.decode(archive.read(MANIFEST), type=Manifest)
            refuse_newer(set(manifest.migrations), "This backup")
            kept = _keep_present_data(replace)
            try:
                _put_in_place(archive, manifest)
            except DAMAGE:
                if kept:
                    kept.unlink()
                raise
    except DAMAGE as error:
        raise UserError(
            f"{path} is damaged or is not a backup of PTA ({error}). "
            "Nothing was changed. Try another copy."
        ) from None
    except (Error, OSError) as error:
        raise UserError(
            f"The restore failed: {error}. Fix that and run the command again."
        ) from None
    set_up()
    return kept


def _keep_present_data(replace: bool) -> Path | None:
    # Even with an empty database, a restore would overwrite the home's indexes and keys.
    beside = connection.vendor != "sqlite" and (home() / SQLITE_FILE).exists()
    if not (applied_migrations() or index_paths() or beside):
        return None
    if not replace:
        raise UserError(
            "There is data here already. Restore into an empty PTA_HOME and database, or add "
            "--replace. With --replace, PTA first makes a backup of the present data."
        )
    set_up()
    kept = home() / f"replaced-{timezone.now():%Y-%m-%d-%H%M%S-%f}.zip"
    back_up(kept)
    return kept


def _put_in_place(archive: ZipFile, manifest: Manifest) -> None:
    keys = {key: archive.read(key) for key in KEYS if key in archive.namelist()}
    indexes = index_folder()
    indexes.mkdir(exist_ok=True)
    # Inside the folder, which may be a disk of its own.
    with TemporaryDirectory(dir=indexes, prefix=".") as staging:
        inside = [name for name in archive.namelist() if name.startswith(f"{indexes.name}/")]
        archive.extractall(staging, inside)
        # SQLite changes tables inside a transaction only while its checks are off.
        with connection.constraint_checks_disabled(), transaction.atomic():
            _load_tables(archive, manifest)
        for key, content in keys.items():
            write_private(home() / key, content)
        for index in Path(staging).glob("*/*"):
            index.replace(indexes / index.name)


def _load_tables(archive: ZipFile, manifest: Manifest) -> None:
    """Into tables of the backup's own format, which later migrations then bring up to date."""
    if applied_migrations():
        tables.drop([*tables.tables(apps), "django_migrations"])
    executor = MigrationExecutor(connection)
    graph = executor.loader.graph
    plan = executor.migration_plan(graph.leaf_nodes(), clean_start=True)
    wanted = [step for step in plan if (step[0].app_label, step[0].name) in manifest.migrations]
    state = executor.migrate([], plan=wanted)
    if connection.vendor == "postgresql":
        # Migrations leave some checks immediate, but the tables come in no order.
        connection.cursor().execute("SET CONSTRAINTS ALL DEFERRED")
    for name, table in tables.tables(state.apps).items():
        with archive.open(f"tables/{name}.jsonl") as file:
            tables.load(table, file)
    connection.check_constraints()
