import click

from annotators.local.pretrained import extra


@click.command("add-models")
def command() -> None:
    """Install the libraries that pretrained models need (about 1 GB)."""
    extra.install()
    click.echo("Installed. If PTA is running, start it again. Add models under Admin, Models.")
