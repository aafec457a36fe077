"""Requests that leave no trace, so that each meets the same data."""

from http.cookies import SimpleCookie

from django.apps import apps
from django.db import connection, transaction
from django.test import Client

from pta_site.accounts.own_data import path_to_owner
from pta_site.accounts.tokens import make_token

JSON_ENDINGS = ("/api/runs", "/api/attachments", "/annotate", "/cap")


class Visitor:
    """Its responses also have `.body`, `.queries` and `.changed`: the watched user's tables."""

    def __init__(self, user=None, watched=None):
        self.user, self.watched = user, watched
        self.client = Client(raise_request_exception=False)
        self.headers = {}
        if user:
            self.client.force_login(user)
            self.headers["Authorization"] = f"Bearer {make_token(user, 'walk')}"
        self.cookies = {name: one.value for name, one in self.client.cookies.items()}
        self._rows = None

    def __str__(self):
        return str(self.user or "a visitor")

    def get(self, path, query=None):
        return self._send(self.client.get, path, query)

    def post(self, path, fields):
        as_json = {"content_type": "application/json"} if path.endswith(JSON_ENDINGS) else {}
        return self._send(self.client.post, path, fields, **as_json)

    def _send(self, method, *arguments, **options):
        self._rows = self._rows or self._watched_rows()
        self.client.cookies = SimpleCookie(self.cookies)
        queries = []

        def note(execute, sql, *rest):
            queries.append(sql)
            return execute(sql, *rest)

        with transaction.atomic():
            with connection.execute_wrapper(note):
                response = method(*arguments, headers=self.headers, **options)
                response.body = response.getvalue().decode(errors="replace")
            wrote = not all(sql.startswith(("SELECT", "(SELECT")) for sql in queries)
            rows = self._watched_rows() if wrote and response.status_code != 500 else self._rows
            transaction.set_rollback(True)
        response.queries = queries
        response.changed = [table for table in rows if rows[table] != self._rows[table]]
        return response

    def _watched_rows(self):
        if not self.watched:
            return {}
        paths = {model: path_to_owner(model) for model in apps.get_models()}
        paths[type(self.watched)] = "pk"
        return {
            model.__name__: list(
                model.objects.filter(**{path: self.watched.pk}).order_by("pk").values()
            )
            for model, path in paths.items()
            if path
        }
