"""Reads from a sentence-transformers model's files how it turns token vectors into one vector."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from msgspec import DecodeError, Struct, json

from annotators.core.errors import UserError
from annotators.local.pretrained import files

# Each takes a NumPy array of (tokens, outputs).
POOLS: dict[str, Callable[[Any], Any]] = {
    "cls": lambda tokens: tokens[0],
    "max": lambda tokens: tokens.max(axis=0),
    "mean": lambda tokens: tokens.mean(axis=0),
    "mean_sqrt_len_tokens": lambda tokens: tokens.sum(axis=0) / len(tokens) ** 0.5,
    "weightedmean": lambda tokens: (
        sum(n * token for n, token in enumerate(tokens, 1)) / sum(range(len(tokens) + 1))
    ),
    "lasttoken": lambda tokens: tokens[-1],
}


class Layer(NamedTuple):
    """What follows the pooling: "Normalize", or a dense layer with "Tanh" or "Identity"."""

    kind: str
    weights: Path


class Recipe(NamedTuple):
    # Their vectors are joined.
    pools: list[str]
    layers: list[Layer]
    # With the tokenizer's marks. The model was trained on no longer texts.
    most_tokens: int | None
    lower_case: bool


class _Module(Struct):
    path: str
    type: str


def recipe_in(folder: Path) -> Recipe:
    """A plain encoder has no such files, and gets the mean, as in that library."""
    pools, layers = [], []
    for module in _modules(folder):
        kind, place = module.type.rpartition(".")[2], folder / Path(module.path).name
        config = files.settings_in(place, "config.json")
        if not module.type.startswith("sentence_transformers."):
            raise _unknown(module.type)
        if kind == "Pooling":
            pools = _pools(config)
        elif kind in ("Dense", "Normalize"):
            layers.append(Layer(_activation(config) or kind, place / "model.safetensors"))
        elif kind != "Transformer" or module.path:
            raise _unknown(kind)
    config = files.settings_in(folder, "sentence_bert_config.json")
    most = config.get("max_seq_length")
    return Recipe(pools or ["mean"], layers, most, bool(config.get("do_lower_case")))


def _modules(folder: Path) -> list[_Module]:
    listing = folder / "modules.json"
    try:
        return json.decode(listing.read_bytes(), type=list[_Module]) if listing.is_file() else []
    except DecodeError:
        raise UserError("The model's file modules.json is damaged.") from None


def _pools(config: dict[str, Any]) -> list[str]:
    """Older models have a flag for each, such as pooling_mode_cls_token."""
    flagged = [
        name
        for name in POOLS
        if any(config.get(f"pooling_mode_{name}{end}") for end in ("", "_token", "_tokens"))
    ]
    named = config.get("pooling_mode") or flagged
    pools = [named] if isinstance(named, str) else list(named)
    if strange := [name for name in pools if name not in POOLS]:
        raise _unknown(strange[0])
    return pools


def _activation(config: dict[str, Any]) -> str:
    name = str(config.get("activation_function", "")).rpartition(".")[2]
    if name not in ("", "Tanh", "Identity"):
        raise _unknown(name)
    return name


def _unknown(step: str) -> UserError:
    return UserError(
        f"This model makes its embeddings with a step that PTA does not have ({step:.80}). "
        "Choose another, such as sentence-transformers/all-MiniLM-L6-v2."
    )
