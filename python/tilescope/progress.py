"""Shows how far a long call is."""

import sys
import time
from collections.abc import Callable
from typing import Union

Listener = Callable[[str, float], None]

_QUIET_SECONDS = 0.25
_shown_by: Union[Listener, bool, None] = None


def set_progress(shown_by: Union[Listener, bool, None]) -> None:
    """Chooses how long calls show their progress.

    With None, the default, they keep a line of standard error up to date in a terminal or a
    notebook. True shows that line anywhere, and False nowhere. A function is called in its place,
    on the calling thread, with the stage's name and a fraction from 0 to 1. An exception from it
    stops the call.
    """
    global _shown_by
    _shown_by = shown_by


def _is_watched() -> bool:
    return "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())


class Meter:
    """The progress of one call. The library makes one when a call does not end at once."""

    def __init__(self) -> None:
        self._last_time = time.monotonic()
        self._width = 0

    def update(self, stage: str, fraction: float) -> None:
        """Shows where the call is."""
        if callable(_shown_by):
            _shown_by(stage, fraction)
            return
        is_wanted = _is_watched() if _shown_by is None else _shown_by
        if is_wanted and time.monotonic() - self._last_time >= _QUIET_SECONDS:
            self._last_time = time.monotonic()
            line = f"{stage} {fraction:.0%}".ljust(self._width)
            self._width = len(line)
            print("\r" + line, end="", file=sys.stderr, flush=True)

    def close(self) -> None:
        """Clears the line. Spaces do that in a notebook as well as in a terminal."""
        if self._width:
            print("\r" + " " * self._width + "\r", end="", file=sys.stderr, flush=True)
