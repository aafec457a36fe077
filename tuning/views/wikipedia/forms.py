from typing import Any

from django import forms
from msgspec.structs import asdict

from annotators.core.errors import UserError
from annotators.knowledge.wikipedia.folder import dump_names
from tuning.gold.wikipedia.selection import FRAGMENTS, MAX_DEPTH, MAX_FRAGMENTS, Selection, select
from tuning.models.wikipedia import Cutting
from tuning.views.gold.forms import domain_field

MAX_UPLOAD_MB = 100


class CuttingForm(forms.Form):
    category = forms.CharField(
        label="A category",
        help_text="Enter its name, such as “Volcanoes of Iceland”, or its address. You can find "
        "an article’s categories at the very bottom of its page.",
        required=False,
        max_length=1000,
    )
    articles = forms.CharField(
        label="Or some articles",
        help_text="Enter one title or address on each line. Choose twenty or more, because PTA "
        "tunes on some and tests on the others.",
        required=False,
        widget=forms.Textarea({"rows": 4}),
    )
    language = forms.CharField(
        help_text="The code that comes before wikipedia.org, such as en, de or fr. If you enter "
        "an address above, its language is used instead.",
        initial="en",
        max_length=20,
    )
    depth = forms.IntegerField(
        label="Levels of subcategories",
        help_text="More levels give more articles, but they are less closely related to the "
        "subject.",
        initial=1,
        min_value=0,
        max_value=MAX_DEPTH,
    )
    fragments = forms.IntegerField(
        help_text="How many texts to take from the articles. Each has about 30 words.",
        initial=FRAGMENTS,
        min_value=1,
        max_value=MAX_FRAGMENTS,
    )
    file = forms.FileField(
        label="An XML file of articles",
        help_text="You can make one from a category or a list of articles on Wikipedia’s page "
        f"Special:Export. It may be compressed as .bz2 or .gz, and may be up to {MAX_UPLOAD_MB} "
        "MB.",
        required=False,
    )
    dump = forms.ChoiceField(label="Or a dump on this server", required=False)
    domain = domain_field()

    selection: Selection

    def __init__(self, *args: Any, live: bool, earlier: Cutting | None) -> None:
        super().__init__(*args)
        self.live = live
        if earlier:
            articles = "\n".join(earlier.selection.titles)
            typed = {"articles": articles, "domain": earlier.domain, "dump": earlier.dump}
            self.initial = asdict(earlier.selection) | typed
        _offer(self, "dump", dump_names(), "None")

    def clean(self) -> None:
        if self.errors:
            return
        data = self.cleaned_data
        if data["file"] and data.get("dump"):
            raise forms.ValidationError(
                "Choose either a file or a dump on this server, but not both."
            )
        if data["file"] and data["file"].size > MAX_UPLOAD_MB * 1_000_000:
            raise forms.ValidationError(
                f"The file is larger than {MAX_UPLOAD_MB} MB. Ask an admin to put it on the server."
            )
        try:
            self.selection = select(
                data["language"],
                data["category"],
                data["articles"].splitlines(),
                data["depth"],
                data["fragments"],
            )
        except UserError as error:
            raise forms.ValidationError(str(error)) from None
        if not (data["file"] or data.get("dump")):
            if not self.live:
                raise forms.ValidationError(
                    "PTA is not allowed to contact Wikipedia. Choose a file of articles instead."
                )
            if not (self.selection.category or self.selection.titles):
                raise forms.ValidationError("Name a category or some articles.")

    @property
    def name(self) -> str:
        """The name of the new gold standard."""
        return f"Wikipedia: {self.selection.category or self.cleaned_data['domain']}"[:200]


class AccessForm(forms.Form):
    enabled = forms.BooleanField(label="Let PTA contact Wikipedia and Wikidata", required=False)
    contact = forms.CharField(
        help_text="Your e-mail address or web page. Wikimedia asks for one with every request, so "
        "that it can reach whoever runs this installation.",
        required=False,
    )
    address = forms.CharField(
        label="Wikipedia’s API", help_text="PTA puts the language in place of {language}."
    )
    wikidata_address = forms.CharField(label="Wikidata’s API")


class IndexForm(forms.Form):
    dump = forms.ChoiceField()
    page_props = forms.ChoiceField(
        label="Wikidata ids",
        help_text="If you choose the file page_props.sql.gz of the same dump, the index can also "
        "translate Wikidata ids.",
        required=False,
    )
    name = forms.CharField(
        help_text="Use lower-case letters, digits and hyphens. Users will see “Wiki linker (name)”."
    )

    def __init__(self, *args: Any) -> None:
        super().__init__(*args)
        _offer(self, "dump", dump_names())
        _offer(self, "page_props", dump_names(sql=True), "None")


def _offer(form: forms.Form, name: str, files: list[str], nothing: str = "") -> None:
    """Offers the files as the field's choices. An optional field is removed if there are none."""
    field = form.fields[name]
    assert isinstance(field, forms.ChoiceField)
    field.choices = [("", nothing)] * bool(nothing) + [(file, file) for file in files]
    if not (files or field.required):
        del form.fields[name]
