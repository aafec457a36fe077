from django.urls import path

from tuning.views import judging, mistakes

urlpatterns = [
    path("mistakes/<int:review_id>/", mistakes.mistakes, name="mistakes"),
    path(
        "shared/<slug:token>/mistakes/<int:review_id>/",
        mistakes.shared_mistakes,
        name="shared-mistakes",
    ),
    path("mistakes/<int:review_id>/judge/", judging.from_review, name="review-judge"),
    path("gold/<int:corpus_id>/judge/", judging.from_corpus, name="corpus-judge"),
    path("judging/<int:judging_id>/", judging.page, name="judging"),
    path("judging/<int:judging_id>/answer/", judging.answer, name="judging-answer"),
    path("judging/<int:judging_id>/save/", judging.save, name="judging-save"),
    path("judging/<int:judging_id>/delete/", judging.delete, name="judging-delete"),
]
