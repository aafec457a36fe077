import numpy as np
import pytest
from msgspec.structs import replace

from annotators.core.annotation import Annotation
from annotators.core.errors import UserError
from annotators.core.parameters import steps, top_n
from tests.tuning.search import toy
from tuning.gold.document import Document
from tuning.reports.wording import verdict
from tuning.search.aiming import aim
from tuning.search.decision import Current, decide_on_target
from tuning.search.goal import Target
from tuning.search.options import Genetics, Options
from tuning.search.plan import with_goal
from tuning.search.pool import Pool
from tuning.search.space import Space
from tuning.search.split import split_texts
from tuning.search.tune import search_and_test


def tuned(goal, texts=300, preset="default", **more):
    return search_and_test(toy.problem(texts, **more), toy.short(preset, goal=goal, budget=900))


def mostly_unlabelled():
    labelled = toy.documents(300)
    return [one if n % 3 == 0 else Document(one.text, ()) for n, one in enumerate(labelled)]


def test_micro_f1_does_not_reward_silence_where_many_texts_have_no_labels():
    asked = {"texts": mostly_unlabelled(), "parameters": [toy.THRESHOLD]}
    silent, micro = tuned("f1", **asked), tuned(None, **asked)
    assert silent.recommended.held_out.micro.f1 < 0.2
    assert (micro.goal, micro.gain.measure) == ("micro-f1", "micro F1")
    assert micro.gain.recommended == pytest.approx(micro.recommended.held_out.micro.f1)
    assert micro.gain.recommended > 0.4


def test_micro_scores_come_from_the_summed_counts():
    held_out = tuned("f1").default.held_out
    assert held_out.micro.precision == pytest.approx(held_out.matched / held_out.annotations)
    assert held_out.micro.recall == pytest.approx(held_out.matched / held_out.gold)


def test_the_usual_goal_follows_the_match_mode_and_the_tuning_texts_alone():
    gold, asked = toy.documents(300), Options(goal=None)
    held_out = split_texts(gold, frozenset(), 0).fold_of == 0
    wiped = [
        Document(one.text, ()) if out else one for one, out in zip(gold, held_out, strict=True)
    ]
    assert with_goal(asked, wiped, "entity").goal == "f1"
    assert with_goal(asked, gold, "typed").goal == "micro-f1"


@pytest.mark.parametrize("preset", toy.PRESETS)
@pytest.mark.parametrize(("measure", "level"), [("precision", 0.95), ("recall", 0.8)])
def test_a_target_holds_on_held_out_texts_without_giving_up_the_other(preset, measure, level):
    result = tuned(f"{measure}:{level}", preset=preset)
    scores = result.recommended.held_out.micro
    assert getattr(scores, measure) >= level
    assert min(scores.precision, scores.recall) > 0.5
    assert result.decision.action == "use"
    assert "That meets your goal. With the default settings" in verdict("Toy", result)


def test_with_a_target_the_best_and_worst_table_agrees_with_the_scores_shown():
    def rarely_sure(calls):
        """Settings that meet the goal leave most texts empty, and the default just misses it."""
        return [
            [Annotation(entity="Right 0", scores={"score": 0.9})]
            if call.text.endswith(("0", "5"))
            else [
                Annotation(entity=name, scores={"score": 0.6})
                for name in ("Right 0", "Right 1", "Right 2", "Wrong")
            ]
            for call in calls
        ]

    problem = replace(toy.problem(300), annotator=toy.Toy([toy.THRESHOLD], rarely_sure))
    result = search_and_test(problem, toy.short("default", goal="precision:0.8", budget=900))

    assert result.default.held_out.micro.precision < 0.8
    assert result.recommended.held_out.micro.precision == 1
    for row in ("overall", "best_precision"):
        assert "direct" in result.summary[row].best


def test_a_target_out_of_reach_is_said_to_be_with_the_nearest():
    result = tuned("recall:0.99")
    assert result.out_of_reach
    assert result.recommended.held_out.micro.recall == pytest.approx(0.9, abs=0.05)
    said = verdict("Toy", result)
    assert said.startswith("Your goal is out of reach.")
    assert "The highest recall reached on the tuning texts was" in said


def test_a_few_lucky_annotations_do_not_pass_for_the_nearest_precision():
    def fetch(calls):
        def found(number):
            score = 1 if number % 100 == 0 else 0.6
            entity = "Right 0" if number % 5 < 3 else "Wrong"
            return [Annotation(entity=entity, scores={"score": score})]

        return [found(int(call.text.split()[1])) for call in calls]

    result = tuned("precision:0.9", parameters=[toy.THRESHOLD], fetch=fetch)
    assert result.out_of_reach
    assert result.recommended.held_out.annotations == 1


def test_a_target_out_of_reach_leaves_the_current_settings():
    decision = decide_on_target({"a": 0}, {"a": 1}, True, Current({"a": 2}, True))
    assert (decision.action, decision.parameters) == ("keep current", {"a": 2})


def test_the_trade_off_gives_up_precision_for_recall():
    recall, precision = np.array(tuned("f1").trade_off).T
    assert len(recall) > 1
    assert (np.diff(recall) > 0).all()
    assert (np.diff(precision) < 0).all()


def test_a_run_with_a_target_resumes_to_the_same_result():
    options, steps = toy.short(goal="precision:0.9", budget=200), []
    expected = search_and_test(toy.problem(40), options, on_step=lambda c, _: steps.append(c))
    assert search_and_test(toy.problem(40), options, steps[len(steps) // 2]) == expected


@pytest.mark.parametrize("goal", ["", "best", "precision", "recall:90", "recall:nan", "f1:0.9"])
def test_what_is_no_goal_is_refused(goal):
    with pytest.raises(UserError, match="Choose"):
        tuned(goal)


def test_request_values_that_were_lucky_on_a_few_texts_do_not_win_a_target():
    def fetch(calls):
        def found(call):
            lucky = call.request["depth"] == 1
            right = lucky or int(call.text.split()[1]) % 2
            return [Annotation(entity=f"{'Right' if right else 'No'} {i}") for i in range(4)]

        return [found(call) for call in calls]

    problem = toy.problem(100, [toy.DEPTH], fetch)
    pool, answered = Pool(problem, Space([toy.DEPTH])), {(0,): [*range(100)], (1,): [0, 1, 2]}
    pool.buy((request, place) for request, places in answered.items() for place in places)
    config, _ = aim(pool, Target("precision", 0.7), answered, np.arange(100))
    assert config.request == (0,)


def test_filters_that_are_searched_one_at_a_time_do_not_depend_on_where_the_search_ended():
    def fetch(calls):
        return [
            [replace(one, scores=one.scores | {"rank": rank}) for rank, one in enumerate(found, 1)]
            for found in (toy.reply(call.text) for call in calls)
        ]

    def chosen(start):
        options = toy.short(goal="precision:0.99", start=start, genetics=Genetics(2, 2, 0))
        result = search_and_test(toy.problem(40, filters, fetch), options)
        return [fold.recommended for fold in result.folds]

    filters = [replace(toy.THRESHOLD, values=steps(0.0, 1, 0.01)), top_n(20)]
    assert all(one["top_n"] == 20 for one in chosen({"threshold": 0.0, "top_n": 1}))
