"""The real app, with a service that wants its key in the URL, and a language model.

Both repeat the key in every error.
"""

import re
from contextlib import contextmanager
from itertools import takewhile

import redis
import requests

from tests.annotators.gold import gold_lines
from tests.app import App, wait_for
from tests.services.loopback import KEY, capitalised, serve

# The part of the key that no encoding changes.
TRACE = "7f0c9a"
SET_UP = """
from django.conf import settings
from django.test import Client
admin = User.objects.create_superuser("ada")
client = Client()
client.force_login(admin)
result = {name: cookie.value for name, cookie in client.cookies.items()}, settings.REDIS_URL
"""
LAUNCH = """
from pathlib import Path
from django.conf import settings
from tuning.actions.library import save_corpus
from tuning.actions.runs import launch
from tuning.gold.read import read
from tuning.search.options import Options
file = Path(settings.PTA_HOME, "g.jsonl")
file.write_text(lines)
gold = save_corpus(admin, read([file]), name="G")
launch(admin, gold, "G", [Endpoint.objects.get(name=name)], Options(budget=60))
"""


@contextmanager
def commands_to(url):
    """Everything that is sent to Redis meanwhile."""
    client, commands = redis.from_url(url), []
    with client.monitor() as monitor:
        yield commands
        client.echo("the end")
        heard = (entry["command"] for entry in monitor.listen())
        commands += takewhile(lambda command: "the end" not in command, heard)


def crawl(browser, address):
    """Every page and download that can be reached by links."""
    pages, paths = {}, ["/"]
    while paths and len(pages) < 100:
        if (path := paths.pop(0)) not in pages:
            pages[path] = browser.get(address + path).text
            paths += re.findall(r'<a [^>]*href="(/(?!admin/annotators/new)[^"?#]*)', pages[path])
    return pages


def test_a_planted_key_is_found_nowhere(migrated, tmp_path):
    with (
        serve("wat") as linker,
        serve("chat") as model,
        App(migrated(tmp_path), "--workers=1", PTA_LOG_LEVEL="DEBUG") as app,
    ):
        cookies, redis_url = app.python(SET_UP)
        browser = requests.Session()
        browser.cookies.update(cookies)

        def post(path, **fields):
            page = browser.get(app.address + "/admin/annotators/new/wat/").text
            token = re.search(r'name="csrfmiddlewaretoken" value="(\w+)"', page)[1]
            return browser.post(app.address + path, fields | {"csrfmiddlewaretoken": token})

        def reaches(status):
            return app.python("result = Tuning.objects.last().job.status") == status

        def use(server, run, **own):
            """Gives the pages that were shown on the way."""
            form = {"title": "It", "address": server.address, "language": "en", "key": KEY}
            form |= {"concurrency": 4, "timeout": 5, "enabled": "on", **own}
            new = f"/admin/annotators/new/{server.adapter}/"
            shown = [post(new, **form | {"timeout": "?"}).text]
            test = post(new, **form).url.removeprefix(app.address) + "test/"
            server.intercept = lambda asked: (401, f"{asked.key} has expired")
            app.python(LAUNCH, lines=gold_lines(), name=server.adapter)
            wait_for(lambda: reaches("paused"))
            shown += [post(test).text, browser.get(f"{app.address}/runs/{run}/").text]
            assert all("[key] has expired" in page for page in shown[1:])

            server.intercept = lambda asked: "7 and" in asked.text and (400, f"Not for {asked.key}")
            assert "It works" in post(test).text
            wait_for(lambda: reaches("finished"))
            return shown

        with commands_to(redis_url) as commands:
            shown = use(linker, 1)
            # This model also names the key as an entity.
            model.find = lambda text, fields: [*capitalised(text, fields), (0, 2, KEY, 1)]
            shown += use(model, 2, models="m", longest_answer=500, longest_text=900)
            pages = crawl(browser, app.address)

        assert any("ANNOTATOR_KEY" in page for page in pages.values())
        assert any("tuning.jobs" in command or "rq:job" in command for command in commands)
        # The database and the log are among these.
        files = [file.read_bytes() for file in tmp_path.rglob("*") if file.is_file()]
        assert any(b"Not for [key]" in content for content in files)
        assert not [content for content in files if TRACE.encode() in content]
        assert not [text for text in (*shown, *pages.values(), *commands) if TRACE in text]
