"""What the user can change about how an upload was read."""

from typing import Any

from django import forms

from tuning.gold.choices import CHOICES, Choices, Name, Used
from tuning.gold.columns import ROLES, Columns, Table
from tuning.models.upload import Upload
from tuning.views.gold.contents import LANGUAGES
from tuning.views.gold.forms import MAX_FRAGMENTS

# The stylesheet has room for this many.
ROWS_SHOWN = 6


class ReadingForm(forms.Form):
    fragments = forms.IntegerField(
        label="Keep only this many texts",
        help_text="They are picked at random. Leave this empty to keep all the texts.",
        required=False,
        min_value=1,
        max_value=MAX_FRAGMENTS,
    )
    header = forms.BooleanField(label="The first row names the columns", required=False)

    def __init__(self, data: Any, upload: Upload) -> None:
        super().__init__(data, initial={"fragments": upload.fragments})
        self.upload = upload
        languages = [upload.corpus.language] if upload.corpus else []
        names = {code: code for code in languages} | LANGUAGES
        language = Used(languages, dict(sorted(names.items(), key=lambda item: item[1])))
        offered = upload.read_as | {"language": language}
        self.names = [name for name in CHOICES if name in offered]
        for name in self.names:
            self.fields[name] = self._choice_field(name, offered[name])
        if upload.corpus and upload.corpus.profile.titles_follow_gold:
            self.fields["language"].initial = ""
            self.fields[
                "language"
            ].help_text = "If you do not choose one, PTA uses the language of the gold standard."
        elif upload.corpus and upload.read_as and "language" not in upload.read_as:
            self.fields[
                "language"
            ].help_text = "PTA could not detect the language, so it assumed English."
        if not upload.table:
            del self.fields["header"]
            return
        self.initial["header"] = upload.table.columns.header
        for place, role in enumerate(upload.table.columns.roles):
            self.fields[f"role{place}"] = forms.ChoiceField(
                choices=list(ROLES.items()),
                initial=role,
                required=False,
                widget=forms.Select({"aria-label": f"What column {place + 1} contains"}),
            )

    def _choice_field(self, name: Name, used: Used) -> forms.ChoiceField:
        found = used.values[0] if len(used.values) == 1 else ""
        chosen = self.upload.choices.get(name)
        unchosen = str(used) if len(used.values) > 1 else "Let PTA decide"
        return forms.ChoiceField(
            label=CHOICES[name].label,
            help_text=CHOICES[name].help,
            choices=[
                ("", "Choose one" if name == self.upload.question else unchosen),
                *used.options.items(),
            ],
            initial=chosen if chosen in used.options else found,
            required=False,
        )

    def asked(self) -> forms.BoundField | None:
        return self[self.upload.question] if self.upload.question in self.names else None

    def choices(self) -> list[forms.BoundField]:
        return [self[name] for name in self.names if name != self.upload.question]

    def roles(self) -> list[forms.BoundField]:
        return [field for field in self if field.name.startswith("role")]

    def roles_with_cells(self) -> list[tuple[forms.BoundField, list[str]]]:
        rows = self.upload.table.rows[:ROWS_SHOWN] if self.upload.table else []
        return [
            (role, [row[at] if at < len(row) else "" for row in rows])
            for at, role in enumerate(self.roles())
        ]

    def mention_may_be_unused(self) -> bool:
        """Entities usually come with their words, maybe under a heading that PTA does not know."""
        table, corpus = self.upload.table, self.upload.corpus
        if not (table and corpus and "" in table.columns.roles):
            return False
        return corpus.profile.with_entities > 0 and not corpus.profile.with_mentions

    def corrections(self) -> dict[str, Any]:
        """The fields that the user changed. The reader still detects the others by itself."""
        before = self.upload.choices
        choices = before.copy()
        for name in self.names:
            # If reading failed, the cause may be a choice that the form no longer shows.
            lapsed = self.upload.error and not self[name].initial
            if name in self.changed_data or lapsed:
                choices.pop(name, None)
                if value := self.cleaned_data[name]:
                    choices[name] = value
        if self.upload.table:
            self._correct_table(self.upload.table, choices)
        changed: dict[str, Any] = {} if choices == before else {"choices": choices}
        if "fragments" in self.changed_data:
            changed["fragments"] = self.cleaned_data["fragments"]
        return changed

    def _correct_table(self, table: Table, choices: Choices) -> None:
        def changed(name: Name) -> bool:
            return choices.get(name) != self.upload.choices.get(name)

        if changed("sheet") or changed("format"):
            # The rows and columns on the page were those of another table.
            choices.pop("columns", None)
            choices.pop("header_row", None)
            if changed("format"):
                choices.pop("sheet", None)
            return
        roles = tuple(self.cleaned_data[field.name] for field in self.roles())
        columns = Columns(_paired(table.columns.roles, roles), self.cleaned_data["header"])
        confirmed = self.upload.question == "columns" and not changed("header_row")
        if confirmed or columns != table.columns:
            choices["columns"] = columns


def _paired(before: tuple[str, ...], roles: tuple[str, ...]) -> tuple[str, ...]:
    """Without mentions, a column of entities is read as a list. Once the user names the mentions,
    it holds their entities: as a list, it would give every label twice."""
    if "mention" in before or "mention" not in roles or "entity" in roles:
        return roles
    if roles.count("entities") != 1 or before[roles.index("entities")] != "entities":
        return roles
    return tuple("entity" if role == "entities" else role for role in roles)
