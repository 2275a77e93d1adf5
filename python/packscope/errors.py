"""What the package raises."""


class Error(RuntimeError):
    """Something could not be done. The message names the cause."""


class UsageError(Error, ValueError):
    """An option, a spec or a bound is wrong."""


class NotInstalled(Error):
    """A part that the call needs is missing. The message says what to install."""
