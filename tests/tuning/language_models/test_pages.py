"""From the admin's form to an annotated collection."""

from io import BytesIO
from zipfile import ZipFile

import pytest
from click.testing import CliRunner
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

import pta
from annotators.core.spending import USUAL_CAP, dollars
from annotators.endpoints.managing import save_endpoint
from annotators.models import Endpoint, StoredReply
from pta_site.cli.main import pta as command
from tests.pta_site.test_api import api_of
from tests.services.loopback import KEY
from tests.tuning.language_models.conftest import documents, names_in
from tuning.actions import applying
from tuning.actions.best import best_among
from tuning.actions.collections import annotating, keeping
from tuning.actions.deleting import delete_corpus, results_on
from tuning.actions.library import exported, save_corpus
from tuning.actions.recommending import as_json
from tuning.actions.runs import launch
from tuning.collection.texts import Choices
from tuning.gold.document import Reading
from tuning.models.comparison import Comparison
from tuning.models.job import Job
from tuning.models.judgement import Judging
from tuning.models.learned import FittedModel
from tuning.models.recommendation import Recommendation
from tuning.models.run import Run
from tuning.search.options import Options
from tuning.views.runs.forms import RunForm

NEW = "Today Ann7 went to Ur8"
FOUND = [("Ann7", "PER"), ("Ur8", "LOC")]


def typed(found):
    return [(one.mention, one.type) for one in found]


def test_an_admin_adds_models_with_prices_and_sees_what_they_cost(server, admin_client):
    form = {"title": "Ours", "address": server.address, "key": KEY, "enabled": "on"}
    form |= {"concurrency": 2, "timeout": 5, "longest_answer": 500, "longest_text": 900}
    form |= {"daily_cost": 3, "models": "small 1"}
    assert "give two prices or none" in admin_client.post("/admin/annotators/new/chat/", form).text
    unpriced = admin_client.post("/admin/annotators/new/chat/", form | {"models": "small"})
    assert "has no prices" in unpriced.text
    added = admin_client.post("/admin/annotators/new/chat/", form | {"models": "small 1000 2000"})
    assert "It works" in admin_client.post(f"{added.url}test/", {"text": NEW}).text
    assert " of $3.00" in admin_client.get(reverse("usage")).text


def test_a_run_shows_its_cap_first_and_goes_on_when_that_is_raised(
    server, model, gold, owner, as_owner, work
):
    fields = {name: one.initial for name, one in RunForm(owner).fields.items()}
    form = {name: value for name, value in fields.items() if value is not None}
    form |= {"gold": gold.pk, "annotators": ["chat"], "effort": "quick", "variants": ["direct"]}
    offer = as_owner.post(reverse("run-estimate"), form).text
    assert 'name="max_cost"' in offer
    assert "together with their labels" in offer
    as_owner.post(reverse("run-new"), form | {"max_tokens": 3_000, "instructions": "A.\r\n\r\nB."})
    work()
    run, job = Run.objects.get(), Job.objects.get(kind="tuning")
    assert (job.status, run.options.instructions) == ("paused", ("A.", "B."))
    assert 0 < run.cap.tokens <= 3_000
    page = as_owner.get(run.get_absolute_url()).text
    assert ("Raise the cap and continue" in page, "Resume" in page) == (True, False)
    as_owner.post(reverse("job-cap", args=[job.pk]), {"max_tokens": 28_000})
    work()
    assert Job.objects.get(pk=job.pk).finished
    assert run.cap.tokens <= 28_000


