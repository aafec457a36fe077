import pytest
from axe_playwright_python.sync_playwright import Axe
from django.conf import settings
from django.urls import reverse
from playwright.sync_api import expect

from annotators.core.annotation import Annotation
from annotators.models import Endpoint
from annotators.models.wikipedia import StoredTitle
from tests.tuning.mistakes.reviews import DOCUMENTS, SIDES, stored_review
from tuning.actions.judging import answers
from tuning.actions.library import save_corpus
from tuning.gold.document import Document, Label, Reading
from tuning.models.corpus import Corpus
from tuning.models.judgement import Judging
from tuning.scoring.counts import count
from tuning.scoring.modes import Matching, fitting_modes


@pytest.fixture
def judging(owner, as_owner, work):
    as_owner.post(reverse("review-judge", args=[stored_review(owner).pk]))
    work()
    return Judging.objects.get()


def send(client, judging, **fields):
    return client.post(reverse("judging-answer", args=[judging.pk]), fields, follow=True)


def judge(client, judging, decide, times=None):
    for candidate in judging.candidates.filter(answer="")[:times]:
        response = send(client, judging, turn=candidate.turn, answer=decide(candidate.annotation))
    return response


def saved(client, judging, work):
    client.post(reverse("judging-save", args=[judging.pk]))
    work()
    judging.refresh_from_db()
    return judging.saved_as


def test_each_unknown_is_pooled_once_and_not_said_to_be_anyones(as_owner, judging):
    mentions = sorted(candidate.annotation.mention for candidate in judging.candidates.all())
    assert mentions == ["<b>met</b>", "Paris", "is", "is", "met"]
    page = as_owner.get(judging.get_absolute_url()).text
    assert not any(name in page for name in [*SIDES, "Linker"])


def test_coming_back_continues_the_same_judging(as_owner, judging):
    response = as_owner.get(reverse("review-judge", args=[judging.review_id]))
    assert response.url == judging.get_absolute_url()


def test_an_answer_counts_once_and_can_be_undone(as_owner, judging):
    send(as_owner, judging, turn=0, answer="correct")
    again = send(as_owner, judging, turn=0, answer="incorrect")
    assert (again.context["standing"].correct, again.context["question"].turn) == (1, 1)

    undone = send(as_owner, judging, turn=1, undo=again.context["standing"].last)
    assert (undone.context["standing"].answered, undone.context["question"].turn) == (0, 0)
    assert send(as_owner, judging, turn="x", answer="maybe").status_code == 400


def test_judgements_make_a_new_version_with_both_kinds_of_label(as_owner, judging, work):
    answers = {"is": "incorrect", "met": "correct", "Paris": "incorrect"}
    page = judge(as_owner, judging, lambda one: answers.get(one.mention, "unsure"))
    assert "5 of 5 judged" in page.text

    new = saved(as_owner, judging, work)

    assert (new.version, new.earlier, new.domain, new.pooled) == (2, judging.gold, "Travel", True)
    assert (new.profile.correct, new.profile.incorrect) == (5, 3)
    counts = count(new.documents()[1], SIDES["Default"][1], Matching("overlap"))
    assert counts.tolist() == [3, 1, 3, 1]
    assert judging.review.result.gold.documents() == DOCUMENTS

    send(as_owner, judging, undo=4)
    assert saved(as_owner, judging, work).version == 3


def test_saving_before_any_judgement_saves_nothing_and_says_so(as_owner, judging, work):
    assert saved(as_owner, judging, work) is None
    page = as_owner.get(judging.get_absolute_url())
    assert "nothing to save yet" in page.text
    assert page.context["question"]


def test_the_estimate_suggests_a_variant(as_owner, owner, work):
    found = dict.fromkeys(range(40), SIDES["Default"][0])
    judging = answers.judge_review(owner, stored_review(owner, DOCUMENTS[:1] * 40, {"A": found}))
    work()
    assert [one.place for one in judging.candidates.all()] != list(range(40))

    page = judge(as_owner, judging, lambda _: "correct", times=10).text

    assert "between 77% and 100%" in page
    assert "<strong>optimistic</strong>" in page


def judged_review(owner, client, work, documents, found, mode, answer="correct", **options):
    review = stored_review(owner, documents, {"A": {0: found}}, mode, **options)
    judging = answers.judge_review(owner, review)
    work()
    judge(client, judging, lambda _: answer)
    return saved(client, judging, work)


