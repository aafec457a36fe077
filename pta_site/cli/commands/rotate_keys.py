import os

import click
from cryptography.fernet import Fernet
from django.conf import settings

from annotators.core.home import home, sole_app, write_private
from pta_site.setup import set_up


@click.command()
def command() -> None:
    """Encrypt the services' keys with a new encryption key.

    If PTA_CREDENTIAL_KEYS is set, its first key is the new one. Otherwise PTA makes a key.
    """
    set_up()
    from annotators.calling.keys import seal_again

    if os.environ.get("PTA_CREDENTIAL_KEYS"):
        count = seal_again(settings.CREDENTIAL_KEYS)
        advice = "PTA_CREDENTIAL_KEYS now needs only its first key."
    else:
        path, new = home() / "credentials.key", Fernet.generate_key().decode()
        with sole_app("Stop it first, because it still uses the old encryption key."):
            # Both are on disk until the database has changed, so that a crash loses no key.
            both = [new, *settings.CREDENTIAL_KEYS]
            write_private(path, ",".join(both).encode())
            count = seal_again(both)
            write_private(path, new.encode())
        advice = f"The new encryption key is in {path}."
    click.echo(f"Keys encrypted again: {count}. {advice}")
