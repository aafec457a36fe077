import os

import click

from annotators.core.errors import UserError
from annotators.core.home import home


@click.command()
@click.option(
    "--workers",
    type=click.IntRange(1, 64),
    help="How many long jobs run at once.  [default: one per core, from 2 to 4]",
)
def command(workers: int | None) -> None:
    """Do the background work of a PTA that runs on another host."""
    from pta_site.setup import set_up

    missing = [name for name in ("DATABASE_URL", "REDIS_URL") if not os.environ.get(name)]
    if not os.environ.get("PTA_CREDENTIAL_KEYS") and not (home() / "credentials.key").exists():
        missing.append("PTA_CREDENTIAL_KEYS (the content of its credentials.key)")
    if missing:
        raise UserError(
            f"A worker needs the web server's {' and '.join(missing)}. Add what is missing to the "
            "environment, and try again."
        )
    set_up()
    from pta_site.server.app import run_workers

    run_workers(workers)
