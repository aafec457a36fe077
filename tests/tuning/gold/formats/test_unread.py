import json

import pytest

from annotators.core.errors import UserError
from tests.tuning.gold.found import notes
from tests.tuning.gold.samples import DOCUMENTS, WRITERS
from tuning.gold.formats import FORMATS

SKOS = "@prefix skos: <http://www.w3.org/2004/02/skos/core#> .\n<a:b> a skos:Concept .\n"
TREEBANK = "1\tIt\tit\tPRON\t_\t_\t2\tnsubj\t_\t_\n2\trains\train\tVERB\t_\t_\t0\troot\t_\t_\n"


@pytest.mark.parametrize(
    ("name", "content", "kind"),
    [
        ("a.ttl", SKOS, "a vocabulary in SKOS"),
        ("a.txt", "format-version: 1.2\n\n[Term]\nid: HP:1\n", "a vocabulary in OBO"),
        ("a.txt", "TY  - JOUR\nAB  - Otters swim.\nKW  - otter\nER  - \n", "a list of references"),
        ("a.txt", 'In <ENAMEX TYPE="LOC">Bonn</ENAMEX> it rains.', "text with labels as XML"),
        ("a.txt", TREEBANK, "a CoNLL-U treebank"),
        ("a.conll", "In\t0\nBonn\t5\n", "a list of tokens"),
        ("a.xmi", '<?xml version="1.0"?><xmi:XMI></xmi:XMI>', "UIMA's XMI"),
        ("a.xml", "<corpus>\n<doc/></corpus>", "XML of an unknown kind"),
        ("a.parquet", b"PAR1\0\0\x15\x04", "a Parquet"),
        ("a.json", {"documents": [{"infons": {}, "passages": []}]}, "BioC"),
        ("a.json", {"tokens": ["Bonn"], "ner_tags": [5]}, "JSON with tokens, whose tags are"),
        ("a.json", {"text": "Good.", "label": ["positive"]}, "JSON with a class"),
        ("a.json", {"text": "A", "ents": [{"entity": "B-X", "start": 0, "end": 1}]}, "a tagger's"),
        ("a.json", {"images": [], "annotations": [{"bbox": [1]}]}, "JSON of an unknown layout"),
        ("a.txt", {"question": "Why?", "data": {"a": 1}}, "JSON .* the fields “question”, “data”"),
        ("a.json", [1, 2], "JSON of an unknown layout"),
    ],
)
def test_a_refusal_says_what_the_file_seems_to_be(reading, name, content, kind):
    with pytest.raises(UserError, match=f"{name} seems to be {kind}"):
        reading({name: content if isinstance(content, str | bytes) else json.dumps(content)})


def test_a_file_that_is_left_over_is_described_too(reading):
    found = reading({"gold.csv": "text,keywords\nOtters swim.,otter\n", "terms.ttl": SKOS})
    assert "terms.ttl: This file was not read. It seems to be a vocabulary" in notes(found)


@pytest.mark.parametrize("name", dict.fromkeys(form.name for form in FORMATS))
def test_a_wrongly_chosen_format_never_crashes(reading, name):
    outcomes = set()
    for write in WRITERS.values():
        try:
            outcomes.add(reading(write(DOCUMENTS), format=name).format)
        except UserError:
            outcomes.add("refused")
    assert outcomes - {"refused"} == {name}
