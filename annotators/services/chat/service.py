"""The adapter: one call to a language model, and what that call is billed."""

import re
from collections.abc import Mapping
from typing import Any
from urllib.parse import urlsplit

from msgspec import json

from annotators.core.annotation import (
    Answer,
    Call,
    Receipt,
    Receipted,
    Rejection,
    Reply,
    text_digest,
)
from annotators.core.faults import Fault
from annotators.core.parameters import Parameter, Settings
from annotators.core.spending import Amount
from annotators.network.http import Request, Response
from annotators.services.chat.brief import Brief
from annotators.services.chat.kind import NAME
from annotators.services.chat.offer import Model, offer_of
from annotators.services.chat.prompt import LIST, Prompt
from annotators.services.chat.reading import annotations_in
from annotators.services.quotas import limit_fault
from annotators.services.service import Limit, Service
from annotators.services.shape import pick

PATH = "/chat/completions"
# Without a gold standard, it looks for names.
USUAL_PROMPT = Brief("spans").prompt()
# No token is shorter than a byte. A server may put this many more round the request.
TOKENS_ADDED = 500
# What some servers refuse, by the words of their refusal. The request is then sent without it.
REFUSED = {
    "max_tokens": re.compile("max_completion_tokens"),
    "temperature": re.compile("temperature"),
    "schema": re.compile("response_format|json.schema|structured.output|grammar"),
    "system": re.compile(r"system.{0,20}(role|instruction|message)|role.{0,60}system|developer"),
}
TOO_LONG = re.compile(r"context.(length|size|window)|too (long|large)|maximum.{0,20}tokens")
ENDINGS = {
    "length": "was cut off, at the longest answer that the admin allows or the model can give",
    "content_filter": "was withheld by the service",
    "error": "broke off with an error",
    "abort": "broke off",
}


