import json
import re

from tests.services.dialects.dialect import Dialect


def completion(content, finish_reason="stop", usage=(100, 20), **message):
    choice = {"message": {"content": content, **message}, "finish_reason": finish_reason}
    counts = usage and dict(zip(("prompt_tokens", "completion_tokens"), usage, strict=True))
    return {"choices": [choice], "usage": counts}


class Chat(Dialect):
    """Gives the fields that the prompt asks for. A type is taken from the title."""

    spent_quota = 429, {"error": {"message": "See your plan", "code": "insufficient_quota"}}

    def text(self, seen):
        return seen.fields["messages"][-1]["content"]

    def key(self, seen):
        return seen.headers.get("Authorization", "").removeprefix("Bearer ")

    def reply(self, found, asked):
        messages = asked.fields["messages"]
        [fields] = json.loads(re.search("in this form: (.*)", messages[0]["content"])[1])[
            "annotations"
        ]
        items = [
            {name: f.words if name in ("mention", "keyword") else f.title for name in fields}
            for f in found
        ]
        content = json.dumps({"annotations": items})
        read = sum(len(one["content"]) for one in messages) // 4
        return completion(content, usage=(read, len(content) // 4))
