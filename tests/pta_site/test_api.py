import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

from pta_site.accounts.tokens import make_token
from tests.texts import letters, name_gold
from tuning.actions import uploads
from tuning.gold.document import Reading
from tuning.gold.export import EXPORTS
from tuning.models.corpus import Corpus
from tuning.models.run import Run
from tuning.search.options import Genetics


def api_of(user):
    return Client(
        headers={"Authorization": f"Bearer {make_token(user, 'test')}"}, enforce_csrf_checks=True
    )


def upload(api, documents, **about):
    content = "".join(EXPORTS["jsonl"].write(Reading("", documents))).encode()
    return api.post("/api/gold", {"file": SimpleUploadedFile("letters.jsonl", content), **about})


def start(api, **asked):
    return api.post("/api/runs", asked, content_type="application/json")


def test_a_pipeline_uploads_runs_and_fetches_the_recommendation(owner, stranger, work):
    api = api_of(owner)
    gold = upload(api, letters(40), domain="Post").json()
    assert (gold["name"], gold["documents"], gold["annotations"]) == ("letters", 40, 40)
    upload(api, letters(40, scored=True), kind="output")
    annotator = api.get("/api/annotators").json()[-1]["name"]
    wanted = {"domain": "post", "annotator": annotator}
    assert api.get("/api/recommendation", wanted).status_code == 404
    run = start(api, gold=gold["id"], annotators=[annotator], variants=["direct"]).json()
    assert run["active"]
    work()
    finished = api.get(f"/api/runs/{run['id']}").json()
    result = finished["tunings"][0]["result"]
    assert (finished["active"], result["recommended"]["held_out"]["f1"]) == (False, 1)
    current = api.get("/api/recommendation", wanted).json()
    assert current["parameters"] == result["recommended"]["parameters"]
    assert finished["answer"]["annotator"] == annotator
    assert api.get("/api/recommendation", {"domain": "post"}).json() == current
    usual = start(api, gold=gold["id"], goal="precision:0.9").json()
    assert [one["annotator"] for one in usual["tunings"]] == ["wiki-linker", "learner"]
    assert start(api, gold=gold["id"], goal="precision:90").status_code == 400

    other = api_of(stranger)
    assert other.get(f"/api/runs/{run['id']}").status_code == 404
    assert start(other, gold=gold["id"], annotators=["rake"]).status_code == 404
    assert other.get("/api/gold").json() == other.get("/api/recommendations").json() == []


def test_a_run_takes_every_choice_that_the_page_offers(owner, work):
    api = api_of(owner)
    gold = upload(api, letters(150)).json()["id"]
    upload(api, letters(150, scored=True), kind="output")
    output = api.get("/api/annotators").json()[-1]["name"]
    asked = {"gold": gold, "annotators": [output], "combine": [output], "goal": "precision:0.9"}
    asked |= {"variants": ["direct"], "reward_weight": 0.7, "two_class": False, "budget": 300}
    run = start(api, **asked, genetics={"generations": 2, "mutation_rate": 0.5}).json()
    options = Run.objects.get().options
    assert (options.reward_weight, options.two_class) == (0.7, False)
    assert options.genetics == Genetics(generations=2, mutation_rate=0.5)
    work()
    results = {
        t["annotator"]: t["result"] for t in api.get(f"/api/runs/{run['id']}").json()["tunings"]
    }
    assert results[output]["goal"] == results["learner"]["goal"] == "precision:0.9"
    assert len(results["learner"]["learning"]["combination"]["sources"]) == 1
    assert "survivors is 1" in start(api, **asked, genetics={"survivors": 1}).json()["detail"]
    assert start(api, **asked, genetics={"children": 1}).status_code == 422


def test_neither_a_login_nor_a_wrong_token_opens_it(as_owner):
    assert as_owner.get("/api/gold").status_code == 401
    assert Client().get("/api/gold", headers={"Authorization": "Bearer x"}).status_code == 401


def test_a_large_file_is_read_by_a_worker(owner, work, monkeypatch):
    monkeypatch.setattr(uploads, "QUICK_BYTES", 0)
    api = api_of(owner)
    good = upload(api, letters(3), domain="Post").json()["ask_at"]
    bad = api.post("/api/gold", {"file": SimpleUploadedFile("a.jsonl", b"{")}).json()["ask_at"]
    assert (api.get(good).status_code, api.get("/api/gold").json()) == (202, [])
    work()
    assert api.get(good).json()["documents"] == 3
    assert [gold["domain"] for gold in api.get("/api/gold").json()] == ["Post"]
    assert api.get(bad).status_code == 400
    assert "line 1" in api.get(bad).json()["detail"]


def test_a_bad_file_is_refused_with_its_line(owner):
    file = SimpleUploadedFile("a.jsonl", b'{"text": "a", "annotations": []}\n{"text": ')
    response = api_of(owner).post("/api/gold", {"file": file})
    assert response.status_code == 400
    assert "line 2" in response.json()["detail"].lower()
    assert not Corpus.objects.exists()


@pytest.mark.parametrize(
    ("asked", "cause"),
    [
        ({"annotators": ["tagme"]}, "no annotator 'tagme'"),
        ({"annotators": []}, "at least one annotator"),
        ({"annotators": ["rake"], "budget": 0}, "budget of calls is 0"),
        ({"annotators": ["rake"], "buget": 50}, "buget"),
    ],
)
def test_a_bad_run_is_refused_with_its_cause(owner, asked, cause):
    response = start(api_of(owner), gold=name_gold(owner, 5).pk, **asked)
    assert response.status_code in (400, 422)
    assert cause in response.text


@pytest.mark.django_db
def test_the_openapi_page_loads_nothing_from_outside(client):
    page = client.get("/api/docs/").text
    assert "/static/ninja/" in page
    assert "https://" not in page
    assert "/api/recommendation" in client.get("/api/openapi.json").json()["paths"]
