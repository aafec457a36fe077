"""One answer over several annotators, from New run to the domain's best."""

import csv

import pytest
from django.urls import reverse

from tests.services.loopback import endpoint_for, serve
from tests.texts import letters, name_gold
from tests.tuning.views.runs.test_starting import filled
from tuning.actions.best import current_best, make_best
from tuning.actions.library import save_corpus
from tuning.actions.runs import launch
from tuning.gold.document import Document, Label, Reading
from tuning.models.recommendation import Recommendation
from tuning.models.run import Run
from tuning.search.options import Options

DIRECT = Options(variants=("direct",))


@pytest.fixture
def half_right(owner):
    texts = letters()
    some = [one if n % 2 else Document(one.text, (), id=one.id) for n, one in enumerate(texts)]
    return save_corpus(owner, Reading("PTA JSON Lines", some), name="Half right", kind="output")


@pytest.fixture
def keywords(owner):
    texts = [Document(one.text, (Label(mention="letter"),)) for one in letters(20)]
    return save_corpus(owner, Reading("PTA JSON Lines", texts), name="Keywords")


def test_the_page_leads_with_the_best_which_becomes_the_domains(
    as_owner, owner, gold, half_right, output, work
):
    run = launch(owner, gold, "", [half_right, output], DIRECT)
    work()
    page = as_owner.get(run.get_absolute_url()).text
    assert "Use My system, with the tuned settings." in page.partition("At a glance")[0]
    assert "not offered on the Annotate page" in page.partition("At a glance")[0]
    assert page.index("<h2>My system</h2>") < page.index("<h2>Half right</h2>")
    assert current_best(owner, "Post").title == "My system"


def test_a_worse_annotator_becomes_the_best_only_when_the_user_says_so(
    as_owner, owner, gold, half_right, output, work
):
    for choice in (output, half_right):
        launch(owner, gold, "", [choice], DIRECT)
        work()
    assert current_best(owner, "Post").title == "My system"
    assert "Use this one instead" in as_owner.get(reverse("recommendations")).text
    other = Recommendation.objects.get(output=half_right, current=True)
    as_owner.post(reverse("recommendation-choose", args=[other.pk]), {"best": 1})
    assert current_best(owner, "Post") == other


def test_an_earlier_runs_answer_leads_to_its_own_settings(
    as_owner, owner, gold, half_right, output, work
):
    run = launch(owner, gold, "", [half_right, output], DIRECT)
    work()
    own = current_best(owner, "Post")
    later = Recommendation.objects.get(pk=own.pk)
    later.pk, later.tuning, later.current, later.best = None, None, False, False
    later.save()
    make_best(later)

    answer = as_owner.get(run.get_absolute_url()).text.partition("At a glance")[0]

    assert f'href="{own.get_absolute_url()}"' in answer
    assert "you currently use My system from another run" in answer


def test_a_run_on_four_texts_does_not_replace_the_domains_best(owner, gold, output, work):
    launch(owner, gold, "", [output], DIRECT)
    work()
    perfect = save_corpus(owner, Reading("PTA JSON Lines", letters(4)), name="New", kind="output")
    launch(owner, name_gold(owner, 4, "Few"), "Post", [perfect, output], DIRECT)
    work()
    assert Recommendation.objects.filter(output=perfect, current=True).exists()
    assert current_best(owner, "Post").title == "My system"


def test_a_service_that_falls_behind_is_paid_little_unless_wanted_in_full(
    owner, gold, output, work
):
    with serve(find=lambda text, fields: [(0, 3, "Wrong", 0.5)]) as server:
        service = endpoint_for(server)
        run = launch(owner, gold, "", [service, output], DIRECT)
        work()
        stopped = run.tunings.get(endpoint=service)
        assert stopped.result.stopped_early
        assert stopped.calls_paid == len(server.requests) < 40
        assert stopped.pace.calls == {service.title: 1000}
        assert stopped.pace.seconds > 0
        again = launch(owner, gold, "Other", [service, output], DIRECT, in_full=True)
        work()
        assert not again.tunings.get(endpoint=service).result.stopped_early
        assert len(server.requests) > 100


def test_new_run_ticks_the_free_ones_that_suit_and_follows_the_gold_standard(
    as_owner, keywords, gold
):
    with serve() as server:
        endpoint_for(server)
    form = filled(as_owner)
    assert set(form["annotators"]) == {"wiki-linker", "learner"}
    changed = form | {"gold": keywords.pk, "ticked_for": gold.pk}
    following = as_owner.post(reverse("run-estimate"), changed).context["form"]
    assert set(following["annotators"].value()) - {"yake"} == {"rake", "learner"}
    own = as_owner.post(reverse("run-estimate"), changed | {"annotators": ["learner"]})
    assert not own.context["reticked"]


def test_the_chart_shows_the_choice_between_precision_and_recall(as_owner, owner, gold, work):
    with serve() as server:
        run = launch(owner, gold, "", [endpoint_for(server)], Options(budget=60, goal="recall:0.5"))
        work()
    page = as_owner.get(run.get_absolute_url()).text
    assert "Precision against recall" in page
    assert "and need 1,000 calls to TagMe" in page


def test_the_goal_is_asked_in_plain_words_and_answered(as_owner, gold, half_right, work):
    form = filled(as_owner, annotators=[f"output:{half_right.pk}"], variants=["direct"])
    refused = as_owner.post(reverse("run-new"), form | {"wish": "recall", "least": ""})
    assert "Enter a number from 1 to 100" in refused.text
    as_owner.post(reverse("run-new"), form | {"wish": "recall", "least": 90})
    work()
    run = Run.objects.get()
    assert run.options.goal == "recall:0.9"
    page = as_owner.get(run.get_absolute_url()).text
    assert "Your goal is out of reach." in page
    assert "The highest recall reached on the tuning texts was" in page


def test_with_a_goal_each_annotator_shows_both_its_precision_and_its_recall(
    as_owner, owner, gold, half_right, output, work
):
    options = Options(variants=("direct",), goal="recall:0.9")
    run = launch(owner, gold, "", [half_right, output], options)
    work()
    table = as_owner.get(f"{run.get_absolute_url()}tables/annotators.csv").text
    _, best, other = csv.reader(table.splitlines())
    assert int(best[2]) == run.tunings.get(output=output).result.held_out_texts
    assert best[4:6] == ["precision 1.000, recall 1.000", "Use the tuned settings"]
    assert other[4].startswith("precision 1.000, recall 0.")
    assert other[5] == "Does not reach your goal"
