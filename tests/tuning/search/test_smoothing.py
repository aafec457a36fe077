"""How evidence is shared between neighbouring settings."""

import numpy as np

from annotators.core.parameters import RANK, Parameter, Rule
from tuning.scoring.counts import ANNOTATIONS, GOLD, MATCHED
from tuning.search.fitness import TALLIES
from tuning.search.lattice import Lattice
from tuning.search.model import Model
from tuning.search.space import Space


def test_a_score_that_rests_on_more_matches_is_smoothed_less():
    space = Space([Parameter("top_n", "", tuple(range(1, 21)), 10, Rule(RANK, "<="))])
    lattice = Lattice(space, space.default.filters, [0])

    def own_weight(matched):
        tallies = np.zeros((1, 20, TALLIES))
        tallies[..., ANNOTATIONS], tallies[..., GOLD] = np.arange(1, 21), 10
        tallies[..., MATCHED] = matched
        return lattice.kernels(tallies, 100)[0][0, 9, 9]

    assert own_weight(8) > 1.3 * own_weight(1)
    assert own_weight(0) == own_weight(0.3)


def test_a_value_that_did_badly_is_expected_to_do_badly_with_other_settings():
    # Two parameters with two values each, and single texts' scores that say little of each other.
    alike = np.array([[1, 0.3], [0.3, 1]])
    model = Model(0.02 * np.kron(alike, alike), [(0, 0), (0, 1)], [1000, 1000])
    means = model.weights @ [0.5, 0.1]
    assert means[2] - means[3] > 0.6 * (means[0] - means[1])
