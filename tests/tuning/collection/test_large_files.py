import tracemalloc

import pytest

from annotators.core import spool
from tuning.collection.read import read
from tuning.collection.texts import Choices
from tuning.gold import files, limits, unpacking


@pytest.mark.parametrize("suffix", ["csv", "jsonl", "txt"])
def test_the_texts_are_never_all_in_memory(tmp_path, monkeypatch, suffix):
    monkeypatch.setattr(unpacking, "IN_MEMORY", 0)
    monkeypatch.setattr(files, "ENCODING_BYTES", 1_000)
    monkeypatch.setattr(spool, "MOST_IN_MEMORY", 10)
    monkeypatch.setattr(limits, "MB", 50_000)
    texts = [f"Text {number} {'goes on and on ' * 1_000}." for number in range(600)]
    content = {
        "csv": lambda: "\n".join(["text", *texts]).encode(),
        "jsonl": lambda: "\n".join(f'{{"text": "{text}"}}' for text in texts).encode(),
        "txt": lambda: "\n".join(texts).encode(),
    }[suffix]()
    (path := tmp_path / f"a.{suffix}").write_bytes(content)
    collection = read([path], Choices())

    tracemalloc.start()
    same = all(one.text == text for one, text in zip(collection, texts, strict=True))
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()

    assert same
    assert peak < sum(map(len, texts)) / 3
