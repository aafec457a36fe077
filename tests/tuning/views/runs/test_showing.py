import re

from django.test import Client
from django.urls import reverse

from tests.texts import name_gold, with_scores
from tuning.actions.runs import launch
from tuning.models.job import Job
from tuning.models.recommendation import Recommendation
from tuning.models.run import Run, Tuning
from tuning.search.options import Options
from tuning.search.result import Generation, Progress


def share(client, run, **form):
    client.post(reverse("run-share", args=[run.pk]), form)
    run.refresh_from_db()
    return reverse("shared-run", args=[run.share_token])


def test_the_result_leads_with_its_verdict(as_owner, run):
    page = as_owner.get(run.get_absolute_url()).text
    assert "scores F1 1.000, compared with 0.667 with the default settings." in page
    assert "The true gain is very likely between 0.333 and 0.333." in page
    for part in ("Best and worst", "Precision of each text", "Fitness per generation"):
        assert part in page
    assert run.gold.profile.checksum in page


def test_a_shared_result_opens_without_login_until_it_is_revoked(as_owner, run):
    link = share(as_owner, run)
    page = Client().get(link)
    assert "F1 1.000, compared with 0.667" in page.text
    assert "noindex" in page["X-Robots-Tag"]
    assert page["Referrer-Policy"] == "same-origin"
    as_owner.post(reverse("run-share", args=[run.pk]), {"revoke": ""})
    assert Client().get(link).status_code == 404
    assert share(as_owner, run) != link


def test_texts_are_shared_only_when_the_owner_says_so(as_owner, run):
    link = share(as_owner, run)
    review = run.tunings.get().reviews.get()
    mistakes = reverse("shared-mistakes", args=[run.share_token, review.pk])
    assert "confidential" not in Client().get(link).text
    assert Client().get(mistakes).status_code == 404
    assert share(as_owner, run, with_texts="on") == link
    assert mistakes in Client().get(link).text
    assert "confidential" in Client().get(mistakes).text


def test_the_report_needs_no_server_and_holds_no_secret(as_owner, run):
    share(as_owner, run, with_texts="on")
    response = as_owner.get(reverse("run-report", args=[run.pk]))
    assert response["Content-Disposition"] == 'attachment; filename="pta-letters.html"'
    markup = re.sub(r"<script>.*?</script>", "", response.text, flags=re.S)
    assert "F1 1.000, compared with 0.667" in markup
    assert not re.search(r'(src|href|action)="[^#]', markup)
    assert run.share_token not in response.text


def test_users_text_stays_text(as_owner, owner, work):
    name = "<img src=x onerror=alert(1)>"
    gold, output = name_gold(owner, 30, name), with_scores(owner, 30, name)
    run = launch(owner, gold, name, [output], Options(variants=("direct",)))
    work()
    entry = Recommendation.objects.get()
    for address in ("/", run.get_absolute_url(), entry.get_absolute_url(), "/runs/new/"):
        page = as_owner.get(address).text
        assert "&lt;img src=x" in page
        assert name not in page


def test_polling_sends_charts_only_when_a_generation_has_arrived(as_owner, owner, gold, output):
    tuning = launch(owner, gold, "", [output], Options()).tunings.get()
    address = reverse("tuning-live", args=[tuning.pk])
    assert "Waiting for other work" in as_owner.get(address, {"points": 0}).text
    arrived = Progress("Searching", 0.1, 45, {"delta": [Generation(0.5, 0.25, 0.6, 0.4)]})
    Tuning.objects.update(progress=arrived)
    assert "Fitness per generation" in as_owner.get(address, {"points": 0}).text
    unchanged = as_owner.get(address, {"points": 1}).text
    assert "Fitness per generation" not in unchanged
    assert "<dd>45 " in unchanged
    as_owner.post(reverse("job-cancel", args=[tuning.job_id]))
    assert as_owner.get(address)["HX-Refresh"] == "true"
    assert "Resume" in as_owner.get(tuning.run.get_absolute_url()).text


def test_deleting_a_run_keeps_its_recommendation(as_owner, run):
    as_owner.post(reverse("run-delete", args=[run.pk]))
    assert not Run.objects.exists()
    assert not Job.objects.exists()
    assert "top_n" in as_owner.get(Recommendation.objects.get().get_absolute_url()).text
