import numpy as np
import pytest

from tuning.search.fitness import Fitness, expected_mistakes, likelihood, tally
from tuning.search.genetics import Population
from tuning.search.space import Config


def tallies(*rows, beta=1):
    """From rows of annotations, matched, gold and known mistakes."""
    return tally(np.array(rows, dtype=np.int32), beta)


def test_the_papers_table_3_gives_its_likelihood_and_expected_mistakes():
    example = tallies((9, 4, 5, 0))
    assert likelihood(example, 1) == pytest.approx([0.4286], abs=5e-5)
    assert expected_mistakes(example, 1) == pytest.approx([2.143], abs=5e-4)


def test_the_likelihood_is_one_without_a_match_and_follows_beta():
    assert likelihood(tallies((0, 0, 0, 0), (3, 0, 2, 0)), 1).tolist() == [1, 1]
    precision, recall = 4 / 9, 4 / 5
    f2 = 5 * precision * recall / (4 * precision + recall)
    assert likelihood(tallies((9, 4, 5, 0)), 2) == pytest.approx([1 - f2])


@pytest.mark.parametrize(
    ("variant", "two_class", "reward", "penalty"),
    [
        ("pessimistic", False, 2 / 4, 1 / 5),
        ("pessimistic", True, 2 / 4, 1 / 2),
        ("apathetic", True, 2 / 4, 3 / 3),
        ("delta", False, 1 - 2 / 4, 3 / 3),
        ("optimistic", False, 3 / 9, 1 / 5),
        ("optimistic", True, 3 / 9, 1 / 2),
        ("stochastic", True, 3 / 9, 0.5 / (15 / 7)),
    ],
)
@pytest.mark.parametrize("weight", [0.5, 0.8])
def test_a_variant_weighs_its_squared_reward_and_penalty(
    variant, two_class, reward, penalty, weight
):
    both = tallies((3, 2, 5, 1), (9, 4, 5, 2))
    fitness = Fitness(variant, reward_weight=weight, two_class=two_class)
    fitness.meet(both)
    assert fitness(both)[0] == pytest.approx(2 * (weight * reward**2 - (1 - weight) * penalty**2))


def test_a_term_is_zero_while_its_largest_value_is():
    fitness, perfect = Fitness("pessimistic"), tallies((2, 2, 2, 0))
    fitness.meet(perfect)
    assert fitness(perfect).tolist() == [1]


def test_direct_is_the_mean_f_score_of_the_texts():
    texts = tallies((1, 1, 1, 0), (4, 1, 1, 0), beta=2)
    assert Fitness("direct", beta=2)(texts.mean(axis=0)) == pytest.approx((1 + 5 / 8) / 2)


def test_a_chart_puts_early_generations_on_the_latest_scale():
    population, configs = Population(Fitness("pessimistic")), [Config((), (0,)), Config((), (1,))]
    population.select(configs, tallies((1, 1, 4, 0), (2, 2, 4, 0)), most=2)
    assert population.generations()[0].best_fitness == 1
    population.select(configs, tallies((4, 4, 4, 0), (2, 2, 4, 0)), most=1)
    first, second = population.generations()
    assert (first.best_fitness, first.mean_fitness) == (1 / 4, (1 / 4 + 1 / 16) / 2)
    assert (second.best_fitness, second.mean_fitness, second.best_f1) == (1, 1, 1)
