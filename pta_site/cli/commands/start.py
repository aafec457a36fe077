import os
from urllib.parse import urlsplit

import click

from annotators.core.errors import UserError
from annotators.core.home import sole_app


@click.command()
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option("--port", type=click.IntRange(0, 65535), default=8000, show_default=True)
@click.option(
    "--workers",
    type=click.IntRange(0, 64),
    help="How many long jobs run at once.  [default: one per core, from 2 to 4]",
)
@click.option("--no-browser", is_flag=True, help="Do not open the app in a browser.")
def command(host: str, port: int, workers: int | None, no_browser: bool) -> None:
    """Start the web app, with its Redis and workers."""
    from pta_site.setup import set_up

    _check_environment(workers)
    with sole_app("Use that one, stop it, or set PTA_HOME to another folder.") as address_file:
        set_up()
        from pta_site.server.app import run_app

        run_app(host, port, workers, not no_browser, address_file)


def _check_environment(workers: int | None) -> None:
    if workers == 0 and not os.environ.get("REDIS_URL"):
        raise UserError("With --workers 0 nothing would run. Set REDIS_URL, and run `pta worker`.")
    if url := os.environ.get("PTA_URL"):
        parts = urlsplit(url)
        if parts.scheme not in ("http", "https") or not parts.hostname or parts.path.strip("/"):
            raise UserError("PTA_URL must be an address with no path, like https://pta.example.org")