def test_the_result_names_the_cheapest_and_its_recommendation_annotates(
    run, server, owner, gold, as_owner, work, tmp_path
):
    page = as_owner.get(run.get_absolute_url()).text
    assert "against the cost of a thousand texts" in page
    assert "may be as good as the best are: small with 2" in page
    entry = Recommendation.objects.get(current=True)
    assert (entry.gain.recommended, entry.gain.verdict) == (1, "better")

    assert "An admin has since" not in as_owner.get(entry.get_absolute_url()).text

    values = {f"value-{p.name}": p.values.index(entry.settings[p.name]) for p in entry.parameters}
    asked = values | {"text": NEW, "entry": entry.pk}
    assert "Ann7" in as_owner.post(reverse("try-annotate", args=["chat"]), asked).text
    assert server.asked[-1].fields["messages"][1:-1]
    assert "all its places</option>" in as_owner.get(reverse("try")).text

    saved = applying.saved_file(entry)
    with ZipFile(BytesIO(saved)) as archive:
        assert not [name for name in archive.namelist() if b"7f0c9a" in archive.read(name)]
    (tmp_path / "a.pta").write_bytes(saved)
    assert typed(pta.load(tmp_path / "a.pta").annotate([NEW])[0]) == FOUND
    with pta.spending(max_tokens=10), pytest.raises(pta.Paused, match="10 tokens"):
        pta.load(tmp_path / "a.pta").annotate(["Another text"])

    rows = "\n".join(["text", *(f"{NEW} for day {day}" for day in range(20))])
    collection = keeping.receive(owner, [SimpleUploadedFile("a.csv", rows.encode())], Choices())
    work()
    collection.refresh_from_db()
    offer = as_owner.get(collection.get_absolute_url(), {"entry": entry.pk}).text
    assert 'name="max_tokens"' in offer
    paid = len(server.requests)
    as_owner.post(
        reverse("collection-start", args=[collection.pk]), {"entry": entry.pk, "max_tokens": 4_000}
    )
    work()
    page = as_owner.get(collection.get_absolute_url()).text
    assert ("Raise the cap and continue" in page, "Download the workbook" in page) == (True, True)
    assert (
        len(server.requests) - paid - annotating.counts(collection).done
        < entry.endpoint.concurrency
    )
    as_owner.post(
        reverse("job-cap", args=[annotating.progress(collection).job.pk]), {"max_cost": 1}
    )
    work()
    assert (annotating.counts(collection).done, len(server.requests)) == (20, paid + 20)

    assert entry.get_absolute_url() in as_owner.get(reverse("corpus-delete", args=[gold.pk])).text
    delete_corpus(gold, results_on(gold))
    assert not StoredReply.objects.exists()
    assert not FittedModel.objects.exists()


def test_the_api_takes_caps_and_the_cheapest_settings_can_be_chosen(
    server, model, gold, owner, as_owner, work
):
    def post(path, **asked):
        return api.post(f"/api/{path}", asked, content_type="application/json")

    api, offer = api_of(owner), model.recipe | {"models": model.recipe["models"][::-1]}
    save_endpoint(model, {"recipe": offer}, "a test")
    server.find = lambda text, fields: names_in(text)
    asked = {"gold": gold.pk, "annotators": ["chat"], "budget": 120, "variants": ["direct"]}
    assert post("runs", **asked, max_cost=-1).status_code == 400
    run = post("runs", **asked, max_tokens=100).json()
    work()
    assert not server.requests
    post(f"runs/{run['id']}/cap", max_cost=2)
    work()
    run = api.get(f"/api/runs/{run['id']}").json()
    assert 0 < run["spending"]["spent"]["cost"] < run["spending"]["cap"]["cost"] == 2

    entry = Recommendation.objects.get(current=True)
    assert "Use these cheapest settings" in as_owner.get(run["page"]).text
    chosen = as_owner.post(reverse("recommendation-choose", args=[entry.pk]), {"cheapest": ""})
    page = as_owner.get(chosen.url).text
    assert ("not tested" in page, "This score comes from" in page) == (True, False)
    cheapest = Recommendation.objects.get(current=True)
    evidence = as_json(cheapest)["evidence"]
    assert {key for key in evidence if evidence[key]} == {"gold_standard"}
    assert evidence["recommended"] is None
    rows = "\n".join(["text", *[NEW] * 500]).encode()
    collection = keeping.receive(owner, [SimpleUploadedFile("a.csv", rows)], Choices())
    work()
    prices = entry.tuning.result.prices
    for one, place in ((entry, 0), (cheapest, prices.cheapest)):
        Recommendation.objects.update(current=False)
        Recommendation.objects.filter(pk=one.pk).update(current=True)
        offer = as_owner.get(collection.get_absolute_url(), {"entry": one.pk}).text
        assert f"cost about {dollars(prices.settings[place].thousand_texts.cost / 2)}," in offer
    cheapest.best = entry.best = False
    assert best_among([cheapest, entry]) == entry
    assert "cap of 10 tokens" in post("annotate", domain="Trips", text=NEW, max_tokens=10).text
    assert "Ann7" in post("annotate", domain="Trips", text=NEW).text
    assert (entry.settings["model"], server.asked[-1].fields["model"]) == ("large", "small")


