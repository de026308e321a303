"""The errors that a user sees."""


class UserError(Exception):
    """Shown on stderr with no traceback. The message says what to fix."""


class OverLimit(Exception):
    """A message was not taken, and changed nothing. The text is the name of the setting that refused it."""
