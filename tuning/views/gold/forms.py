from typing import Any

from django import forms
from django.conf import settings
from django.core.files.uploadedfile import SimpleUploadedFile

from annotators.core.errors import UserError
from tuning.actions.library import Files, check_files
from tuning.gold.across_texts import ABSENT
from tuning.gold.limits import MAX_BYTES
from tuning.models.corpus import Corpus

MAX_APART = 50
MAX_FRAGMENTS = 10_000_000


def domain_field(required: bool = True) -> forms.CharField:
    return forms.CharField(
        required=required,
        max_length=100,
        help_text="Your name for this kind of text, such as “Local news” or “Thesis abstracts”. "
        "PTA keeps the best settings for each domain.",
        widget=forms.TextInput({"list": "domains"}),
    )


class FilesInput(forms.FileInput):
    allow_multiple_selected = True


class FilesField(forms.Field):
    widget = FilesInput(
        {"data-max-bytes": MAX_BYTES, "data-max-files": settings.DATA_UPLOAD_MAX_NUMBER_FILES}
    )


class UploadForm(forms.Form):
    chosen = FilesField(label="Files", required=False)
    apart = forms.BooleanField(
        label="Save each file separately, under its own name",
        help_text="Do not tick this if the files belong together, such as one with texts and one "
        "with their labels.",
        required=False,
    )
    text = forms.CharField(
        label="Text",
        help_text="Paste rows from a spreadsheet, or type one text on each line. Write links "
        "like this: “[[Barack Obama|Obama]] visited [[Berlin]].”",
        required=False,
        strip=False,
        widget=forms.Textarea({"rows": 8}),
    )
    domain = domain_field(required=False)

    def __init__(self, data: Any, files: Any, kind: str) -> None:
        super().__init__(data, files, initial={"apart": kind == Corpus.Kind.OUTPUT})
        if kind == Corpus.Kind.OUTPUT:
            del self.fields["domain"]

    def clean(self) -> None:
        files, text = self.cleaned_data["chosen"] or [], self.cleaned_data.get("text", "")
        if bool(files) == bool(text.strip()):
            both = "Either choose files or paste text, but not both."
            raise forms.ValidationError(both if files else "Choose a file, or paste some text.")
        if self.cleaned_data["apart"] and len(files) > MAX_APART:
            raise forms.ValidationError(
                f"At most {MAX_APART} files can be saved separately in one upload."
            )
        try:
            check_files(files)
        except UserError as error:
            raise forms.ValidationError(str(error)) from None

    def domain_for(self, name: str) -> str:
        """An empty domain becomes the upload's name. The user can change it in the preview."""
        return (self.cleaned_data["domain"] or name[:100]) if "domain" in self.fields else ""

    def groups(self) -> list[tuple[str, Files]]:
        """The name and the files of each upload."""
        files = self.cleaned_data["chosen"]
        if not files:
            # Browsers send every line end as CRLF, which would shift pasted offsets.
            text = self.cleaned_data["text"].replace("\r\n", "\n")
            return [("Pasted text", [SimpleUploadedFile("pasted.txt", text.encode())])]
        groups = [[file] for file in files] if self.cleaned_data["apart"] else [files]
        return [(_name_for(group), group) for group in groups]


def _name_for(files: Files) -> str:
    name = str(files[0].name)
    stem = (name.rpartition(".")[0] or name).removesuffix(".tar")[:150]
    return stem if len(files) == 1 else f"{stem} and {len(files) - 1} more"


class DetailsForm(forms.ModelForm):  # type: ignore[type-arg]
    domain = domain_field()

    class Meta:
        model = Corpus
        fields = ["name", "domain", "task"]
        labels = {"task": "What is labelled"}
        help_texts = {
            "name": "This name is shown in lists and results.",
            "task": "Semantic annotation links words about any topic to articles or concepts. "
            "Named entities are people, places and organisations. Keywords sum up a text.",
        }

    def __init__(self, data: Any, instance: Corpus) -> None:
        super().__init__(data, instance=instance)
        if instance.is_output:
            del self.fields["domain"]


class AbsentTextsForm(forms.Form):
    absent_texts = forms.ChoiceField(
        label="How should PTA treat the texts that are not in this output?",
        choices=list(ABSENT.items()),
        widget=forms.RadioSelect,
    )


class FragmentsForm(forms.Form):
    fragments = forms.IntegerField(required=False, min_value=1, max_value=MAX_FRAGMENTS)
