import gzip

import pytest

from annotators.core.errors import UserError
from annotators.knowledge.vocabulary import Concept
from tuning.gold import limits
from tuning.gold.vocabulary.lookup import Vocabulary
from tuning.gold.vocabulary.read import read_vocabulary

ONE, TWO, OLD = (f"http://example.org/{number}" for number in (1, 2, 9))
CONCEPTS = [
    Concept(ONE, "café", ("coffee house", "bar, small"), (OLD,)),
    Concept(TWO, "tea room", broader=(ONE,)),
]
PREFIXES = """@prefix skos: <http://www.w3.org/2004/02/skos/core#> .
@prefix xl: <http://www.w3.org/2008/05/skos-xl#> .
@prefix dct: <http://purl.org/dc/terms/> .
@prefix : <http://example.org/> .
"""
TURTLE = f"""{PREFIXES}
:scheme a skos:ConceptScheme ; skos:prefLabel "Places"@en .
:1 a skos:Concept ; skos:prefLabel "Kaffeehaus"@de, "café"@en-GB ; skos:narrower :2 ;
   skos:altLabel "coffee house"@en, "Café"@de ; skos:hiddenLabel "bar, small"@en .
:2 xl:prefLabel [ xl:literalForm "tea room"@en ] .
:9 dct:isReplacedBy :1 .
"""
XML = f"""<?xml version="1.0" encoding="ISO-8859-1"?>
<!DOCTYPE rdf:RDF [<!ENTITY ex "http://example.org/">]>
<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#"
  xmlns:skos="http://www.w3.org/2004/02/skos/core#" xmlns:dct="http://purl.org/dc/terms/">
<skos:Concept rdf:about="&ex;1"><skos:prefLabel xml:lang="en">café</skos:prefLabel>
<skos:altLabel>coffee house</skos:altLabel><skos:altLabel>bar, small</skos:altLabel>
<dct:replaces rdf:resource="{OLD}"/></skos:Concept>
<skos:Concept rdf:about="{TWO}"><skos:prefLabel>tea room</skos:prefLabel>
<skos:broader rdf:resource="{ONE}"/></skos:Concept>
</rdf:RDF>"""
OBO = f"""format-version: 1.2

[Term]
id: {ONE}
name: café ! a comment
alt_id: {OLD}
synonym: "coffee house" EXACT []
synonym: "bar\\, small" RELATED layperson [PMID:1]

[Typedef]
id: part_of
name: part of

[Term]
id: {TWO}
name: tea room {{source="a"}}
is_a: {ONE} ! café
"""
SHEET = f"""id,name,synonyms,old ids,broader
{ONE},café,"coffee house; bar, small",{OLD},
{TWO},tea room,,,{ONE}
"""
FILES = {
    "Turtle": TURTLE.encode(),
    "Turtle with a byte order mark": TURTLE.encode("utf-8-sig"),
    "RDF/XML": XML.encode("latin-1"),
    "OBO": OBO.encode(),
    "OBO from Windows, packed": gzip.compress(OBO.replace("\n", "\r\n").encode()),
    "CSV": SHEET.encode(),
    "CSV with a title and semicolons": f"""My places;;;;\n;;;;
Preferred label;Synonyms;URI;Parent;Alt ID
café;coffee house|bar, small;{ONE};;{OLD}
tea room;;{TWO};{ONE};""".encode("utf-16"),
    "a row for each synonym": f"""id\tname\tsynonym\told id\tbroader
{ONE}\tcafé\tcoffee house\t{OLD}\n{ONE}\tcafé\tbar, small\n{TWO}\ttea room\t\t\t{ONE}""".encode(),
}


@pytest.fixture
def read(tmp_path):
    def read(content):
        path = tmp_path / "vocabulary"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_vocabulary([path])

    return read


def concepts(found, language="en"):
    return Vocabulary(lambda: found.entries, found.checksum, language).concepts


@pytest.mark.parametrize("name", FILES)
def test_every_format_gives_the_same_concepts(read, name):
    assert concepts(read(FILES[name])) == CONCEPTS


