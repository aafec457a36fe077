"""A capped run plans as if every call were the most expensive. The test gets what that leaves."""

from collections import deque

from annotators.core.annotation import Call, Receipted
from annotators.core.spending import Amount, Cap
from annotators.services.chat.kind import service_of
from annotators.services.chat.language_model import LanguageModel
from tuning.search.held_out import held_out_pairs, requests_tested, tested_folds
from tuning.search.pool import Pair
from tuning.search.probing import Probed
from tuning.search.split import MOST_HELD_OUT
from tuning.search.tune import Tuner


class Leftover:
    """Counts from the stored replies, so that a resumed run has as much left as any other."""

    def __init__(
        self, tuner: Tuner, model: LanguageModel, probed: Probed, share: Cap, budget: int
    ) -> None:
        """`share` is the part of the cap to plan with, and `budget` the most calls."""
        self._tuner, self._model, self._probed = tuner, model, probed
        self._share, self._budget = share, budget
        self._amounts: dict[Pair, Amount] = {}

    def calls(self) -> int:
        """How many more calls at the most expensive settings are sure to fit."""
        probed = self._probed
        paid_for = self._share.times(probed.each, self._spent() + probed.most)
        return int(min(paid_for, self._budget - self._tuner.pool.calls)) - probed.calls

    def test_on_more_texts(self, kept_calls: int) -> None:
        """Call after the search. Each round's real cost shows what is left for the next."""
        tuner, plan, choices = self._tuner, self._tuner.plan, self._tuner.saved.choices
        folds, split = tested_folds(plan, choices), plan.split
        pairs = held_out_pairs(plan, choices)
        requests = [requests_tested(plan, choice) for choice, _ in folds]
        plan.held_out = [list(texts) for _, texts in folds]
        plan.held_out_calls = MOST_HELD_OUT * max(map(len, requests))
        tested = {place for texts in plan.held_out for place in texts}
        others = [p for p in split.in_turns().tolist() if split.fold_of[p] >= 0 and p not in tested]
        waiting = deque(others[: MOST_HELD_OUT - len(tested)])
        while pairs:
            tuner.buy(pairs, "Scoring the test texts")
            pairs, calls = [], self.calls() - kept_calls
            while waiting:
                fold = split.fold_of[waiting[0]]
                missing = tuner.pool.missing((one, waiting[0]) for one in requests[fold])
                if missing and len(pairs) + len(missing) > calls:
                    break
                pairs += missing
                plan.held_out[fold].append(waiting.popleft())

    def _spent(self) -> Amount:
        pool, service = self._tuner.pool, service_of(self._model.endpoint)
        ledger, documents = pool.ledger(), pool.problem.documents
        self._amounts |= dict.fromkeys(ledger.failed, self._probed.most)
        new = [(r, p) for r, places in ledger.sent for p in places if (r, p) not in self._amounts]
        calls = [Call(pool.space.request_settings(r), documents[p].text) for r, p in new]
        for pair, call, answer in zip(new, calls, self._model.answer(calls), strict=True):
            self._amounts[pair] = (
                service.model(call.request).amount(answer.receipt.read, answer.receipt.written)
                if isinstance(answer, Receipted)
                else Amount()
            )
        return sum(self._amounts.values(), Amount())
