"""How long to wait before trying a server again, and when to give up."""

from random import SystemRandom

from groundup.models.remote.failures import Failure
from groundup.state.errors import GroundupError
from groundup.state.notices import duration
from groundup.state.settings import setting

DEFAULT_PATIENCE = 120
FAULT_RETRIES = 3  # a server that is down or broken seldom mends itself, while a busy one does
STEPS = (1, 2, 4, 8)  # seconds, on average. Longer ones would leave the unlucky waiting beside an idle server
LONGEST_ASKED_WAIT = 30.0

# Not the shared generator: a room that has all typed random.seed(0) would all come back at the same moment.
_jitter = SystemRandom()


def patience() -> int:
    """Return GROUNDUP_RETRY_SECONDS: the most that one call may spend waiting between its tries."""
    value = setting("GROUNDUP_RETRY_SECONDS", str(DEFAULT_PATIENCE))
    if not value.isdecimal() or len(value) > 5:
        raise GroundupError(
            "GROUNDUP_RETRY_SECONDS must be a whole number of seconds, below 100000, such as 120. Use 0 for no retries."
        )
    return int(value)


class Retries:
    """The retries of one call."""

    def __init__(self) -> None:
        self.count = self._faults = 0
        self._patience = patience()
        self._left = float(self._patience)
        self._last: Failure | None = None

    def next_wait(self, failure: Failure) -> float | None:
        """Return the seconds to wait after this failure, or None when it is time to give up."""
        asked = min(failure.asked_wait or 0.0, LONGEST_ASKED_WAIT)
        self._faults += not failure.busy
        is_lasting = not failure.passing or (failure.ends_if_repeated and failure == self._last)
        self._last = failure
        if is_lasting or self._faults > FAULT_RETRIES or self._left <= asked:
            return None
        step = STEPS[min(self.count, len(STEPS) - 1)]
        # Everyone who was turned away together was told the same time, so that is spread out too.
        seconds = min(max(asked, step / 2) + _jitter.uniform(0, step), self._left)
        self._left -= seconds
        self.count += 1
        return seconds

    def standing(self, failure: Failure) -> str:
        """Say which retry this is, and where they end."""
        if failure.busy:
            return f"retry {self.count}; giving up after {duration(self._patience)}"
        return f"retry {self._faults} of {'at most ' * failure.ends_if_repeated}{FAULT_RETRIES}"
