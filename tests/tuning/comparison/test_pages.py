import csv
import io
import json

import pytest
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from benchmarks.comparison import made_up
from tests.services.loopback import endpoint_for, serve
from tuning.actions.library import save_corpus
from tuning.actions.runs import launch
from tuning.gold.document import Document, Label, Reading
from tuning.gold.export import EXPORTS
from tuning.models.comparison import Comparison
from tuning.models.recommendation import Recommendation
from tuning.models.review import Review
from tuning.queueing import queue
from tuning.queueing.mending import resume_paused
from tuning.search.options import Options

USUAL = {"texts": 500, "budget": 500, "seed": 0}
POOR = "=<b>poor</b> & 100%"


def start(client, golds, enter, **fields):
    data = USUAL | {"gold": [gold.pk for gold in golds], "enter": enter} | fields
    return client.post("/comparisons/new/", data)


def cities(owner, first, last):
    documents = [
        Document(f"to Town{n} and Back", (Label(3, 7 + len(str(n)), None, f"Town{n}"),))
        for n in range(first, last)
    ]
    return save_corpus(owner, Reading("made up", documents), name="Towns", domain="Travel")


def test_the_page_leads_with_the_verdict_and_keeps_names_as_text(comparison, as_owner):
    page = as_owner.get(comparison.get_absolute_url()).text
    assert page.index("good is ahead") < page.index("<figure")
    assert "<b>poor" not in page
    assert r"\u003Cb\u003Epoor\u003C/b\u003E \u0026 100%\u003C" not in page
    assert as_owner.get(f"/mistakes/{comparison.reviews.get().pk}/").status_code == 200
    assert "good is ahead" in as_owner.get("/comparisons/").text
    report = as_owner.get(f"/comparisons/{comparison.pk}/report/")
    assert "good is ahead" in report.text
    assert "/tables/" not in report.text


def test_the_page_reads_no_text_and_no_reply(comparison, as_owner):
    with CaptureQueriesContext(connection) as queries:
        as_owner.get(comparison.get_absolute_url())
    assert len(queries) <= 6
    assert not any("corpustext" in q["sql"] or "storedreply" in q["sql"] for q in queries)


def test_tables_download_with_names_as_text(comparison, as_owner):
    address = f"/comparisons/{comparison.pk}/tables/"
    header, good, poor = csv.reader(io.StringIO(as_owner.get(address + "ranking.csv").text))
    assert header[1:5] == ["F1", "F1, low", "F1, high", "F1, groups"]
    assert (float(good[1]), good[4]) == (comparison.findings.overall[0].value, "a")
    assert poor[0] == f"'{POOR}"
    latex = as_owner.get(address + "pairs.tex").text
    assert r"=\textless{}b\textgreater{}poor\textless{}/b\textgreater{} \& 100\% & " in latex
    assert as_owner.get(address + "nothing.csv").status_code == 404


def test_a_link_shows_no_text_unless_allowed_and_can_be_revoked(comparison, as_owner, as_stranger):
    own, visitor = comparison.get_absolute_url(), Client()
    for ending in ("", "report/", "tables/ranking.csv"):
        assert as_stranger.get(own + ending).status_code == 404
    as_owner.post(own + "share/")
    comparison.refresh_from_db()
    link = f"/shared/comparisons/{comparison.share_token}/"
    page = visitor.get(link).text
    assert "good is ahead" in page
    assert "/mistakes/" not in page
    assert made_up(1).documents[0].text[:5] not in page
    assert visitor.get(link + "tables/ranking.tex").status_code == 200
    as_owner.post(own + "share/", {"with_texts": "on"})
    assert "/mistakes/" in visitor.get(link).text
    as_owner.post(own + "share/", {"revoke": ""})
    assert (
        visitor.get(link).status_code == visitor.get(link + "tables/pairs.csv").status_code == 404
    )


def test_only_its_owner_deletes_it_and_its_gold_standard_stays(
    comparison, gold, as_owner, as_stranger
):
    assert as_stranger.post(f"/comparisons/{comparison.pk}/delete/").status_code == 404
    as_owner.post(f"/comparisons/{comparison.pk}/delete/")
    assert Comparison.objects.count() == Review.objects.count() == 0
    assert len(gold.documents()) == 20


def test_a_file_for_each_gold_standard_makes_one_annotator(owner, as_owner, work):
    def halves(name, reading, **fields):
        return [
            save_corpus(owner, Reading("made up", part), name=f"{name}.{half}", **fields)
            for half, part in (("a", reading.documents[:8]), ("b", reading.documents[8:]))
        ]

    golds = halves("gold", made_up(20))
    for name, skill in (("wat_", 0.9), ("rel_", 0.3)):
        halves(name, made_up(20, skill, seed=1), kind="output")
    rows = as_owner.get("/comparisons/new/").context["form"].rows[-2:]
    start(as_owner, golds, [row.boxes[0][0] for row in rows])
    work()
    comparison = Comparison.objects.get()
    assert comparison.verdict.startswith("wat is ahead")
    assert [(one.scored, one.left_out) for one in comparison.findings.golds] == [(8, []), (12, [])]
    again = as_owner.get(f"/comparisons/new/?{comparison.form_query}").text
    assert again.count(" checked") == 4


@pytest.mark.parametrize(
    ("enter", "fields", "message"),
    [
        (["default:rake"], {}, "Choose from 2 to 50 annotators"),
        (["default:rake", "default:output:999"], {}, "no longer available"),
        (["default:rake", "tuned:rake"], {"mode": "entity"}, "cannot be used, because RAKE"),
        (["default:rake", "tuned:rake"], {"texts": 0}, "greater than or equal to 1"),
    ],
)
def test_what_cannot_run_is_refused_with_its_cause(gold, as_owner, enter, fields, message):
    assert message in start(as_owner, [gold], enter, **fields).text
    assert not Comparison.objects.exists()


