"""The solver's progress, which never runs backwards."""

from lsa_port.progress import Progress, checked_progress


class Meter:
    """Reports the steps of a job whose length is not known when it starts."""

    def __init__(self, progress: Progress) -> None:
        self._progress = checked_progress(progress)
        self._done = self._start = self._end = 0.0

    def begin(self, share_of_rest: float) -> None:
        """Start a step that is expected to take this share of the remaining time."""
        self._start = self._done
        self._end = 1 - (1 - self._done) * (1 - share_of_rest)
        self.report(0.0)

    def report(self, share_of_step: float = 0.0) -> None:
        """Call the callback, which may raise to cancel."""
        reached = self._end - (self._end - self._start) * (1 - share_of_step)
        self._done = max(self._done, reached)
        self._progress("Fitting the space", self._done)

    def finish(self) -> None:
        """Report that all is done."""
        self.begin(1.0)
        self.report(1.0)
