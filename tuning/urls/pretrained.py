from django.urls import path

from tuning.views import pretrained

urlpatterns = [
    path("admin/models/", pretrained.page, name="models"),
    path("admin/models/add/", pretrained.add, name="model-add"),
    path("admin/models/<int:model_id>/fetch/", pretrained.fetch, name="model-fetch"),
    path("admin/models/<int:model_id>/remove/", pretrained.remove, name="model-remove"),
    path(
        "admin/models/adding/<int:download_id>/discard/", pretrained.discard, name="model-discard"
    ),
]
