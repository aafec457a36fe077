"""Real transformers models, small enough to make in a moment, whose labels are set by hand."""

from importlib.util import find_spec

import pytest

needs_extra = pytest.mark.skipif(
    not (find_spec("torch") and find_spec("transformers")),
    reason="needs the extra `models`: ./run add-models",
)

BIO = ("O", "B-PER", "I-PER", "B-LOC", "I-LOC")
# Each piece's label, and how sure the model is of it. Those that follow a word's first have a +.
PIECES = {
    "Ada": ("B-PER", 3),
    "Love": ("I-PER", 3),
    "+lace": ("O", 0.6),
    "Oslo": ("B-LOC", 3),
    "Paris": ("B-LOC", 3),
    "Monday": ("B-LOC", 0.3),
    **dict.fromkeys(["met", "in", "on", "left", "day"], ("O", 3)),
}
MARKS = ["[PAD]", "[UNK]", "[CLS]", "[SEP]"]
POSITIONS = 24


def token_classifier(folder, tokenizer="wordpiece", pieces=PIECES, labels=BIO, seed=0):
    """A piece's label hardly depends on its neighbours, but its exact scores do."""
    import torch
    from transformers import BertConfig, BertForTokenClassification, PreTrainedTokenizerFast

    backend, spelled = _tokenizer(tokenizer, pieces)
    config = BertConfig(
        vocab_size=backend.get_vocab_size(),
        hidden_size=32,
        intermediate_size=32,
        num_hidden_layers=1,
        num_attention_heads=2,
        max_position_embeddings=POSITIONS,
        id2label=dict(enumerate(labels)),
    )
    torch.manual_seed(seed)
    model = BertForTokenClassification(config)
    with torch.no_grad():
        words = model.bert.embeddings.word_embeddings.weight
        words[:, 0], words[:, -1] = 3, 1
        for piece, (label, sureness) in pieces.items():
            row = words[backend.token_to_id(spelled[piece])]
            row[0], row[labels.index(label)] = 0, sureness
        model.classifier.weight.copy_(1.5 * torch.eye(len(labels), 32))
    model.save_pretrained(folder)
    marks = dict(zip(["pad_token", "unk_token", "cls_token", "sep_token"], MARKS, strict=True))
    PreTrainedTokenizerFast(tokenizer_object=backend, **marks).save_pretrained(folder)
    return folder


def _tokenizer(kind, pieces):
    from tokenizers import Tokenizer, models, pre_tokenizers, processors

    first, later = {"wordpiece": ("", "##"), "bpe": ("Ġ", ""), "sentencepiece": ("▁", "")}[kind]
    spelled = {one: later + one[1:] if one[0] == "+" else first + one for one in pieces}
    known = [*MARKS, *spelled.values()]
    if kind == "wordpiece":
        made = Tokenizer(models.WordPiece(_numbered(known), unk_token="[UNK]"))
        made.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
    elif kind == "bpe":
        merges = [(one[:n], one[n]) for one in spelled.values() for n in range(1, len(one))]
        known += [*sorted(pre_tokenizers.ByteLevel.alphabet()), *(a + b for a, b in merges)]
        made = Tokenizer(models.BPE(_numbered(known), list(dict.fromkeys(merges))))
        made.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=True)
    else:
        made = Tokenizer(models.Unigram([(one, -1.0) for one in [*known, "▁"]], unk_id=1))
        made.pre_tokenizer = pre_tokenizers.Metaspace()
    made.post_processor = processors.TemplateProcessing(
        "[CLS] $A [SEP]", special_tokens=[("[CLS]", 2), ("[SEP]", 3)]
    )
    return made, spelled


def _numbered(pieces):
    return {piece: number for number, piece in enumerate(dict.fromkeys(pieces))}


def meetings(count=60):
    """Texts with a person and a place, and a weekday that the model takes for a place."""
    from tuning.gold.document import Document, Label

    documents = []
    for number in range(count):
        person, town = ("Ada", "Ada Lovelace")[number % 2], ("Oslo", "Paris")[number % 3 > 0]
        text = f"{number * 7919:x} day {person} left {town} on Monday {number**3:x}"
        labels = [
            Label(text.index(words), text.index(words) + len(words), words, type=kind)
            for words, kind in ((person, "person"), (town, "location"))
        ]
        documents.append(Document(text, tuple(labels)))
    return documents