def test_names_are_those_of_the_language_where_it_has_any(read):
    sheet = f"uri,label_en,label_de,synonyms (de)\n{ONE},café,Kaffeehaus,Café\n{TWO},tea room,,"
    for content in (TURTLE, sheet):
        named = [(one.name, one.synonyms) for one in concepts(read(content), "de")]
        assert named == [("Kaffeehaus", ("Café",)), ("tea room", ())]


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (f"<{ONE}>\tcafé\t12.3\n", [Concept(ONE, "café", old_ids=("urn:id:12.3",))]),
        (f"uri,notation,label_en\n{ONE},7,a", [Concept(ONE, "a", old_ids=("urn:id:7",))]),
        ("7,a,b,c\n8,d\n", [Concept("urn:id:7", "a", ("b", "c")), Concept("urn:id:8", "d")]),
        (f"café\t<{ONE}>\n", [Concept(ONE, "café")]),
        ("id,name,n\n7,a,1\nTotal,,1", [Concept("urn:id:7", "a")]),
        ("name\nfever, mild\n", [Concept("urn:id:fever, mild", "fever, mild")]),
        (
            "ache\nfever, mild\nrash",
            [Concept(f"urn:id:{n}", n) for n in ("ache", "fever, mild", "rash")],
        ),
        ('id,name,synonyms\nQ5,man,"a, 1,2-b"', [Concept("wikidata||Q5", "man", ("a", "1,2-b"))]),
        ("id;name;synonyms\n1.0;a;['b', 'c']", [Concept("urn:id:1", "a", ("b", "c"))]),
        ("[Term]\nid: AB:12\nname: a", [Concept("urn:AB:12", "a")]),
    ],
)
def test_plainer_files(read, content, expected):
    assert concepts(read(content)) == expected


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "contains no concepts"),
        ('{"id": 1}', "contains no concepts"),
        (PREFIXES, "contains no concepts"),
        (f"{PREFIXES}:1 a other:Thing .", "line 5: this is not valid Turtle"),
        (XML[:-30], "not valid RDF/XML"),
        (XML.replace("]>", '<!ENTITY more "&ex;&ex;">]>'), "contain other entities"),
        ("[Term]\nname: a", "line 1: this term has no id"),
        ("cat,pet\ndog,pet", "which column contains the names"),
        ("word " * 200, "too long for a concept"),
    ],
)
def test_a_refusal_names_its_cause(read, content, cause):
    with pytest.raises(UserError, match=cause):
        read(content)


@pytest.mark.parametrize(
    "content",
    [
        "id,name\n" + "".join(f"{n},a\n" for n in range(50)) + '"',
        "[Term]\n" * 11,
        PREFIXES + "".join(f":{n} a skos:Concept .\n" for n in range(11)) + "<",
    ],
)
def test_too_many_concepts_are_refused_before_they_are_read(read, monkeypatch, content):
    monkeypatch.setattr(limits, "MAX_CONCEPTS", 10)
    with pytest.raises(UserError, match="more than 10 concepts"):
        read(content)


def test_the_limit_itself_is_allowed(read, monkeypatch):
    monkeypatch.setattr(limits, "MAX_CONCEPTS", 2)
    assert concepts(read(FILES["RDF/XML"])) == concepts(read(SHEET)) == CONCEPTS


@pytest.mark.parametrize(
    ("path", "count", "spelling", "name"),
    [
        ("ask-a-librarian/yso-fi.tsv", 35_999, "yso:p24412", "perestroika"),
        ("stw/stw-skos.ttl", 6_243, "Basic research", "Grundlagenforschung"),
        ("gsc-plus/hp.obo.gz", 19_034, "HP_0004715", "Multicystic kidney dysplasia"),
    ],
)
def test_real_vocabularies(shared, path, count, spelling, name):
    found = read_vocabulary([shared / "data" / "domains" / path])
    vocabulary = Vocabulary(lambda: found.entries, found.checksum, "de")
    assert (len(vocabulary.concepts), found.problems) == (count, [])
    assert [entry.name("de") for entry in vocabulary.find(spelling)] == [name]
