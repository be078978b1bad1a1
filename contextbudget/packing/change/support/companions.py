"""The files that usually change with a change's files."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence

from msgspec import Struct

from contextbudget.repo.history import SWEEPING
from contextbudget.repo.mainline import Landed, with_current_paths

_DOUBT = 2
"""Commits added to every count, so that one commit in common is not yet a habit."""
_OFTEN = 0.15
"""Two busy files meet in a few commits by chance alone."""


class Companion(Struct, frozen=True):
    confidence: float
    """How surely it has changed when `origin` did, and `origin` when it did: the geometric mean."""
    times: int
    origin: str

    @property
    def is_habit(self) -> bool:
        return self.times > _DOUBT and self.confidence >= _OFTEN


def companions(past: Sequence[Landed], changed: Collection[str]) -> dict[str, Companion]:
    commits = [list(files) for change, files in with_current_paths(past) if len(change.files) <= SWEEPING]
    edits = Counter(path for paths in commits for path in paths)
    together: dict[str, Counter[str]] = defaultdict(Counter)
    for paths in commits:
        for path in filter(changed.__contains__, paths):
            together[path].update(paths)
    found: dict[str, Companion] = {}
    for origin, others in together.items():
        for path, times in others.items():
            confidence = times / ((edits[origin] + _DOUBT) * (edits[path] + _DOUBT)) ** 0.5
            if path not in changed and (path not in found or confidence > found[path].confidence):
                found[path] = Companion(confidence, times, origin)
    return found
