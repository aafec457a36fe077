from tests.tuning.gold.found import labels, links, notes

TSV = """#FORMAT=WebAnno TSV 3.3
#T_SP=type.POS|PosValue
#T_SP=type.NamedEntity|identifier|value

#Text=Hi
1-1\t0-2\tHi\tUH\t_\t_\t

#Text=Bonn Airport Köln
2-1\t9-13\tBonn\tNN\tBonn\\_Airport[1]|Bonn[2]\tORG[1]|LOC[2]\t
2-2\t14-21\tAirport\tNN\tBonn\\_Airport[1]\tORG[1]\t
2-3\t22-26\tKöln\tNN\t*\tLOC\t
"""


def test_stacked_values_in_the_layer_that_has_links(reading):
    found = reading({"d.tsv": TSV})
    assert links(found) == [("Bonn Airport", "Bonn_Airport"), ("Bonn", "Bonn"), ("Köln", None)]
    assert [label.type for label in labels(found)] == ["ORG", "LOC", "LOC"]
    assert "“NamedEntity” was read, but not “POS”" in notes(found)


def test_a_projects_export_gives_each_text_once_by_its_name(reading):
    blank = "#FORMAT=WebAnno TSV 3.3\n\n#Text=Hi\n1-1\t0-2\tHi\t\n"
    found = reading(
        {
            "annotation/a.txt/INITIAL_CAS.tsv": blank,
            "annotation/a.txt/olga.tsv": blank,
            "annotation/b.txt/olga.tsv": blank,
            "curation/a.txt/CURATION_USER.tsv": TSV,
            "source/a.txt": "Hi",
        }
    )
    assert sorted((d.id, len(d.labels)) for d in found.documents) == [("a", 3), ("b", 0)]
    assert "not read" not in notes(found)
