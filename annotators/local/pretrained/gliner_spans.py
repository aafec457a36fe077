"""Runs a GLiNER model from its own folder alone, on texts of any length."""

from collections.abc import Iterator, Sequence
from itertools import accumulate
from pathlib import Path
from typing import Any

import transformers
from gliner.model import UniEncoderSpanGLiNER, UniEncoderTokenGLiNER
from safetensors.torch import load_file

from annotators.core.errors import UserError
from annotators.local.pretrained import files
from annotators.local.pretrained.network import LONGEST_WINDOW
from annotators.local.pretrained.spans import Span
from annotators.local.pretrained.windows import cuts, whole_characters

MOST_WORDS = 256
# The models are trained on no more types at once.
TYPES_AT_ONCE = 25


class SpanFinder:
    def __init__(self, folder: Path) -> None:
        try:
            self._model = _opened(folder)
        except Exception as error:  # The libraries have no common class for what they cannot read.
            cause = " ".join(str(error).split())
            raise UserError(f"The model's files could not be read: {cause:.200}") from error
        self._tokenizer = self._model.data_processor.transformer_tokenizer
        positions = getattr(self._model.config.encoder_config, "max_position_embeddings", None)
        self._pieces = min(positions or LONGEST_WINDOW, self._tokenizer.model_max_length)

    def spans(self, text: str, labels: Sequence[str], lowest: float) -> list[Span]:
        """Where spans overlap, the best one is kept. So a threshold can be applied afterwards."""
        text, firsts = whole_characters(text), range(0, len(labels), TYPES_AT_ONCE)
        groups = (list(labels[first : first + TYPES_AT_ONCE]) for first in firsts)
        found = [span for group in groups for span in self._in_windows(text, group, lowest)]
        taken, kept = bytearray(len(text)), []
        for span in sorted(found, key=lambda span: -span.score):
            if not any(taken[span.start : span.end]):
                taken[span.start : span.end] = b"\1" * (span.end - span.start)
                kept.append(span)
        return sorted(kept)

    def _in_windows(self, text: str, labels: list[str], lowest: float) -> Iterator[Span]:
        """The library would cut a long text short. A span is taken from where it is central."""
        words = list(self._model.data_processor.words_splitter(text))
        if not words:
            return
        window = self._window([word for word, _, _ in words], labels)
        for cut in cuts(len(words), window):
            shift, end = words[cut.start][1], words[min(cut.start + window, len(words)) - 1][2]
            for one in self._model.predict_entities(text[shift:end], labels, threshold=lowest):
                start, score = one["start"] + shift, round(one["score"], 5)
                if words[cut.first][1] <= start < words[cut.last - 1][2]:
                    yield Span(start, one["end"] + shift, one["label"], score)

    def _window(self, words: list[str], labels: list[str]) -> int:
        """How many words always fit into the model together with the labels."""
        room = self._pieces - sum(self._lengths(labels)) - len(labels) - 5
        sums = [0, *accumulate(self._lengths(words))]
        window = min(MOST_WORDS, self._model.config.max_len, len(words))
        while window > 1 and any(b - a > room for a, b in zip(sums, sums[window:], strict=False)):
            window = window * 3 // 4
        return int(window)

    def _lengths(self, words: list[str]) -> list[int]:
        return list(map(len, self._tokenizer(words, add_special_tokens=False)["input_ids"]))


def _opened(folder: Path) -> Any:
    """The library's own loader may download, open a pickle, or leave weights at random."""
    transformers.logging.set_verbosity_error()
    settings = files.settings_in(folder, "gliner_config.json")
    settings["model_name"] = str(folder)
    settings.pop("model_type", None)
    for part in (settings, settings["encoder_config"]):
        # These may name a kernel on the hub, which is code.
        for name in [name for name in part if "attn_implementation" in name]:
            del part[name]
    by_token = settings.get("span_mode") == "token_level"
    kind = UniEncoderTokenGLiNER if by_token else UniEncoderSpanGLiNER
    tokenizer = transformers.AutoTokenizer.from_pretrained(
        folder, local_files_only=True, trust_remote_code=False
    )
    model = kind(kind.config_class(**settings), tokenizer=tokenizer)
    lacking, _ = model.model.load_state_dict(load_file(folder / "model.safetensors"), strict=False)
    if lacking:
        raise ValueError(f"its weights lack {lacking[0]}")
    return model.eval()
