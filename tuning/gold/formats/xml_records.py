"""XML files that are a list of flat records."""

from collections.abc import Iterator
from xml.etree.ElementTree import ParseError

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import iterparse

from tuning.gold.batch import refusal
from tuning.gold.files import File


def xml_records(file: File, tag: str) -> Iterator[tuple[str, dict[str, str]]]:
    """The place and the fields of each element with that tag. Names are in lower case."""
    number = 0
    stream = file.stream()
    try:
        for _, element in iterparse(stream):
            if element.tag.lower() == tag and len(element):
                number += 1
                fields = {child.tag.lower(): (child.text or "").strip() for child in element}
                yield f"{file.name}, label {number}", fields
                element.clear()
    except ParseError as error:
        cause = str(error).partition(": line")[0]
        raise refusal(file.line(error.position[0]), f"this is not valid XML ({cause})") from error
    except DefusedXmlException as error:
        raise refusal(
            file.name, "it declares XML entities", "Remove them and try again."
        ) from error
    finally:
        stream.close()
