from typing import Any

import click

from annotators.core.english import counted
from pta_site.cli.terminal import print_note, print_table
from pta_site.setup import set_up


@click.command("wikipedia")
@click.option(
    "--enable/--disable",
    "enabled",
    default=None,
    help="Let PTA contact Wikipedia, or not. At first it may not.",
)
@click.option("--contact", help="Your e-mail address or web page, which Wikimedia asks for.")
@click.option(
    "--address",
    help="A mirror's api.php, with {language} in place of the language code if it has several.",
)
@click.option("--wikidata-address", help="The api.php of a mirror of Wikidata.")
@click.option(
    "--forget",
    is_flag=True,
    help="Delete the stored answers, so that PTA finds out about renamed articles.",
)
@click.option("--test", "tests", is_flag=True, help="Test the connection with one real request.")
def command(forget: bool, tests: bool, **options: Any) -> None:
    """Show or set whether PTA may ask Wikipedia for titles, ids and articles.

    For example: pta wikipedia --enable --contact you@example.org --test
    """
    set_up()
    from annotators.calling import wikipedia_access

    fields = {field: value for field, value in options.items() if value is not None}
    current = (
        wikipedia_access.change("the command line", **fields)
        if fields
        else wikipedia_access.current()
    )
    if forget:
        print_note(f"Deleted {counted(wikipedia_access.forget_answers(), 'stored answer')}.")
    print_table(
        ["enabled", "yes" if current.enabled else "no"],
        [
            ["contact", current.contact or "none"],
            ["address", current.address],
            ["Wikidata's address", current.wikidata_address],
        ],
    )
    if tests:
        print_note(wikipedia_access.check_connection())
