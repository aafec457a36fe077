import os
import re
import sys
from typing import TYPE_CHECKING, Any

import click
from msgspec import structs

from annotators import registry
from annotators.core.errors import UserError
from annotators.core.faults import Fault
from annotators.core.spending import MOST_COST, MOST_TOKENS
from annotators.knowledge.entities import entity_name
from annotators.network.http import MOST_CONNECTIONS
from annotators.services.chat.offer import ANSWER_TOKENS, TEXT_CHARACTERS, models_from, offer_of
from pta_site.cli.progress import progress_notes
from pta_site.cli.terminal import print_note, print_table
from pta_site.setup import set_up

if TYPE_CHECKING:
    from annotators.models import Endpoint

WHO = "the command line"
OFFER = ("models", "longest_answer", "longest_text")
CAPS = ("daily_cost", "daily_tokens")


@click.command()
@click.argument("name")
@click.option(
    "--adapter",
    type=click.Choice([name for name in registry.SERVICES if name != "json"]),
    metavar="NAME",
    help="The kind of service, as `pta annotators` lists it. A new service needs this unless "
    "NAME is the kind.",
)
@click.option("--address", help="The service's address. Changing it removes the stored key.")
@click.option("--language", help="The language of the texts, as a code such as en.")
@click.option(
    "--key",
    "asks_key",
    is_flag=True,
    help="Set the key. It is read from PTA_ANNOTATOR_KEY, or else from standard input or a prompt.",
)
@click.option(
    "--concurrency",
    type=click.IntRange(1, MOST_CONNECTIONS),
    help="The most calls at the same time.",
)
@click.option(
    "--rate", type=click.FloatRange(0, 10_000), help="The most calls per second, or 0 for no limit."
)
@click.option(
    "--daily-quota",
    type=click.IntRange(0, 10**9),
    help="The most calls per day, or 0 for no limit.",
)
@click.option(
    "--model",
    "models",
    metavar='"NAME [IN OUT]"',
    multiple=True,
    help="A language model, with the US dollars for a million tokens of input and of output if "
    "it has prices. Repeat it to offer several.",
)
@click.option("--longest-answer", type=click.IntRange(*ANSWER_TOKENS), help="A model's, in tokens.")
@click.option("--longest-text", type=click.IntRange(*TEXT_CHARACTERS), help="In characters.")
@click.option(
    "--daily-cost", type=click.FloatRange(0, MOST_COST), help="US dollars a day; 0 for no limit."
)
@click.option(
    "--daily-tokens", type=click.IntRange(0, MOST_TOKENS), help="Tokens a day; 0 for no limit."
)
@click.option("--timeout", type=click.FloatRange(0.1, 600), help="Seconds to wait for a reply.")
@click.option(
    "--enable/--disable",
    "enabled",
    default=None,
    help="Let users choose it, or not. A new service starts disabled.",
)
@click.option("--clear-replies", "clears", is_flag=True, help="Delete its stored replies.")
@click.option(
    "--update", is_flag=True, help="Move a model to its newest revision or present files."
)
@click.option("--test", "tests", is_flag=True, help="Test it by making one real call.")
def command(
    name: str,
    adapter: str | None,
    asks_key: bool,
    clears: bool,
    update: bool,
    tests: bool,
    **options: Any,
) -> None:
    """Set up, change or show the service or the pretrained model called NAME.

    For example: pta endpoint tagme --key --enable --test

    A model is downloaded and offered to all users: pta endpoint hf:dslim/bert-base-NER
    """
    set_up()
    from annotators.endpoints import managing
    from annotators.models import Endpoint

    fields = {field: value for field, value in options.items() if value not in (None, ())}
    fields |= {field: None for field in ("rate", "daily_quota", *CAPS) if fields.get(field) == 0}
    name = _model_added(name, update) or name
    endpoint = Endpoint.objects.filter(name=name).first()
    if endpoint is None:
        endpoint = managing.new_endpoint(_adapter_for(name, adapter), name)
        if not fields.get("address", endpoint.address):
            raise UserError(f"{endpoint} has no default address. Give yours with --address.")
    elif adapter not in (None, endpoint.adapter):
        raise UserError(f"{name} is already a {endpoint.adapter} endpoint. Choose another name.")
    if endpoint.built_in and (asks_key or fields.keys() - {"enabled"}):
        raise UserError(f"{name} is built in: it has no address, key or limits.")
    fields = _with_offer(endpoint, fields)
    if fields or asks_key or not endpoint.pk:
        endpoint = managing.save_endpoint(endpoint, fields, WHO, _key() if asks_key else None)
    if clears:
        print_note(f"Stored replies deleted: {managing.clear_replies(endpoint, WHO):,}.")
        endpoint.refresh_from_db()
    print_table(["name", endpoint.name], _facts(endpoint))
    if tests:
        _test(name)


