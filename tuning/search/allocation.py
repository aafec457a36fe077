"""Chooses the next calls: the requests that best separate the likely winners."""

from collections.abc import Sequence

import numpy as np

from tuning.search.model import Model
from tuning.search.space import Floats

DRAWS = 400


class Allocation:
    def __init__(self, model: Model, scores: Floats, random: np.random.Generator) -> None:
        """`scores` has each request's estimate at its best filters."""
        self._noise = model.noise
        # Only differences matter, and the shared level would drown them in rounding errors.
        centre = np.eye(len(scores)) - 1 / len(scores)
        spread = centre @ model.covariance @ centre
        variances, axes = np.linalg.eigh(spread)
        root = axes * np.sqrt(variances.clip(0)) @ axes.T
        draws = scores + random.standard_normal((DRAWS, len(scores))) @ root
        self.leader = int(scores.argmax())
        # What choosing the leader now is expected to lose.
        self.regret = float((draws.max(axis=1) - draws[:, self.leader]).mean())
        self.chances = np.bincount(draws.argmax(axis=1), minlength=len(scores)) / DRAWS
        self._covariance = model.covariance.copy()

    def partners(self, present: Sequence[int], count: int, texts: int, chance: float) -> list[int]:
        """Up to `count` requests to add to a block, each with at least this chance to be best."""
        open_ = self.chances >= chance
        open_[list(present)] = False
        if count <= 0 or not open_.any():
            return []
        # A reply tells only what the block's other replies do not: row r of `news` weighs the
        # requests' means in that remainder, and `residual` is the covariance of the remainders.
        news, residual = np.eye(len(self._noise)), self._noise / texts
        for request in present:
            news, residual = _given(request, news, residual)
        added: list[int] = []
        while len(added) < count and open_.any():
            shifts = news @ self._covariance
            variances = (shifts * news).sum(axis=1) + residual.diagonal() + 1e-15
            contrasts = shifts - (shifts @ self.chances)[:, None]
            gains = contrasts**2 @ self.chances / variances
            request = int(np.where(open_, gains.round(14), -1).argmax())
            self._covariance -= np.outer(shifts[request], shifts[request]) / variances[request]
            news, residual = _given(request, news, residual)
            open_[request] = False
            added.append(request)
        return added


def _given(request: int, news: Floats, residual: Floats) -> tuple[Floats, Floats]:
    share = residual[:, request] / residual[request, request]
    return news - np.outer(share, news[request]), residual - np.outer(share, residual[request])
