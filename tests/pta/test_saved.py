import json
import re
import zipfile
from pathlib import Path

import pytest
from click.testing import CliRunner

import pta
from annotators.core.parameters import defaults
from annotators.models import Endpoint
from pta_site.cli.commands import tune
from pta_site.scripting.annotators import live_annotator
from tests.services.loopback import KEY, endpoint_for, serve

pytestmark = pytest.mark.usefixtures("files")
TEXT = "This is a note on the glaciers and on the solar power plants of Upper Town."


def long_words(text, least):
    return [word for word in re.findall(r"\w+", text) if len(word) >= least]


def changed(path, change):
    """The same file, as somebody else might have edited it."""
    with zipfile.ZipFile(path) as archive:
        contents = json.loads(archive.read("annotator.json"))
    change(contents)
    with zipfile.ZipFile("changed.pta", "w") as archive:
        archive.writestr("annotator.json", json.dumps(contents))
    return "changed.pta"


@pytest.fixture
def service(db):
    """A service, and service.pta with its settings."""
    with serve() as server:
        endpoint_for(server, address=f"{server.address}/hush-hush-77")
        made = live_annotator("tagme", "en")
        pta.TunedAnnotator(made, defaults(made.parameters) | {"epsilon": 0.1}).save("service.pta")
        yield server


def test_the_command_and_python_save_a_built_in_annotator_that_answers_alike(db):
    result = pta.tune("labels.csv", "rake", budget=300, seed=2)
    result.annotator.save("python.pta")
    arguments = ["labels.csv", "--annotator=rake", "--budget=300", "--seed=2", "--save=command.pta"]
    CliRunner().invoke(tune.command, arguments, catch_exceptions=False)
    Endpoint.objects.all().delete()

    for name in ("python.pta", "command.pta"):
        loaded = pta.load(name)
        assert loaded.settings == result.decision.parameters
        assert loaded.annotate([TEXT]) == result.annotator.annotate([TEXT]) != [[]]
        origin = loaded.origin
        assert (origin.seed, origin.gold_checksum) == (2, result.gold_checksum)
        assert (origin.match, origin.version) == ("keyword", pta.__version__)


def test_a_file_of_the_first_format_still_opens():
    loaded = pta.load(Path(__file__).parent / "format-1.pta")

    assert [found.mention for found in loaded.annotate([TEXT])[0]] == ["Upper Town", "note"]


def test_a_learner_that_was_saved_in_the_first_format_still_annotates():
    loaded = pta.load(Path(__file__).parent / "format-1-learner.pta")

    [found] = loaded.annotate(
        ["In week 99 the council talked about railways and then about glaciers."]
    )

    assert {one.mention for one in found} == {"railways", "glaciers"}


def test_a_place_that_cannot_be_written_is_refused_before_the_tuning():
    arguments = ["absent.csv", "--annotator=rake", "--save=nowhere/a.pta"]
    with pytest.raises(pta.UserError, match="no folder nowhere"):
        CliRunner().invoke(tune.command, arguments, catch_exceptions=False)


def test_a_function_has_to_be_given_again():
    mine = pta.Function(long_words, [pta.option("least", [1, 7])])
    pta.tune("labels.csv", mine).annotator.save("mine.pta")

    with pytest.raises(pta.UserError, match="needs the Python annotator “long_words”"):
        pta.load("mine.pta")
    assert [a.mention for a in pta.load("mine.pta", mine).annotate([TEXT])[0]] == ["glaciers"]
    with pytest.raises(pta.UserError, match="no parameter “least”"):
        pta.load("mine.pta", pta.Function(lambda text: []))


def test_an_outputs_cut_off_applies_to_a_new_output():
    pta.tune("labels.csv", pta.read("output.jsonl")).annotator.save("cut.pta")
    scored = [{"mention": "note", "score": 0.1}, {"mention": "glaciers", "score": 0.95}]
    Path("new.jsonl").write_text(json.dumps({"text": TEXT, "annotations": scored}))

    [found] = pta.load("cut.pta", pta.read("new.jsonl")).annotate([TEXT])

    assert [one.mention for one in found] == ["glaciers"]


def test_an_outputs_filter_that_kept_everything_still_does_and_a_threshold_needs_scores():
    made = pta.tune("labels.csv", pta.read("output.jsonl")).annotator.annotator
    pta.TunedAnnotator(made, {"threshold": 0.9, "top_n": 2}).save("cut.pta")
    words = ["note", "glaciers", "solar"]
    for name, more in {"scored": {"score": 0.9}, "bare": {}}.items():
        line = {"text": TEXT, "annotations": [{"mention": word, **more} for word in words]}
        Path(f"{name}.jsonl").write_text(json.dumps(line))

    assert len(pta.load("cut.pta", pta.read("scored.jsonl")).annotate([TEXT])[0]) == 3
    with pytest.raises(pta.UserError, match="bare has no such scores"):
        pta.load("cut.pta", pta.read("bare.jsonl"))


def test_a_service_is_saved_by_its_name_alone(service):
    saved = Path("service.pta").read_text(errors="replace")

    assert not any(secret in saved for secret in (KEY, "hush-hush", "127.0.0.1"))
    assert pta.load("service.pta").annotate([TEXT])[0][-1].mention == "Upper Town"
    assert service.asked[-1].fields["epsilon"] == "0.1"


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda file: file["annotator"].update(endpoint="theirs"), "no annotator named theirs"),
        (lambda file: file["annotator"].update(kind="built in"), "has no annotator “tagme”"),
        (lambda file: file["annotator"].update(name="wat"), "tuned on the adapter “wat”"),
        (lambda file: file["annotator"].update(language="de"), "for the language “de”"),
        (lambda file: file["settings"].update(epsilon="other"), "does not accept “other”"),
        (lambda file: file.update(pta_annotator_format=2, annotator=0), "newer version"),
        (lambda file: file.pop("settings"), "is damaged"),
    ],
)
def test_a_file_reaches_only_what_the_admin_set_up(service, change, cause):
    with pytest.raises(pta.UserError, match=cause):
        pta.load(changed("service.pta", change)).annotate([TEXT])
    assert not service.requests


def test_a_service_that_is_switched_off_gets_no_text(service):
    Endpoint.objects.filter(name="tagme").update(enabled=False)

    with pytest.raises(pta.UserError, match="switched off"):
        pta.load("service.pta")


def test_a_damaged_file_is_refused_or_unharmed():
    whole = (Path(__file__).parent / "format-1.pta").read_bytes()
    expected = pta.load(Path(__file__).parent / "format-1.pta").settings
    for at in range(0, len(whole), 7):
        for data in (whole[:at], whole[:at] + bytes([whole[at] ^ 9]) + whole[at + 1 :]):
            Path("bad.pta").write_bytes(data)
            try:
                outcome = pta.load("bad.pta").settings
            except pta.UserError as error:
                outcome = str(error)
            assert outcome == expected or re.search("is damaged|not a saved annotator", outcome)


def test_other_files_are_refused():
    with pytest.raises(pta.UserError, match=r"labels\.csv is not a saved annotator"):
        pta.load("labels.csv")
    with pytest.raises(pta.UserError, match="cannot be read"):
        pta.load("absent.pta")
