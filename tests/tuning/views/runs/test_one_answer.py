"""A result's page, the lists, the download and the mistakes page all give the same advice."""

from django.urls import reverse
from msgspec.structs import replace

from tests.texts import letters, name_gold
from tuning.actions.library import save_corpus
from tuning.actions.runs import launch
from tuning.gold.document import Reading
from tuning.gold.read import read_source
from tuning.models.recommendation import Recommendation
from tuning.reports.wording import result_json
from tuning.search.options import Options

DIRECT = Options(variants=("direct",))


def tuned(owner, gold, output, work):
    tuning = launch(owner, gold, "Letters", [output], DIRECT).tunings.get()
    work()
    tuning.refresh_from_db()
    return tuning


def pages(client, tuning):
    mistakes = reverse("mistakes", args=[tuning.reviews.get().pk])
    return [client.get(one).text for one in (tuning.run.get_absolute_url(), "/", mistakes)]


def test_a_gain_that_may_be_chance_keeps_the_default_everywhere(as_owner, owner, output, work):
    tuning = tuned(owner, name_gold(owner, 4), output, work)
    assert tuning.result.gain.recommended > tuning.result.gain.default
    page, home, mistakes = pages(as_owner, tuning)
    assert "Keep the default settings." in page
    assert "Use these settings" not in page
    assert "keep the default" in home
    assert "→" not in home
    assert "Recommended" not in page + mistakes
    assert result_json("", tuning.result)["decision"]["action"] == "keep default"
    entry = Recommendation.objects.get(current=True)
    given = as_owner.get(reverse("recommendation-download", args=[entry.pk])).json()
    assert given["parameters"] == tuning.result.default.parameters
    assert given["evidence"]["recommended"] == given["evidence"]["default"]


def test_four_texts_do_not_replace_proven_settings_until_the_user_says_so(
    as_owner, run, output, work
):
    proven = Recommendation.objects.get()
    # Here nothing is a mistake, so the search chooses the default.
    lenient = save_corpus(run.owner, Reading("PTA", letters(4, scored=True)), name="Four")
    tuning = tuned(run.owner, lenient, output, work)
    assert Recommendation.objects.get(current=True) == proven
    page, home, _ = pages(as_owner, tuning)
    assert "Keep your current settings." in page
    assert proven.get_absolute_url() in page
    assert "keep your current settings" in home
    as_owner.post(reverse("recommendation-choose", args=[tuning.recommendation.pk]))
    assert Recommendation.objects.get(current=True).is_default


def test_new_texts_can_show_that_the_default_is_better(as_owner, run, output, work):
    unseen = [
        d for d in letters(scored=True) if int(d.id) in run.tunings.get().result.folds[0].texts
    ]
    lenient = save_corpus(run.owner, Reading("PTA", unseen), name="Others")
    page, _, _ = pages(as_owner, tuned(run.owner, lenient, output, work))
    assert "Go back to the default settings." in page
    assert "your earlier settings score F1 0.667 and the default settings score 1.000" in page
    assert Recommendation.objects.get(current=True).is_default


def test_a_lower_is_better_output_gets_a_highest_score(as_owner, owner, gold, work, tmp_path):
    rows = [
        f"{d.text},{label.mention},{label.entity},{cost}"
        for d in letters(scored=True)
        for label, cost in zip(d.labels, (0.234, 0.8), strict=True)
    ]
    path = tmp_path / "costs.csv"
    path.write_text("\n".join(["text,mention,entity,cost", *rows]))
    output = save_corpus(owner, read_source(str(path), output=True), name="Costs", kind="output")
    tuning = tuned(owner, gold, output, work)
    assert tuning.result.gain.recommended == 1
    assert "Highest score kept" in pages(as_owner, tuning)[0]
    given = as_owner.get(reverse("recommendation-download", args=[tuning.recommendation.pk])).json()
    cut = given["filters"][0]
    assert (cut["field"], cut["keep"]) == ("cost", "<=")
    assert 0.234 <= cut["value"] <= 0.8
    assert tuning.parameters[0].values[0] < 0.8 <= tuning.parameters[0].default


def test_types_are_scored_in_a_table_of_their_own(as_owner, owner, work):
    def typed(kind):
        documents = [
            replace(
                d,
                labels=tuple(
                    replace(a, entity=None, type=t)
                    for a, t in zip(d.labels, ("LOC", "PER"), strict=True)
                ),
            )
            for d in letters(20, scored=True)
        ]
        return save_corpus(owner, Reading("PTA", documents), name=kind, kind=kind)

    tuning = tuned(owner, typed("gold"), typed("output"), work)
    assert {name: one.tp for name, one in tuning.result.types.items()} == {"LOC": 20, "PER": 20}
    assert "Scores for each type" in pages(as_owner, tuning)[0]


def test_texts_that_an_output_has_no_row_for_are_pointed_out(owner, work, tmp_path):
    rows = [f"{d.text},{d.labels[0].mention},{d.labels[0].entity}" for d in letters(18)]
    path = tmp_path / "rows.csv"
    path.write_text("\n".join(["text,mention,entity", *rows]))
    output = save_corpus(owner, read_source(str(path), output=True), name="Rows", kind="output")
    result = tuned(owner, name_gold(owner, 20), output, work).result
    assert result.default.held_out.f1 == 0.9
    assert "no row for 2 of the 20 texts" in " ".join(result.notes)
