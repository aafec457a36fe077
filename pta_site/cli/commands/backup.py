import os
from datetime import datetime
from pathlib import Path

import click

from annotators.core.errors import UserError
from annotators.core.home import home
from pta_site.cli.terminal import print_note


@click.command()
@click.argument("file", type=click.Path(path_type=Path), default=".")
def command(file: Path) -> None:
    """Save all data in one file. The app may be running.

    FILE may be a folder, where the backup gets a dated name.
    """
    from pta_site.setup import applied_migrations, connect, set_up

    connect()
    if not applied_migrations():
        raise UserError(
            f"There is no data to back up in {home()}. Check PTA_HOME and DATABASE_URL."
        )
    set_up()
    from pta_site.backup.archive import back_up

    if file.is_dir():
        file /= f"pta-{datetime.now():%Y-%m-%d-%H%M%S}.zip"
    back_up(file)
    click.echo(file)
    print_note("Keep this backup private: it holds everyone's texts and the services' keys.")
    if os.environ.get("PTA_CREDENTIAL_KEYS"):
        print_note(
            "PTA_CREDENTIAL_KEYS is not in the backup. Keep a copy of it too, because it is "
            "needed to decrypt the services' keys."
        )
