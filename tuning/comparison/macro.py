"""Means over texts, compared by Tukey's HSD after the ANOVA `score ~ annotator + text`."""

from typing import NamedTuple

import numpy as np
from scipy.special import chdtri, stdtrit

from tuning.comparison.significance import (
    ALPHA,
    Estimates,
    Floats,
    Integers,
    by_group,
    effective_groups,
    pair_variances,
    smallest_p,
    widened,
)
from tuning.comparison.studentized import range_p


class Anova(NamedTuple):
    effects: Floats
    # Times the residual mean square, this is the covariance of the effects.
    inverse: Floats
    residuals: Floats
    freedom: int


@np.errstate(divide="ignore", invalid="ignore")
def compare_means(scores: Floats, groups: Integers, inflation: Floats | float = 1) -> Estimates:
    """`scores` has a row an annotator and a column a text. NaN leaves that one score out.

    `inflation` multiplies the variance of each pair's difference.
    """
    present = ~np.isnan(scores)
    means = np.nansum(scores, axis=1) / present.sum(axis=1)
    sizes = by_group(present, groups)
    deviations = by_group(np.nan_to_num(scores - means[:, None]), groups)
    totals = sizes.sum(axis=1, keepdims=True)
    errors = np.sqrt((deviations**2 / (totals * (totals - sizes))).sum(axis=1))
    independent = effective_groups(sizes)
    margins = stdtrit(independent - 1, 1 - ALPHA / 2) * errors
    low, high = widened(means, means - margins, means + margins, independent)
    return Estimates(means, low, high, _tukey(scores, means, groups, inflation))


def anova(scores: Floats) -> Anova:
    """Least squares. Taking out each text's mean leaves a system no larger than the annotators."""
    present = ~np.isnan(scores)
    shares = present / present.sum(axis=0)
    centred = np.nan_to_num(scores - np.nanmean(scores, axis=0))
    information = np.diag(present.sum(axis=1)) - shares @ present.T
    inverse = np.linalg.pinv(information, rcond=1e-10, hermitian=True)
    effects = inverse @ centred.sum(axis=1)
    residuals = centred - present * (effects[:, None] - effects @ shares)
    fitted = scores.shape[1] + round(np.trace(inverse @ information))
    return Anova(effects, inverse, residuals, int(present.sum() - fitted))


def _tukey(scores: Floats, means: Floats, groups: Integers, inflation: Floats | float) -> Floats:
    compared = (~np.isnan(scores)).sum(axis=0) > 1
    scores, groups = scores[:, compared], groups[compared]
    if len(np.unique(groups)) < 2 or not (fit := anova(scores)).freedom:
        return np.ones((len(scores), len(scores)))
    variances, freedom = _variances(fit, groups)
    differences = fit.effects[:, None] - fit.effects
    q = np.nan_to_num(np.abs(differences) / np.sqrt(inflation * variances / 2), posinf=1e9)
    p = range_p(q, int((~np.isnan(means)).sum()), freedom)
    # With scores left out, the model can favour the lower mean: that is no clear difference.
    p[~(differences * (means[:, None] - means) > 1e-18)] = 1
    differing = [(by_group(np.abs(scores - row) > 0, groups) > 0).sum(axis=1) for row in scores]
    return np.maximum(p, smallest_p(np.array(differing)))


def _variances(fit: Anova, groups: Integers) -> tuple[Floats, Floats]:
    """Of each pair's difference, with their degrees of freedom."""
    texts = len(groups)
    sizes = by_group(np.ones((1, texts)), groups)[0]
    independent = max(float(effective_groups(sizes)) - 1, 1)
    # Related texts have correlated errors. If no texts are related, no sum of squares changes.
    sums = by_group(fit.residuals, groups) / np.sqrt(1 - sizes / texts)
    mean_square = (sums**2).sum() * (1 - 1 / texts) / fit.freedom
    pooled = mean_square * pair_variances(fit.inverse)
    own = pair_variances(fit.inverse @ sums @ sums.T @ fit.inverse)
    # Near copies, such as one annotator at two settings, shrink the pooled error, which would
    # make the others seem different. A pair that clearly varies more is judged by its own.
    uneven = own > pooled * chdtri(independent, ALPHA) / independent
    freedom = max(fit.freedom * independent / (texts - 1), 1)
    return np.where(uneven, own, pooled), np.where(uneven, independent, freedom)
