"""What a browser would make of a page."""

import json
from html.parser import HTMLParser

# Leaves any quotes or script around it, and makes an element or an attribute named "planted".
AWKWARD = """=1" planted ' planted ></script><planted>😀&amp;{{7}}%s"""
PASSWORD = "a long password"


def _drawn(part):
    """A legend group is a key, which Plotly never shows."""
    return {name: value for name, value in part.items() if name != "legendgroup"}


class Markup(HTMLParser):
    def __init__(self, html, path):
        super().__init__()
        self.path = path
        # The names of all elements and attributes.
        self.names = set()
        self.links, self.figures = [], []
        # By where they post to: each form's fields, all filled in, and its named buttons.
        self.forms = {}
        self._fields, self._buttons, self._select, self._in_figure = {}, [], None, False
        self.feed(html)

    def handle_starttag(self, tag, pairs):
        attributes = dict(pairs)
        self.names |= {tag, *attributes}
        self.links += [value for key, value in pairs if key in ("href", "src", "hx-get")]
        self._in_figure = attributes.get("type") == "application/json"
        if tag == "form":
            self._fields, self._buttons = {}, []
            if attributes.get("method") == "post":
                self._goes_to(attributes.get("action", ""))
        if target := attributes.get("formaction") or attributes.get("hx-post"):
            self._goes_to(target)
        self._note_field(tag, attributes)

    def handle_data(self, data):
        if self._in_figure:
            self.figures.append(json.loads(data, object_hook=_drawn))
            self._in_figure = False

    def _goes_to(self, action):
        self.forms.setdefault(action.partition("#")[0] or self.path, (self._fields, self._buttons))

    def _note_field(self, tag, attributes):
        name, kind, value = (attributes.get(key) for key in ("name", "type", "value"))
        if tag == "select":
            self._select = name
        elif tag == "option" and self._select:
            if "selected" in attributes or self._select not in self._fields:
                self._fields[self._select] = value
        elif name and tag == "button":
            self._buttons.append({name: value or ""})
        elif name and tag in ("input", "textarea") and name != "csrfmiddlewaretoken":
            if kind in ("checkbox", "radio"):
                if "checked" in attributes:
                    self._fields.setdefault(name, value or "on")
            elif kind != "file":
                typed = {"password": PASSWORD, "number": "", "hidden": ""}.get(kind, AWKWARD)
                self._fields[name] = value or typed