def _test(name: str) -> None:
    from annotators.calling.trial import try_once
    from annotators.core.annotator import TEST_TEXT
    from annotators.endpoints import managing

    endpoint = managing.endpoint_named(name)
    try:
        reply, _, doubt = try_once(endpoint, TEST_TEXT)
    except Fault as fault:
        raise UserError(f"{fault} Check --address and --key, or test again later.") from None
    managing.announce_mended(endpoint)
    print_note(f"{'It answers.' if doubt else 'It works.'} It was sent “{TEST_TEXT}”")
    rows = [[one.mention or "", entity_name(one.entity or "") or one.type or ""] for one in reply]
    if rows:
        print_table(["mention", "type" if endpoint.pretrained else "entity"], rows)
    if doubt:
        print_note(f"{doubt} You can do that under Admin, Annotators.")


def _model_added(name: str, update: bool) -> str | None:
    """The name of its endpoint, if NAME is KIND:MODEL."""
    from annotators.endpoints import managing, pretrained

    model = registry.model_name(name)
    if model is None:
        if update:
            raise UserError("--update is for a model. Give its name as KIND:MODEL.")
        return None
    endpoint = pretrained.added(model)
    if endpoint is None or update or pretrained.fault_of(endpoint):
        fetched = pretrained.fetched(model, progress_notes(), update=update)
        endpoint = pretrained.offer(model.kind, fetched, WHO, update=update)
    if not endpoint.everyone and not endpoint.users.exists():
        print_note("Only admins can choose it. You can change that under Admin, Annotators.")
    managing.announce_mended(endpoint)
    return endpoint.name


def _with_offer(endpoint: "Endpoint", fields: dict[str, Any]) -> dict[str, Any]:
    """A language model's own options become its recipe."""
    if not endpoint.is_language_model and fields.keys() & {*OFFER, *CAPS}:
        raise UserError("Models, and caps in dollars or tokens, are only for --adapter chat.")
    if not (given := {name: fields.pop(name) for name in OFFER if name in fields}):
        return fields
    if "models" in given:
        given["models"] = models_from(given["models"])
    offer = structs.replace(offer_of(endpoint.recipe), **given)
    return fields | {"recipe": offer.recipe}


def _facts(endpoint: "Endpoint") -> list[list[object]]:
    facts: dict[str, object] = {"enabled": "yes" if endpoint.enabled else "no: add --enable"}
    if endpoint.pretrained:
        facts |= {"model": endpoint.pinned.source, "revision": endpoint.pinned.revision}
    if not endpoint.built_in:
        facts |= {
            "address": endpoint.address,
            "language": endpoint.language,
            "key": "stored" if endpoint.sealed_key else "none",
            "calls at once": endpoint.concurrency,
            "calls per second": f"{endpoint.rate:g}" if endpoint.rate else "no limit",
            "calls per day": endpoint.daily_quota or "no limit",
        }
    if endpoint.is_language_model:
        models = ", ".join(map(str, offer_of(endpoint.recipe).models))
        facts |= {"models": models, "cap a day": str(endpoint.daily_cap)}
    return [[name, value] for name, value in facts.items()]


def _adapter_for(name: str, adapter: str | None) -> str:
    if not re.fullmatch(r"[\w-]{1,50}", name, re.ASCII):
        raise UserError("A name may have up to 50 letters, digits and hyphens.")
    if name in registry.SERVICES and adapter not in (None, name):
        raise UserError(f"{name} is the name of another kind of service. Choose another name.")
    if (adapter or name) == "json":
        raise UserError("Set up a JSON service in the browser, under Admin, Annotators.")
    if (adapter or name) not in registry.SERVICES:
        raise UserError(
            f"{name} is a new service. Use --adapter to say what kind it is. `pta annotators` "
            "lists the kinds."
        )
    return adapter or name


def _key() -> str:
    """Never an argument, which other users and the shell's history would see."""
    key = os.environ.get("PTA_ANNOTATOR_KEY") or (
        click.prompt("Key", hide_input=True, err=True) if sys.stdin.isatty() else sys.stdin.read()
    )
    if not key.strip():
        raise UserError("No key was given. Pipe it in, or put it in PTA_ANNOTATOR_KEY.")
    return str(key).strip()
