"""The `pta` command. Each module of `commands/` is a subcommand, imported when called."""

import pkgutil
import sys
from importlib import import_module

import click

from annotators.core import disk
from annotators.core.errors import Paused, UserError
from annotators.core.version import __version__
from pta_site.cli import commands
from pta_site.runtime import prepare_runtime


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return [module.name.replace("_", "-") for module in pkgutil.iter_modules(commands.__path__)]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        module = import_module(f"{commands.__name__}.{cmd_name.replace('-', '_')}")
        command: click.Command = module.command
        return command


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__)
def pta() -> None:
    """Find the best settings of a semantic annotator for your kind of text.

    Without a command, this starts the web app.
    """


def main() -> None:
    prepare_runtime()
    arguments = sys.argv[1:]
    if not arguments or (
        arguments[0].startswith("--") and arguments[0] not in ("--help", "--version")
    ):
        arguments = ["start", *arguments]
    try:
        pta(arguments, prog_name="pta")
    except Paused as pause:
        sys.exit(f"Error: {pause}\nThen run this command again. The replies so far are kept.")
    except Exception as error:
        if disk.caused(error):
            sys.exit("Error: The disk is full. Free some space, and run this command again.")
        if isinstance(error, UserError):
            sys.exit(f"Error: {error}")
        raise
