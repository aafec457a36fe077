from django.apps import AppConfig

from annotators.signals import endpoint_mended


class TuningConfig(AppConfig):
    name = "tuning"

    def ready(self) -> None:
        from tuning.runs.mending import resume_paused

        endpoint_mended.connect(resume_paused)
