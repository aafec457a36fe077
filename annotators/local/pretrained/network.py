"""A transformers model with its tokenizer, run quickly and on texts of any length."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
import transformers

from annotators.core.errors import DeadEnd, UserError
from annotators.local.pretrained import files, int8
from annotators.local.pretrained.spans import Floats
from annotators.local.pretrained.windows import cuts, whole_characters

# Longer windows cost more for each token, even where a model takes them.
LONGEST_WINDOW = 512
TOKENS_A_BATCH = 512
# Integers are used only if they change the output for the probe by less than this share.
MOST_ERROR = 0.1
PROBE = (
    "Marie Curie left Warsaw in 1891, and the University of Paris later made her a professor. "
    "lol did u see @anna's new phone?! Shares of Acme Inc. fell 3.5% on Tuesday (see page 12). "
    "We propose a method for indexing documents, and measure its effect on protein databases."
)


class Tokens(NamedTuple):
    """A whole text's tokens, without special ones such as [CLS]."""

    spans: list[tuple[int, int]]
    # (tokens, outputs)
    outputs: Floats


class Network:
    def __init__(
        self, folder: Path, auto_class: str = "AutoModel", most_tokens: int = LONGEST_WINDOW
    ) -> None:
        """`auto_class` names a class of transformers. Its first output is what this gives."""
        tokenizer, self._model = _opened(folder, auto_class)
        self._tokenizer = tokenizer.backend_tokenizer
        self._tokenizer.no_truncation()
        self._tokenizer.no_padding()
        # So that "[SEP]" in a text is only text.
        self._tokenizer.encode_special_tokens = True
        marked = self._tokenizer.encode("a")
        own = [place for place, sequence in enumerate(marked.sequence_ids) if sequence is not None]
        self._before, self._after = marked.ids[: own[0]], marked.ids[own[-1] + 1 :]
        positions = getattr(self._model.config, "max_position_embeddings", LONGEST_WINDOW)
        # RoBERTa and similar models keep their first positions for padding.
        table = getattr(self._model.base_model, "embeddings", None)
        padding = getattr(getattr(table, "position_embeddings", None), "padding_idx", None)
        positions -= 0 if padding is None else padding + 1
        longest = min(positions, tokenizer.model_max_length, most_tokens)
        # The most of a text's tokens that the model sees at once.
        self.window: int = longest - len(self._before) - len(self._after)
        self.in_integers = int8.AVAILABLE and self._turn_to_integers()

    def encode(self, texts: Sequence[str]) -> list[Any]:
        """Each text's `ids` and `offsets`, however long it is."""
        whole = [whole_characters(text) for text in texts]
        return [self._tokenizer.encode(text, add_special_tokens=False) for text in whole]

    def run(self, windows: Sequence[Sequence[int]]) -> Iterator[tuple[int, Floats]]:
        """Each window's place, and its (tokens, outputs) with the marks around it, in any order.

        Only windows of one length share a batch, and only in integers: padding and the order of
        floating-point sums would make a window's outputs depend on the others.
        """
        by_length = defaultdict(list)
        for place, window in enumerate(windows):
            by_length[len(window)].append(place)
        for length, places in by_length.items():
            size = max(1, TOKENS_A_BATCH // (length + 2)) if self.in_integers else 1
            for first in range(0, len(places), size):
                batch = places[first : first + size]
                yield from zip(batch, self._outputs([windows[at] for at in batch]), strict=True)

    def tokens(self, texts: Sequence[str]) -> list[Tokens]:
        """A long text goes in overlapping windows. A token is taken from where it is central."""
        encodings = self.encode(texts)
        all_ids = [encoding.ids for encoding in encodings]
        all_cuts = [
            (n, cut) for n, ids in enumerate(all_ids) for cut in cuts(len(ids), self.window)
        ]
        windows = [all_ids[n][cut.start : cut.start + self.window] for n, cut in all_cuts]
        parts: list[dict[int, Floats]] = [{} for _ in texts]
        for place, outputs in self.run(windows):
            n, cut = all_cuts[place]
            shift = len(self._before) - cut.start
            parts[n][place] = outputs[cut.first + shift : cut.last + shift]
        nothing = np.empty((0, 0), np.float32)
        return [
            Tokens(one.offsets, np.concatenate([own[at] for at in sorted(own)] or [nothing]))
            for one, own in zip(encodings, parts, strict=True)
        ]

    def _outputs(self, windows: Sequence[Sequence[int]]) -> Floats:
        ids = torch.tensor([[*self._before, *window, *self._after] for window in windows])
        with torch.inference_mode():
            outputs: Floats = self._model(input_ids=ids)[0].numpy()
        return outputs

    def _turn_to_integers(self) -> bool:
        """Switches to 8-bit integers if the outputs stay nearly the same. Says whether it did."""
        probe = [self.encode([PROBE])[0].ids[: self.window]]
        layers = {n: m for n, m in self._model.named_modules() if type(m) is torch.nn.Linear}
        usual = {}

        def note(layer: Any, inputs: Any) -> None:
            usual[layer] = inputs[0].abs().flatten(0, -2).amax(0)

        hooks = [layer.register_forward_pre_hook(note) for layer in layers.values()]
        exact = self._outputs(probe)
        for hook in hooks:
            hook.remove()
        for name, layer in layers.items():
            if layer in usual:
                self._model.set_submodule(name, int8.Int8Linear(layer, usual[layer]))
        try:
            error = float(np.linalg.norm(self._outputs(probe) - exact) / np.linalg.norm(exact))
        except AttributeError:  # A few kinds of model read their layers' weights themselves.
            error = np.inf
        if usual and error < MOST_ERROR:
            return True
        for name, layer in layers.items():
            self._model.set_submodule(name, layer)
        return False


def _opened(folder: Path, auto_class: str) -> tuple[Any, Any]:
    config = files.settings_in(folder, "config.json")
    if "auto_map" in config and config.get("model_type") not in transformers.CONFIG_MAPPING:
        raise DeadEnd("This model needs code of its own, which PTA never runs. Choose another.")
    # transformers opens whatever these name, even a pickle.
    index = files.settings_in(folder, "model.safetensors.index.json")
    named = [config.get("transformers_weights"), *index.get("weight_map", {}).values()]
    for name in filter(None, named):
        files.check_weights("this model", [str(name).removesuffix(".index.json")])
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    safely = {"local_files_only": True, "trust_remote_code": False}
    try:
        tokenizer = transformers.AutoTokenizer.from_pretrained(folder, **safely)
        model, loading = getattr(transformers, auto_class).from_pretrained(
            folder,
            use_safetensors=True,
            dtype=torch.float32,
            # A config may name a kernel on the hub here, which is code.
            attn_implementation=None,
            output_loading_info=True,
            **safely,
        )
    except Exception as error:  # The library has no common class for a model that it cannot read.
        cause = str(error).strip().partition("\n")[0]
        raise UserError(f"The model's files could not be read: {cause}") from error
    if not tokenizer.is_fast or len(tokenizer) <= len(tokenizer.all_special_ids):
        raise UserError("The model has no tokenizer that PTA can use. It needs a tokenizer.json.")
    if lacking := sorted(key for key in loading["missing_keys"] if "pooler" not in key):
        raise UserError(
            f"The model has not been trained for this task: its weights lack {lacking[0]}."
        )
    return tokenizer, model.eval()
