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