def test_judgements_from_a_comparison_keep_the_offsets_of_their_gold(as_owner, owner, work):
    found = [Annotation(4, 6, "is", "Is"), Annotation(7, 11, "calm", "Calm")]
    new = judged_review(owner, as_owner, work, DOCUMENTS[:1], found, "mention", "incorrect")
    assert sorted(label.start for label in new.documents()[0].labels) == [0, 4, 7]
    assert fitting_modes(new.profile, [])[0] == "overlap"


def test_a_shorter_right_answer_stands_in_for_a_label_that_is_named_by_its_id(
    as_owner, owner, work, monkeypatch
):
    def resolve(keys):
        return {"wikidata||Q76": "title|en|Barack Obama"}

    monkeypatch.setattr("tuning.actions.judging.naming.common_naming", lambda *_: resolve)
    gold = [Document("Barack Obama", (Label(0, 12, "Barack Obama", "Q76"),))]
    found = [Annotation(7, 12, "Obama", "Barack Obama")]
    new = judged_review(owner, as_owner, work, gold, found, "mention", resolve=resolve)
    assert [label.parent for label in new.documents()[0].labels] == [None, 0]


def test_a_new_version_keeps_what_another_pool_on_the_same_one_saved(
    as_owner, owner, judging, work
):
    judge(as_owner, judging, lambda one: "correct" if one.mention == "met" else "incorrect")
    saved(as_owner, judging, work)
    given = Document(DOCUMENTS[0].text, (Label(4, 6, "is", "Is"), Label(7, 11, "calm", "Calm")))
    output = save_corpus(owner, Reading("test", [given]), name="Mine", kind=Corpus.Kind.OUTPUT)
    second = answers.judge_annotators(owner, judging.gold, [output], 3)
    work()
    judge(as_owner, second, lambda _: "correct")

    new = saved(as_owner, second, work)

    # "met" from the first pool, "calm" from the second, and "is" as the second judged it.
    assert (new.version, new.profile.correct, new.profile.incorrect) == (3, 4 + 3, 3)


def test_texts_without_suggestions_do_not_crowd_a_version_saved_early(as_owner, owner, work):
    texts = [Document(f"Ulm {number}") for number in range(20)]
    gold = save_corpus(owner, Reading("test", texts), name="Bare")
    given = [Document(t.text, (Label(0, 3, "Ulm", "Ulm"),) * (n % 2)) for n, t in enumerate(texts)]
    output = save_corpus(owner, Reading("test", given), name="Mine", kind=Corpus.Kind.OUTPUT)
    judging = answers.judge_annotators(owner, gold, [output], 20)
    work()
    for times, sizes in [(2, (4, 2)), (8, (20, 10))]:
        judge(as_owner, judging, lambda _: "correct", times)
        new = saved(as_owner, judging, work)
        assert (new.profile.texts, new.profile.correct) == sizes


def pool(client, gold, *choices, texts=100):
    keys = [choice.choice_key for choice in choices]
    return client.post(
        reverse("corpus-judge", args=[gold.pk]), {"annotators": keys, "texts": texts}
    )


def test_texts_without_labels_become_a_gold_standard_of_finished_texts(as_owner, owner, work):
    texts = [Document(f"Red{n} apples and green pears, or ripe plums.") for n in range(30)]
    gold = save_corpus(owner, Reading("test", texts), name="Fruit")
    assert "seem to miss fewer labels" in as_owner.get(reverse("corpus-judge", args=[gold.pk])).text
    pool(as_owner, gold, Endpoint.objects.get(name="rake"), texts=25)
    work()
    judging = Judging.objects.get()
    assert judging.candidates.count() == 75
    for one in judging.candidates.all()[:20]:
        answers.answer(
            judging, one.turn, "correct" if "apples" in one.annotation.mention else "incorrect"
        )
        if one.turn in (1, 2):
            page = as_owner.get(judging.get_absolute_url()).text
            assert ("disabled>Save" in page) == (one.turn == 1) == ("1 left in this text" in page)
    standing = as_owner.get(judging.get_absolute_url()).context["standing"]
    finished = standing.finished_texts
    assert standing.estimate[:2] == (18, pytest.approx(1 / 3))

    new = saved(as_owner, judging, work)

    assert finished == new.profile.texts == 6
    assert (new.pooled, new.task) == (True, "KW")
    assert (new.profile.correct, new.profile.incorrect) == (finished, 2 * finished)


