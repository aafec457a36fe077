from django.urls import path

from tuning.views import plotly
from tuning.views.runs import recommendations, showing, starting, trying, type_mapping

_TABLE = "tables/<slug:key>.<slug:form>"

urlpatterns = [
    path("", showing.home, name="home"),
    path("runs/new/", starting.new, name="run-new"),
    path("runs/new/estimate/", starting.estimate, name="run-estimate"),
    path("runs/sample/", starting.sample, name="run-sample"),
    path("runs/<int:run_id>/", showing.run, name="run"),
    path("runs/<int:run_id>/report/", showing.report, name="run-report"),
    path("runs/<int:run_id>/" + _TABLE, showing.table, name="run-table"),
    path("runs/<int:run_id>/share/", showing.share, name="run-share"),
    path("runs/<int:run_id>/delete/", showing.delete, name="run-delete"),
    path("tunings/<int:tuning_id>/live/", showing.live, name="tuning-live"),
    path("shared/runs/<slug:token>/", showing.shared, name="shared-run"),
    path("shared/runs/<slug:token>/" + _TABLE, showing.shared_table, name="shared-run-table"),
    path("recommendations/", recommendations.overview, name="recommendations"),
    path("recommendations/<int:entry_id>/", recommendations.detail, name="recommendation"),
    path(
        "recommendations/<int:entry_id>/json/",
        recommendations.download,
        name="recommendation-download",
    ),
    path(
        "recommendations/<int:entry_id>/choose/",
        recommendations.choose,
        name="recommendation-choose",
    ),
    path(
        "recommendations/<int:entry_id>/delete/",
        recommendations.delete,
        name="recommendation-delete",
    ),
    path(
        "recommendations/<int:entry_id>/types/", type_mapping.correct, name="recommendation-types"
    ),
    path("try/", trying.page, name="try"),
    path("try/<slug:name>/", trying.annotate, name="try-annotate"),
    path("plotly.min.js", plotly.script, name="plotly"),
]
