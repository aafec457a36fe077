from datetime import datetime


class UserError(Exception):
    """A fault that is not PTA's. Its message, shown as it is, names the cause and the next step."""


class Paused(UserError):
    """Work cannot continue until the given time, or until someone fixes the cause."""

    def __init__(self, message: str, until: datetime | None = None) -> None:
        super().__init__(message)
        self.until = until


class DeadEnd(UserError):
    """The cause lies in what the work was started with, so trying it again cannot help."""
