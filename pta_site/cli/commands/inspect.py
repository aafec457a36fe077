import click

from pta_site.cli.reading_options import reading_options
from pta_site.cli.terminal import json_option, print_json, print_table
from tuning.gold.choices import settled, values_of
from tuning.gold.profile import profile
from tuning.gold.read import ReadingOptions, read_source


@click.command()
@click.argument("gold")
@click.option(
    "--as-output",
    is_flag=True,
    help="Read the file as a system's output, and ignore any gold labels in it.",
)
@reading_options
@json_option
def command(gold: str, as_output: bool, reading: ReadingOptions, as_json: bool) -> None:
    """Show how PTA reads GOLD, which is a file, a folder, an archive or sample:NAME."""
    found = read_source(gold, **(reading | {"output": as_output}))
    counts = profile(found.documents, found.language)
    facts = {
        "format": found.format,
        "documents": counts.texts,
        "annotations": counts.labels,
        "unlinkable": counts.unlinkable,
        "incorrect": counts.incorrect,
        "with_offsets": counts.with_offsets,
        "knowledge_bases": counts.knowledge_bases,
        "language": found.language,
    }
    if as_json:
        print_json(
            facts
            | {
                "types": counts.types,
                "read_as": values_of(found.read_as),
                "problems": found.problems,
            }
        )
        return
    facts["knowledge_bases"] = "; ".join(counts.knowledge_bases) or "none"
    if "language" not in found.read_as and found.read_as:
        facts["language"] = f"{found.language} (assumed)"
    if counts.types:
        facts["types"] = ", ".join(counts.types)
    for name in settled(found.read_as):
        facts.setdefault(name, str(found.read_as[name]))
    rows = [(name.replace("_", " ").capitalize(), value) for name, value in facts.items()]
    print_table([rows[0][0], found.format], [*rows[1:], ("Problems", len(found.problems))])
    if found.problems:
        click.echo()
        print_table(["Place", "Problem"], [(one.place, one.message) for one in found.problems])