def test_it_enters_a_comparison_tuned_now_and_as_saved(run, owner, as_owner, work):
    other = save_corpus(owner, Reading("pta", documents(80)[50:]), name="More")
    saved = Recommendation.objects.get(current=True)
    form = {"gold": other.pk, "enter": ["tuned:chat", f"saved:{saved.pk}"], "texts": 20}
    form |= {"budget": 500, "seed": 0, "max_tokens": 60_000}
    assert 'value="60000"' in as_owner.get(reverse("comparison-cost"), form).text
    as_owner.post(reverse("comparison-new"), form)
    work()
    comparison = Comparison.objects.get()
    scores = {place.name: place.value for place in comparison.findings.overall}
    assert scores["Language model (saved for Trips)"] == 1
    assert scores["Language model (tuned)"] > 0.7
    assert 0 < comparison.job.cap.tokens <= comparison.job.cap.most_tokens == 60_000


def test_the_learner_asks_it_once_a_text_and_later_in_the_same_way(
    server, model, gold, owner, work, tmp_path
):
    learner = Endpoint.objects.get(name="learner")
    launch(owner, gold, "", [learner], Options(variants=("direct",), budget=100), combined=[model])
    work()
    assert len(server.requests) == 40
    entry = Recommendation.objects.get(current=True)
    (tmp_path / "a.pta").write_bytes(applying.saved_file(entry))
    pta.load(tmp_path / "a.pta").annotate([NEW])
    [prompt] = {one.fields["messages"][0]["content"] for one in server.asked}
    assert "LOC, PER" in prompt
    assert len(server.requests) == 41


def test_it_makes_suggestions_to_judge_within_the_cap_that_the_page_names(
    server, model, gold, as_owner, work
):
    address = reverse("corpus-judge", args=[gold.pk])
    assert f"no more than {USUAL_CAP}" in as_owner.get(address).text
    as_owner.post(address, {"annotators": ["chat"], "texts": 5})
    work()
    judging = Judging.objects.get()
    assert typed(one.annotation for one in judging.candidates.all()) == [("Today", "PER")] * 5
    assert (judging.job.cap.cap, judging.job.cap.tokens > 0) == (USUAL_CAP, True)


def test_the_commands_set_it_up_and_keep_a_cap(server, gold, tmp_path):
    def run(*arguments):
        return CliRunner(env={"PTA_ANNOTATOR_KEY": KEY}).invoke(command, list(map(str, arguments)))

    added = ["endpoint", "mine", "--adapter", "chat", "--address", server.address, "--key"]
    assert "Name at least one model" in str(run(*added).exception)
    assert "It answers" in run(*added, "--model", "small 1 2", "--enable", "--test").output
    file = tmp_path / "gold.jsonl"
    file.write_bytes(b"".join(exported(gold, "jsonl")))
    tuned = run("tune", file, "--annotator", "mine", "--budget", 120, "--max-cost", 0.5).output
    assert tuned.index("will use no more than $0.50.") < tuned.index("The cheapest settings")
    assert "Language models used" in tuned
