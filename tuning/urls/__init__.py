from tuning.urls import (
    collections,
    comparisons,
    gold,
    jobs,
    mistakes,
    pretrained,
    runs,
    vocabularies,
    wikipedia,
)

urlpatterns = [
    *runs.urlpatterns,
    *jobs.urlpatterns,
    *gold.urlpatterns,
    *vocabularies.urlpatterns,
    *wikipedia.urlpatterns,
    *pretrained.urlpatterns,
    *comparisons.urlpatterns,
    *mistakes.urlpatterns,
    *collections.urlpatterns,
]
