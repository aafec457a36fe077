from typing import Any

from django import forms
from django.contrib.auth import authenticate
from django.contrib.auth import forms as auth
from django.http import HttpRequest

PASSWORD_HINT = "Use at least 10 characters. A few unrelated words make a good password."


class LoginForm(auth.AuthenticationForm):
    error_messages = auth.AuthenticationForm.error_messages | {
        "invalid_login": "That username and password do not match. Check the upper and lower "
        "case of both."
    }


class JoinForm(auth.UserCreationForm):  # type: ignore[type-arg]
    password1, password2 = auth.SetPasswordMixin.create_password_fields(label2="Password again")
    password1.help_text, password2.help_text = PASSWORD_HINT, ""

    class Meta(auth.UserCreationForm.Meta):
        help_texts = {"username": "Use letters, digits and @ . + - _, without spaces."}


class ResetForm(auth.SetPasswordForm):  # type: ignore[type-arg]
    new_password1, new_password2 = auth.SetPasswordMixin.create_password_fields(
        "New password", "New password again"
    )
    new_password1.help_text, new_password2.help_text = PASSWORD_HINT, ""


class ConfirmForm(forms.Form):
    """Asks a logged-in user for their password. Wrong guesses count as failed logins."""

    current_password = forms.CharField(
        strip=False, widget=forms.PasswordInput({"autocomplete": "current-password"})
    )

    def __init__(self, *args: Any, request: HttpRequest) -> None:
        super().__init__(*args)
        self.request = request

    def clean_current_password(self) -> str:
        password: str = self.cleaned_data["current_password"]
        username = self.request.user.get_username()
        if not authenticate(self.request, username=username, password=password):
            raise forms.ValidationError("That is not your password. Type it again.")
        return password


class ChangePasswordForm(ConfirmForm, ResetForm):
    field_order = ["current_password"]


class TokenForm(forms.Form):
    name = forms.CharField(label="What is the token for?", max_length=100)


class InvitationForm(forms.Form):
    note = forms.CharField(
        label="Who is it for?",
        help_text="This is only a reminder for you.",
        max_length=100,
        required=False,
    )
