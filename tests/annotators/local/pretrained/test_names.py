import pytest

from annotators.core.pinned import ModelName


@pytest.mark.parametrize(
    ("typed", "revision"),
    [
        (' "acme/ner" ', ""),
        ("https://huggingface.co/acme/ner/", ""),
        ("huggingface.co/acme/ner?text=Ada@home", ""),
        ("https://hf.co/acme/ner#usage", ""),
        ("https://huggingface.co/acme/ner/tree/main", ""),
        ("https://huggingface.co/acme/ner/blob/main/config.json", ""),
        ("https://huggingface.co/acme/ner/tree/mainline", "mainline"),
        ("https://huggingface.co/acme/ner/commit/1a2b", "1a2b"),
        ("https://huggingface.co/acme/ner@1a2b", "1a2b"),
    ],
)
def test_a_model_is_named_by_any_of_its_pages(typed, revision):
    assert ModelName.of("hf", typed) == ("hf", "acme/ner", revision)
