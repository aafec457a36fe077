"""A real server answers a whole run: python -m benchmarks.language_model LLAMA_SERVER GOLD

LLAMA_SERVER is llama.cpp's program of that name. This proves the protocol, and not the quality.
"""

import json
import socket
import subprocess
import sys
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import requests
from huggingface_hub import snapshot_download

from benchmarks.gguf_file import convert
from tests.app import App, wait_for

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
TEXTS, BUDGET, TOKENS = 30, 100, 100_000
LAUNCH = """
from pathlib import Path
from msgspec.structs import replace
from annotators.core.spending import Cap
from tuning.actions.library import save_corpus
from tuning.actions.runs import launch
from tuning.gold.read import read
from tuning.search.options import Options
admin, reading = User.objects.create_superuser("ada"), read([Path(file)])
labelled = [one for one in reading.documents if one.labels][:texts]
gold = save_corpus(admin, replace(reading, documents=labelled), name="G")
model = Endpoint.objects.get(name="smol")
run = launch(admin, gold, "G", [model], Options(budget=budget, goal=None), cap=Cap(tokens=tokens))
"""
REPORT = """
from tuning.reports import prices, wording
tuning = Tuning.objects.get()
found = tuning.result
result = {"status": tuning.job.status, "message": tuning.job.message} | ({} if not found else {
    "verdict": wording.verdict(tuning.title, found),
    "settings": found.recommended.parameters,
    "test texts": found.held_out_texts,
    "left out": list(found.left_out.values()),
    "notes": found.notes + prices.price_sentences(found),
})
result |= {"calls": Usage.objects.get().calls, "tokens": run.cap.tokens}
"""


@contextmanager
def serving(program, model):
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    options = f"--host 127.0.0.1 --port {port} --ctx-size 4096 --parallel 1 --threads 1".split()
    log, address = model.with_suffix(".log"), f"http://127.0.0.1:{port}"
    with log.open("w") as output:
        server = subprocess.Popen([program, "-m", model, *options], stdout=output, stderr=output)

    def ready():
        assert server.poll() is None, log.read_text()
        with suppress(requests.ConnectionError):
            return requests.get(f"{address}/health", timeout=5).ok

    try:
        wait_for(ready)
        yield f"{address}/v1"
    finally:
        server.terminate()
        server.wait()


def main(program, gold):
    folder = snapshot_download(MODEL, allow_patterns=["*.json", "model.safetensors"])
    with TemporaryDirectory() as home:
        convert(Path(folder), file := Path(home, "model.gguf"))
        with serving(program, file) as address, App(Path(home, "pta"), "--workers=1") as app:
            options = "--adapter chat --model smol --longest-answer 150 --concurrency 1 --enable"
            added = app.pta("endpoint", "smol", "--address", address, *options.split())
            assert not added.returncode, added.stderr
            file_name = str(Path(gold).resolve())
            app.python(LAUNCH, file=file_name, texts=TEXTS, budget=BUDGET, tokens=TOKENS)
            while app.python("import time; time.sleep(2); result = Job.objects.get().active"):
                pass
            print(json.dumps(app.python(REPORT), indent=2, ensure_ascii=False))


if __name__ == "__main__":
    main(*sys.argv[1:])
