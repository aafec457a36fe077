"""Every URL of the site, filled in with a user's things."""

import re
from itertools import product
from typing import NamedTuple

from django.urls import URLResolver, get_resolver

PARAMETER = re.compile(r"<(\w+):(\w+)>")
# All that needs neither a login nor a token.
PUBLIC = {
    *("login", "sign-up", "join", "password-reset", "healthz", "plotly"),
    *("shared-run", "shared-comparison", "shared-comparison-table", "shared-mistakes"),
    "shared-run-table",
    *("openapi-json", "openapi-view", "api-root"),
}


class Address(NamedTuple):
    name: str
    route: str
    values: dict[str, object]

    @property
    def path(self):
        return "/" + PARAMETER.sub(lambda found: str(self.values[found[2]]), self.route)

    @property
    def ids(self):
        return [name for kind, name in PARAMETER.findall(self.route) if kind == "int"]

    @property
    def public(self):
        return self.name in PUBLIC

    @property
    def for_admins(self):
        return self.route.startswith("admin/")

    @property
    def in_api(self):
        return self.route.startswith("api/") and not self.public

    @property
    def owned(self):
        return bool(self.ids) and not (self.public or self.for_admins)


def addresses(things):
    """A URL with a new kind of parameter fails here, until `make_things` has a value for it."""
    found = []
    for name, route in _routes(get_resolver().url_patterns):
        parameters = [parameter for _, parameter in PARAMETER.findall(route)]
        choices = [things.arguments.get(f"{name}:{p}") or things.arguments[p] for p in parameters]
        found += [
            Address(name, route, dict(zip(parameters, values, strict=True)))
            for values in product(*choices)
        ]
    return found


def _routes(patterns, prefix=""):
    for pattern in patterns:
        route = prefix + str(pattern.pattern)
        if isinstance(pattern, URLResolver):
            # django-rq's pages need Redis: tests/pta_site/server/test_queues.py visits them.
            if pattern.namespace != "django_rq":
                yield from _routes(pattern.url_patterns, route)
        else:
            yield pattern.name, route
