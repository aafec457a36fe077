from pathlib import Path

import click

from annotators.core.home import sole_app
from pta_site.cli.terminal import print_note


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--replace", is_flag=True, help="Back up the present data, then replace it.")
def command(file: Path, replace: bool) -> None:
    """Restore the data that `pta backup` saved."""
    from pta_site.setup import connect

    with sole_app("Stop it before you restore."):
        connect()
        from pta_site.backup.restore import restore

        kept = restore(file, replace)
    print_note("The backup has been restored. Start PTA to use it.")
    if kept:
        print_note(f"The earlier data is saved in {kept}")
