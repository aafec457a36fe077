import zipfile
from typing import IO

from msgspec import json
from msgspec.structs import replace

from annotators import registry
from annotators.core.annotator import Annotator, Wrapper
from annotators.core.fitted import Fitted
from annotators.core.parameters import Settings
from annotators.core.set_up import SetUp
from annotators.knowledge.type_mapping import TypeMapping
from annotators.local.pretrained.annotator import Pretrained
from tuning.gold.recorded import RecordedOutput
from tuning.workflows.saved.contents import DESCRIPTION, FORMAT, Contents, Origin, Part


def write(
    target: IO[bytes], annotator: Annotator, settings: Settings, origin: Origin, types: TypeMapping
) -> None:
    learned: dict[str, bytes] = {}
    contents = Contents(FORMAT, _part(annotator, learned), settings, origin, types)
    with zipfile.ZipFile(target, "w") as archive:
        for name, data in {DESCRIPTION: json.format(json.encode(contents)), **learned}.items():
            # Without the time of day, the same annotator always gives the same file.
            archive.writestr(zipfile.ZipInfo(name), data)


def _part(annotator: Annotator, learned: dict[str, bytes]) -> Part:
    part = Part(
        kind="own",
        name=annotator.name,
        title=annotator.title,
        version=annotator.version,
        language=annotator.language,
        parameters=tuple(annotator.parameters),
    )
    while isinstance(annotator, Wrapper) and not isinstance(annotator, SetUp):
        annotator = annotator.inner
    if isinstance(annotator, SetUp):
        part = replace(part, kind="endpoint", version=annotator.own_version)
    if isinstance(annotator, Fitted) and annotator.name in registry.FITTED:
        member = f"learned-{len(learned) + 1}"
        learned[member] = annotator.to_bytes()
        sources = {name: _part(one, learned) for name, one in annotator.sources.items()}
        return replace(part, kind="fitted", learned=member, sources=sources)
    if isinstance(annotator, RecordedOutput):
        return replace(part, kind="recorded")
    bare = annotator.inner if isinstance(annotator, SetUp) else annotator
    if isinstance(bare, Pretrained):
        return replace(part, kind="pretrained", revision=bare.model.revision)
    if _needs_no_set_up(bare, part):
        return replace(part, kind="built in")
    return replace(part, endpoint=annotator.endpoint_name) if isinstance(annotator, SetUp) else part


def _needs_no_set_up(annotator: Annotator, part: Part) -> bool:
    """Whether its name alone gives the same annotator. That is not so with an admin's index."""
    if part.name not in registry.BUILT_IN or type(annotator) is not registry.adapter(part.name):
        return False
    plain = type(annotator)()
    plain.read_in(part.language)
    return plain.version == part.version
