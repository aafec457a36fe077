import click

from annotators.core.errors import UserError
from pta_site.cli.terminal import print_note
from pta_site.setup import set_up


@click.command()
@click.argument("name")
def command(name: str) -> None:
    """Set a new password for the user NAME, and unlock their account."""
    set_up()
    from django.contrib.auth.models import User
    from django.contrib.auth.password_validation import validate_password
    from django.core.exceptions import ValidationError

    from pta_site.accounts.access import admins
    from pta_site.accounts.links import set_password

    user = User.objects.filter(username=name).first()
    if not user:
        names = ", ".join(admin.username for admin in admins())
        hint = f"The admins are: {names}." if names else "`pta start` prints a link to make one."
        raise UserError(f"There is no user named {name!r}. {hint}")
    password = click.prompt("New password", hide_input=True, confirmation_prompt=True, err=True)
    try:
        validate_password(password, user)
    except ValidationError as error:
        raise UserError(f"{' '.join(error.messages)} Try again with another password.") from None
    set_password(user, password)
    inactive = "" if user.is_active else " An admin still has to activate the account."
    print_note(f"The password of {name} has been changed.{inactive}")
