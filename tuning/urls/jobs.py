from django.urls import path

from tuning.views import jobs

urlpatterns = [
    path("jobs/cancel/", jobs.cancel_all, name="jobs-cancel"),
    path("jobs/<int:job_id>/", jobs.status, name="job"),
    path("jobs/<int:job_id>/cancel/", jobs.cancel, name="job-cancel"),
    path("jobs/<int:job_id>/resume/", jobs.resume, name="job-resume"),
    path("jobs/<int:job_id>/cap/", jobs.cap, name="job-cap"),
]
