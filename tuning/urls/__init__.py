from tuning.urls import comparisons, gold, mistakes, runs, wikipedia

urlpatterns = [
    *runs.urlpatterns,
    *gold.urlpatterns,
    *wikipedia.urlpatterns,
    *comparisons.urlpatterns,
    *mistakes.urlpatterns,
]
