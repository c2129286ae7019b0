"""Decides whether, and when, a failed call is tried again."""

import math
import random
import time
from dataclasses import dataclass

from mandel._errors import Error, must

# gRPC's deadlines overflow some centuries from now.
_LONGEST_SECONDS = 1e9
# It leaves the program's own seeded sequence alone.
_JITTER = random.SystemRandom()


@dataclass(frozen=True)
class Retry:
    """The pause, in seconds, doubles from `initial_backoff` to `max_backoff`."""

    max_attempts: int = 8
    initial_backoff: float = 0.1
    max_backoff: float = 2.0

    def __post_init__(self) -> None:
        for name, least in (("max_attempts", 1), ("initial_backoff", 0), ("max_backoff", 0)):
            if not getattr(self, name) >= least:
                raise must(name, f"be at least {least}", getattr(self, name))


class Schedule:
    """Follows one call."""

    def __init__(self, retry: Retry, timeout: float | None) -> None:
        self._deadline = time.monotonic() + (math.inf if timeout is None else float(timeout))
        self._max_backoff = retry.max_backoff
        self._backoff = min(retry.initial_backoff, retry.max_backoff)
        self._retries_left = retry.max_attempts - 1

    def seconds_left(self) -> float | None:
        left = self._deadline - time.monotonic()
        return max(left, 0) if left < _LONGEST_SECONDS else None

    def pause_after(self, error: Error, pushback: float | None) -> float | None:
        """Gives None if the error is the call's result. A negative pushback forbids a retry."""
        # Without pushback, RESOURCE_EXHAUSTED is gRPC's own, such as for an oversized message.
        is_busy = error.code == "RESOURCE_EXHAUSTED" and pushback is not None
        is_transient = (is_busy or error.code == "UNAVAILABLE") and (pushback or 0) >= 0
        pause = (pushback or 0) + _JITTER.uniform(0.5, 1) * self._backoff
        if not is_transient or self._retries_left < 1 or time.monotonic() + pause >= self._deadline:
            return None
        self._retries_left -= 1
        self._backoff = min(2 * self._backoff, self._max_backoff)
        return pause
