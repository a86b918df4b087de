"""The package's exceptions and warnings."""

import inspect
import warnings
from collections.abc import Iterable

from tilescope import _native


class Unavailable(Exception):
    """A part of a report is missing or cannot be read.

    ``file`` names the file, ``cause`` says what is wrong, and ``remedy`` says what to do. The first
    and the last may be empty.
    """

    def __init__(self, message: str, file: str = "", cause: str = "", remedy: str = "") -> None:
        super().__init__(message)
        self.file = file
        self.cause = cause or message
        self.remedy = remedy


class NotCaptured(Unavailable):
    """The report was captured without this part."""


class Unreadable(Unavailable):
    """A file is damaged, or is not what it should be."""


class UsageError(ValueError):
    """A command or an option is unknown, or cannot be right for this report."""


class SshError(ConnectionError):
    """The connection to a remote report could not be made, or was lost."""


class ReportWarning(UserWarning):
    """Something about a report, or about an answer from it, is doubtful."""


def warn(messages: Iterable[str]) -> None:
    """Issues each message as a ReportWarning, at the caller's line outside this package."""
    level = 1
    frame = inspect.currentframe()
    while frame and frame.f_globals.get("__name__", "").partition(".")[0] == "tilescope":
        level += 1
        frame = frame.f_back
    for message in messages:
        warnings.warn(message, ReportWarning, stacklevel=level)


def warn_about(report: _native.Report) -> None:
    """Warns of what is doubtful about the parts of the report that have been read."""
    warn(report.warnings())
    if report.synthetic():
        warn(["This report is synthetic: Tilescope's sample generator made it."])