def test_another_users_data_cannot_be_entered(gold, outputs, as_stranger):
    response = start(as_stranger, [gold], [f"default:output:{o[0].pk}" for o in outputs.values()])
    assert set(response.context["form"].errors) == {"gold", "enter"}


def test_the_form_tells_the_calls_and_who_receives_the_texts(gold, as_owner):
    with serve("tagme") as server:
        endpoint = endpoint_for(server, address="https://tagme.example/tag")
    data = USUAL | {
        "gold": gold.pk,
        "enter": [f"default:{endpoint.name}", "default:rake"],
        "texts": 15,
    }
    page = as_owner.get("/comparisons/new/cost/", data).text
    assert "TagMe: at most 15 calls" in page
    assert "sent to TagMe (tagme.example)" in page


def test_a_cancelled_comparison_resumes_and_pays_for_no_reply_twice(owner, as_owner, work):
    golds = [cities(owner, 0, 8), cities(owner, 8, 16)]
    with serve("tagme") as server:
        endpoint = endpoint_for(server, concurrency=1)
        enter = [f"default:{endpoint.name}", "default:rake"]
        start(as_owner, golds, enter)
        comparison = Comparison.objects.get()
        server.intercept = lambda asked: (401, "Wrong key") if "Town12" in asked.text else None
        work()
        assert "Paused" in as_owner.get(comparison.get_absolute_url()).text
        for mended, status in [(endpoint_for(server), "paused"), (endpoint, "queued")]:
            resume_paused(mended)
            assert Comparison.objects.get().job.status == status
        queue.cancel(comparison.job)
        server.intercept, before = lambda asked: None, len(server.asked)
        as_owner.post(f"/jobs/{comparison.job_id}/resume/")
        work()
        assert len(server.asked) - before == 4
        start(as_owner, golds, enter)
        work()
    again, resumed = Comparison.objects.all()
    assert (resumed.calls_paid, again.calls_paid) == (32, 0)
    assert resumed.findings == again.findings is not None


def test_a_recommendation_is_scored_only_on_texts_that_did_not_shape_it(
    owner, gold, as_owner, work
):
    output = save_corpus(owner, made_up(30, 0.6, seed=1), name="mine", kind="output")
    launch(owner, gold, "News", [output], Options())
    work()
    larger = save_corpus(owner, made_up(30), name="More news")
    saved = Recommendation.objects.get(current=True)
    enter = [f"default:output:{output.pk}", f"saved:{saved.pk}"]
    start(as_owner, [larger], enter)
    on_its_own_texts = start(as_owner, [gold], enter)
    work()
    on_more = Comparison.objects.get()
    assert on_more.findings.scored == 10
    assert "20 used to tune mine (saved for News)" in as_owner.get(on_more.get_absolute_url()).text
    assert "No text of “News” is left" in on_its_own_texts.text


def test_outputs_with_types_are_ranked_on_them_and_get_a_table_per_type(owner, as_owner, work):
    def typed(name, first, second, **fields):
        labels = Label(0, 3, "Ann", type=first), Label(7, 10, "Ulm", type=second)
        documents = [Document(f"Ann in Ulm {number}", labels) for number in range(8)]
        return save_corpus(owner, Reading("made up", documents), name=name, **fields)

    outputs = [
        typed("right", "PER", "LOC", kind="output"),
        typed("swapped", "LOC", "PER", kind="output"),
    ]
    start(as_owner, [typed("Names", "PER", "LOC")], [f"default:output:{one.pk}" for one in outputs])
    work()
    comparison = Comparison.objects.get()
    assert [place.value for place in comparison.findings.overall] == [1, 0]
    assert "Each type on Names" in as_owner.get(comparison.get_absolute_url()).text
    assert (
        "swapped,PER,0,8,8,"
        in as_owner.get(f"/comparisons/{comparison.pk}/tables/types-1.csv").text
    )


def test_keywords_are_found_in_each_gold_standards_language(owner, as_owner, work):
    texts = {"en": "the red car and the", "fr": "la voiture rouge et les"}
    golds = [
        save_corpus(
            owner,
            Reading(
                "made up",
                [Document(text, (Label(mention=" ".join(text.split()[1:3])),))],
                language=language,
            ),
            name=language,
        )
        for language, text in texts.items()
    ]
    start(as_owner, golds, ["default:rake", "default:yake"])
    work()
    for gold in Comparison.objects.get().findings.golds:
        assert ("RAKE", 1) in [(one.name, one.value) for one in gold.steps["spotting"].macro["f1"]]


def test_the_command_ranks_files_and_annotators(pta, tmp_path):
    readings = {"gold": made_up(12), "poor.v1": made_up(12, 0.2, seed=1), "best": made_up(12)}
    paths = [tmp_path / f"{name}.jsonl" for name in readings]
    for path, reading in zip(paths, readings.values(), strict=True):
        path.write_text("".join(EXPORTS["jsonl"].write(reading)))
    done = pta("compare", *paths, "--annotator", "rake", "--tuned", "best", "--json")
    ranking = json.loads(done.stdout)["ranking"]
    assert [one["name"] for one in ranking] == ["best", "best (tuned)", "poor.v1", "rake"]
    assert (ranking[0]["f1"], ranking[1]["groups"], ranking[2]["groups"]) == (1, "a", "b")
