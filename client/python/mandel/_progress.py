"""Shows how far a long call has got."""

import shutil
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TypeAlias

_QUIET_SECONDS = 0.5
_SECONDS_BETWEEN_DRAWS = 0.1
_CELLS = 24


@dataclass(frozen=True)
class Progress:
    """News of a call. Its `share`, from 0 to 1, starts again with each stage."""

    share: float
    stage: str


Listener: TypeAlias = Callable[[Progress], object]


class _Bar:
    """One line of standard error, which terminals and notebooks redraw after a carriage return."""

    def __init__(self) -> None:
        self._next_draw = time.monotonic() + _QUIET_SECONDS
        self._drawn = ""

    def _draw(self, line: str) -> None:
        # In this order, so that `erase` knows of a line that Ctrl-C interrupts.
        padded, self._drawn = line.ljust(len(self._drawn)), line
        print("\r" + padded, end="", file=sys.stderr, flush=True)

    def show(self, progress: Progress) -> None:
        if time.monotonic() >= self._next_draw:
            self._next_draw = time.monotonic() + _SECONDS_BETWEEN_DRAWS
            cells = "#" * int(_CELLS * progress.share)
            line = f"[{cells:<{_CELLS}}] {progress.share:4.0%} {progress.stage}"
            self._draw(line[: shutil.get_terminal_size().columns - 1])

    def erase(self) -> None:
        if self._drawn:
            self._draw("")
            self._draw("")


@contextmanager
def listening(choice: Listener | bool | None) -> Iterator[Listener]:
    """None means a bar wherever someone is watching."""
    if choice is None:
        choice = "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())
    bar = _Bar()
    try:
        yield choice if callable(choice) else bar.show if choice else lambda _: None
    finally:
        bar.erase()
