from django.urls import include, path

urlpatterns = [
    path("", include("pta_site.accounts.urls")),
    path("", include("annotators.urls")),
    path("", include("tuning.urls")),
]