def test_a_recorded_output_is_pooled_and_the_texts_it_lacks_are_reported(as_owner, owner, work):
    gold = save_corpus(owner, Reading("test", DOCUMENTS), name="Towns")
    given = Document(DOCUMENTS[0].text, (Label(0, 3, "Ulm", "Ulm"), Label(7, 11, "calm", "Calm")))
    output = save_corpus(owner, Reading("test", [given]), name="Mine", kind=Corpus.Kind.OUTPUT)
    address = pool(as_owner, gold, output).url
    work()

    page = as_owner.get(address)

    assert (page.context["standing"].total, page.context["question"].mention) == (1, "calm")
    assert "Mine gave no answer for 2 of the texts" in page.text


def test_an_id_is_shown_by_its_name_where_one_is_known(as_owner, owner, work):
    StoredTitle.objects.create(language="en", scheme="wikidata", name="Q90", title="Paris, France")
    gold = [Document("Paris", (Label(0, 5, "Paris", "Q167646", name="Paris of Troy"),))]
    review = stored_review(owner, gold, {"A": {0: [Annotation(0, 5, "Paris", "Q90")]}})
    judging = answers.judge_review(owner, review)
    work()

    question = as_owner.get(judging.get_absolute_url()).context["question"]

    assert (question.entity, question.labelled) == ("Paris, France", ["“Paris” as Paris of Troy"])
    page = as_owner.get(review.get_absolute_url()).text
    assert 'data-note="Paris, France, not Paris of Troy"' in page
    assert 'class="hint">Paris, France, not Paris of Troy' in page


def test_pooling_needs_an_annotator_that_fits(as_owner, owner):
    gold = save_corpus(owner, Reading("test", [Document("Ulm", (Label(entity="Ulm"),))]), name="E")
    assert "Choose at least one" in pool(as_owner, gold).text
    assert "cannot be compared" in pool(as_owner, gold, Endpoint.objects.get(name="rake")).text
    assert not Judging.objects.exists()


def test_a_stranger_can_do_none_of_it(as_stranger, judging):
    assert as_stranger.get(judging.get_absolute_url()).status_code == 404
    targets = {"review-judge": judging.review_id, "corpus-judge": judging.gold_id}
    targets |= dict.fromkeys(["judging-answer", "judging-save", "judging-delete"], judging.pk)
    for name, target in targets.items():
        assert as_stranger.post(reverse(name, args=[target])).status_code == 404


def test_deleting_keeps_the_saved_version(as_owner, judging, work):
    judge(as_owner, judging, lambda _: "incorrect", times=1)
    new = saved(as_owner, judging, work)
    as_owner.post(reverse("judging-delete", args=[judging.pk]))
    assert not Judging.objects.exists()
    assert Corpus.objects.filter(pk=new.pk).exists()


@pytest.fixture
def desk(live_server, as_owner, judging, page):
    name = settings.SESSION_COOKIE_NAME
    page.context.add_cookies(
        [{"name": name, "value": as_owner.cookies[name].value, "url": live_server.url}]
    )
    page.goto(live_server.url + judging.get_absolute_url())


@pytest.mark.parametrize("before", [0, 1])
def test_an_undo_waits_for_the_answer_that_is_on_its_way(desk, judging, page, before):
    if before:
        page.keyboard.press("n")
        expect(page.get_by_text("1 of 5 judged")).to_be_visible()
    held = []
    page.route("**/answer/", lambda route: held.append(route), times=1)
    for key in "yyu":
        page.keyboard.press(key)
    while not held:
        page.wait_for_timeout(10)
    with page.expect_response(lambda response: "undo=" in (response.request.post_data or "")):
        held[0].continue_()
    answers = judging.candidates.exclude(answer="").values_list("answer", flat=True)
    assert list(answers) == ["incorrect"] * before


def test_it_works_by_keyboard_alone_and_both_pages_pass_axe(desk, live_server, judging, page):
    for key, judged in [("y", 1), ("n", 2), ("u", 1), ("s", 2)]:
        page.keyboard.press(key)
        expect(page.get_by_text(f"{judged} of 5 judged")).to_be_visible()
    assert [one.answer for one in judging.candidates.all()] == ["correct", "unsure", "", "", ""]

    for shown in (judging, judging.review):
        page.goto(live_server.url + shown.get_absolute_url())
        found = Axe().run(page).response["violations"]
        assert not [one["id"] for one in found if one["impact"] in ("serious", "critical")]
