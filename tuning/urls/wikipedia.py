from django.urls import path

from tuning.views.wikipedia import admin, gold

urlpatterns = [
    path("gold/wikipedia/", gold.new, name="wikipedia-gold"),
    path("gold/wikipedia/<int:cutting_id>/", gold.progress, name="cutting"),
    path("gold/wikipedia/<int:cutting_id>/change/", gold.new, name="cutting-change"),
    path("gold/wikipedia/<int:cutting_id>/discard/", gold.discard, name="cutting-discard"),
    path("admin/wikipedia/", admin.page, name="wikipedia-admin"),
    path("admin/wikipedia/access/", admin.save_access, name="wikipedia-access"),
    path("admin/wikipedia/forget/", admin.forget, name="wikipedia-forget"),
    path("admin/wikipedia/indexes/build/", admin.build, name="index-build"),
    path("admin/wikipedia/indexes/remove/", admin.remove, name="index-remove"),
    path("admin/wikipedia/builds/<int:build_id>/discard/", admin.discard, name="index-discard"),
]
