"""How long work reports its progress."""

from collections.abc import Callable

# Called with the step's name, the items done and the items in all (0 when unknown).
# It raises when the work has been cancelled, so call it where stopping is safe.
Progress = Callable[[str, int, int], None]


def silent(step: str, done: int, total: int) -> None:
    """Report nothing."""


def duration(seconds: float) -> str:
    if seconds < 90:
        return f"{max(1, round(seconds))} s"
    return f"{seconds / 60:.0f} min" if seconds < 5400 else f"{seconds / 3600:.1f} h"
