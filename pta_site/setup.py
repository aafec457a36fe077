"""Makes PTA_HOME ready for a command that needs the database."""

import os

import django
from django.core.management import call_command

from pta_site.home import locked


def set_up() -> None:
    """Call before importing models."""
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "pta_site.settings")
    django.setup()
    with locked("migrate.lock"):
        call_command("migrate", verbosity=0, skip_checks=True)
