"""Sentence embeddings of texts of any length."""

from collections import OrderedDict
from collections.abc import Callable, Iterable, Sequence
from math import ceil
from pathlib import Path
from threading import Lock

import numpy as np
from safetensors.numpy import load_file

from annotators.core.errors import UserError
from annotators.local.pretrained.network import Network
from annotators.local.pretrained.pooling import POOLS, Layer, recipe_in
from annotators.local.pretrained.spans import Floats

PHRASES_REMEMBERED = 30_000


class Embedder:
    """Its vectors have the length 1, and do not depend on what else is embedded."""

    def __init__(self, folder: Path) -> None:
        self._recipe = recipe = recipe_in(folder)
        self._layers = [_opened(layer) for layer in recipe.layers]
        self._network = Network(folder)
        self._window = min(self._network.window, (recipe.most_tokens or 1 << 20) - 2)
        self._remembered: OrderedDict[str, Floats] = OrderedDict()
        self._lock = Lock()

    def texts(self, texts: Sequence[str]) -> list[Floats]:
        """A long text is the mean of its parts, which are equally long."""
        texts = [text.lower() for text in texts] if self._recipe.lower_case else texts
        windows, owners = [], []
        for number, encoding in enumerate(self._network.encode(texts)):
            ids = encoding.ids
            parts = max(1, ceil(len(ids) / self._window))
            windows += [
                ids[n * len(ids) // parts : (n + 1) * len(ids) // parts] for n in range(parts)
            ]
            owners += [number] * parts
        pooled = {place: self._pooled(tokens) for place, tokens in self._network.run(windows)}
        sums: dict[int, Floats] = {}
        for place, number in enumerate(owners):
            sums[number] = sums.get(number, 0) + pooled[place]
        return list(map(_unit, sums.values()))

    def phrases(self, phrases: Iterable[str]) -> dict[str, Floats]:
        """Texts on one subject share many phrases, so the latest are remembered."""
        with self._lock:
            wanted, known = dict.fromkeys(phrases), self._remembered
            new = [phrase for phrase in wanted if phrase not in known]
            known.update(zip(new, self.texts(new), strict=True))
            found = {phrase: known[phrase] for phrase in wanted}
            for phrase in wanted:
                known.move_to_end(phrase)
            while len(known) > PHRASES_REMEMBERED:
                known.popitem(last=False)
            return found

    def _pooled(self, tokens: Floats) -> Floats:
        vector = np.concatenate([POOLS[name](tokens) for name in self._recipe.pools])
        for layer in self._layers:
            vector = layer(vector)
        return vector


def _unit(vector: Floats) -> Floats:
    return vector / np.float32(max(float(vector @ vector) ** 0.5, 1e-12))


def _opened(layer: Layer) -> Callable[[Floats], Floats]:
    if layer.kind == "Normalize":
        return _unit
    if not layer.weights.is_file():
        raise UserError(
            f"The model's layer {layer.weights.parent.name} has no .safetensors file. PTA refuses "
            "weights in a pickle, which can run code when it is opened. Choose another model."
        )
    stored = load_file(layer.weights)
    weight, bias = stored["linear.weight"].astype(np.float32), stored.get("linear.bias", 0)
    if layer.kind == "Tanh":
        return lambda vector: np.tanh(weight @ vector + bias)
    return lambda vector: weight @ vector + bias