class ChatService(Service):
    name, title = NAME, "Language model"
    note = (
        "Any OpenAI-compatible address, such as https://api.openai.com/v1, or "
        "http://localhost:11434/v1 for Ollama. PTA writes the prompts and tunes them."
    )
    task, scheme = "NE", None
    imitates = True

    def __init__(
        self,
        address: str = "",
        key: str = "",
        language: str = "en",
        recipe: Mapping[str, Any] | None = None,
        timeout: float = 30,
    ) -> None:
        # A call names its model and its prompt, so stored replies outlast changes to the offer.
        super().__init__(address, key, language, None, timeout)
        self.offer, self.needs_key = offer_of(recipe), bool(key)
        self.limit = Limit(self.offer.longest_text, "characters")
        if names := tuple(model.name for model in self.offer.models):
            self.parameters = (Parameter("model", "Model", names, names[0]),)
            self.version = text_digest(repr((self.version, names)))[:12]
        self._refused: dict[str, frozenset[str]] = {}

    @property
    def learns(self) -> bool:
        """A run gives it a prompt with examples, which makes a `LanguageModel` of it."""
        return True

    def model(self, request: Settings) -> Model:
        for model in self.offer.models:
            if model.name == request.get("model"):
                return model
        raise Fault("value", f"It no longer offers the model “{request.get('model')}”.")

    def request(self, text: str, values: Settings, prompt: Prompt = USUAL_PROMPT) -> Request:
        refused = self._refused.get(str(values.get("model")), frozenset())
        # Servers that do not know the newer name ignore it, and would answer at any length.
        limit = "max_completion_tokens" if "max_tokens" in refused else "max_tokens"
        body: dict[str, Any] = {
            "model": values.get("model"),
            "messages": prompt.messages(text, "system" not in refused),
            limit: self.offer.longest_answer,
        }
        if "temperature" not in refused:
            body["temperature"] = 0
        if "schema" not in refused:
            form = {"name": LIST, "strict": True, "schema": prompt.schema}
            body["response_format"] = {"type": "json_schema", "json_schema": form}
        parts = urlsplit(self.address)
        url = parts._replace(path=parts.path.rstrip("/").removesuffix(PATH) + PATH).geturl()
        headers = {"Authorization": f"Bearer {self.key}"} if self.key else {}
        return Request("POST", url, json=body, headers=headers)

    def most_for(self, call: Call) -> Amount:
        """What one attempt at the call can be billed at worst."""
        return self.model(call.request).amount(*self._most_tokens(call))

    def annotate(self, text: str, request: Settings) -> Reply:
        return self.reply_to(Call(request, text))

    def _answer_one(self, call: Call) -> Answer:
        try:
            return self.reply_to(call)
        except Fault as fault:
            if fault.kind != "unusable":
                raise
            return Rejection(str(fault))

    def reply_to(self, call: Call) -> Receipted:
        """A fault says in `billed` what the attempt has cost, or may have cost."""
        if reason := self.cannot_take(call.text):
            raise Fault("refused", reason)
        try:
            return self._read(self._send(call), call)
        except Fault as fault:
            # Changed in place, so that no earlier exception keeps the key.
            fault.args, fault.__context__ = (self._hider.in_message(str(fault)),), None
            turned_away = fault.kind == "unreachable" or fault.status in (*range(300, 500), 503)
            if fault.billed is None and not turned_away:
                fault.billed = self.most_for(call)
            raise

    def _send(self, call: Call) -> Response:
        model = self.model(call.request).name
        while True:
            known = self._refused.get(model, frozenset())
            response = self._client.send(self.request(call.text, call.request, _prompt(call)))
            said = _complaint(response, call)
            more = {name for name, words in REFUSED.items() if words.search(said)} - known
            if response.status not in (400, 422) or not more or TOO_LONG.search(said):
                return response
            self._refused[model] = known | more

    def _read(self, response: Response, call: Call) -> Receipted:
        reply = response.json()
        choice = pick(reply, "choices.0")
        if response.status != 200 or not isinstance(choice, dict):
            raise self._fault(response, call)
        tokens_in, tokens_out = self._tokens(reply, call)
        billed = self.model(call.request).amount(tokens_in, tokens_out)
        try:
            most = self.most_for(call)
            if billed.tokens > most.tokens or billed.cost > most.cost:
                raise Fault("overrun", f"{response.host} used more tokens than PTA allowed it.")
            found, unplaced = annotations_in(_content(choice), call.text, _prompt(call))
        except (ValueError, Fault) as error:
            unreadable = Fault("unusable", f"The model's answer could not be read: {error}.")
            fault = error if isinstance(error, Fault) else unreadable
            fault.billed = billed
            raise fault from None
        kept = self._hider.in_reply(found, call.text)
        return Receipted(kept, Receipt(tokens_in, tokens_out, unplaced))

    def _fault(self, response: Response, call: Call) -> Fault:
        if response.status in (400, 413) and TOO_LONG.search(_complaint(response, call)):
            return response.fault("unusable", "found the text and its prompt too long")
        try:
            response.check()
            fault = response.fault("failed", "sent a reply that is not a model's answer")
        except Fault as error:
            fault = error
        # A limit of tokens a minute passes, though its message may speak of quotas.
        passing = response.status == 429 and re.search(r"per.min|\b[rt]pm\b", response.text, re.I)
        return fault if passing else limit_fault(response, call.text) or fault

    def _most_tokens(self, call: Call) -> tuple[int, int]:
        prompt = _prompt(call)
        sent = json.encode([prompt.messages(call.text, system_role=False), prompt.schema])
        return len(sent) + TOKENS_ADDED, self.offer.longest_answer

    def _tokens(self, reply: Any, call: Call) -> tuple[int, int]:
        """The worst case where the server does not say."""
        counts = [pick(reply, f"usage.{name}_tokens") for name in ("prompt", "completion", "total")]
        read, written, total = (count if type(count) is int else 0 for count in counts)
        if read <= 0 or written <= 0:
            return self._most_tokens(call)
        # Some count a model's hidden reasoning only in the total.
        return read, max(written, total - read)


def _prompt(call: Call) -> Prompt:
    return json.decode(call.prompt, type=Prompt) if call.prompt else USUAL_PROMPT


def _complaint(response: Response, call: Call) -> str:
    """Without the text, which a server may repeat."""
    text = json.encode(call.text).decode()[1:-1]
    return "" if response.status == 200 else response.text[:5_000].replace(text, "").lower()


def _content(choice: dict[str, Any]) -> str:
    ending = "content_filter" if pick(choice, "message.refusal") else choice.get("finish_reason")
    if isinstance(ending, str) and ending in ENDINGS:
        raise Fault("unusable", f"The model's answer {ENDINGS[ending]}.")
    content = pick(choice, "message.content")
    if isinstance(content, list):
        content = "".join(one for part in content if isinstance(one := pick(part, "text"), str))
    if not isinstance(content, str) or not content.strip():
        raise ValueError("it is empty")
    return content
