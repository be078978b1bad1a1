"""Signals from git history. Without history they are simply absent."""

import math
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

from contextbudget._support.background import Background
from contextbudget.ranking.corpus import FOLDERS_KEPT, Source
from contextbudget.ranking.query import Query
from contextbudget.ranking.scoring import Matches, Signal, best_of
from contextbudget.ranking.search import Matcher, blanked
from contextbudget.repo.git import Git
from contextbudget.repo.history import SWEEPING, PastCommit, recent_commits

COMMITS = 2_000
_SIMILAR_COMMITS = 20
_HALF_LIFE = 60


def read_past(sources: Sequence[Source]) -> Background[list[PastCommit]]:
    return Background(lambda: [commit for source in sources for commit in _commits(source)])


def _commits(source: Source) -> list[PastCommit]:
    """The commits that led to the source, without those so sweeping that they say nothing of a file."""
    git, tip = source.snapshot.git, source.snapshot.newest_commit()
    commits = _history(git.folder, git.prefix, tuple(git.environment.items()), tip) if tip else []
    return [
        PastCommit(commit.name, commit.subject, list(map(source.labelled, commit.paths)))
        for commit in commits
        if len(commit.paths) <= SWEEPING
    ]


@lru_cache(maxsize=FOLDERS_KEPT)
def _history(folder: Path, prefix: str, environment: tuple[tuple[str, str], ...], tip: str) -> list[PastCommit]:
    """A live engine reads it again only after a commit."""
    return recent_commits(Git(folder, prefix, dict(environment)), tip, COMMITS)


class Past:
    def __init__(self, commits: Sequence[PastCommit], position: dict[str, int], matcher: Matcher) -> None:
        self._commits = commits
        self._files = [[position[path] for path in commit.paths if path in position] for commit in commits]
        self._subjects = Matches.in_texts(matcher, [blanked(commit.subject) for commit in commits], length_penalty=0.3)
        self.closest: dict[int, PastCommit] = {}
        """For a file, the commit to it whose subject is most like the task."""

    def similar(self, query: Query) -> Signal:
        likeness: Signal = defaultdict(float)
        for name, weight in (("title", 1.0), ("pairs", 1.0), ("names", 0.5), ("words", 0.1)):
            for at, score in self._subjects.score(query.groups[name]).items():
                likeness[at] += weight * score
        votes: Signal = {}
        for at in best_of(likeness, _SIMILAR_COMMITS):
            for file in self._files[at]:
                votes[file] = votes.get(file, 0.0) + likeness[at] ** 2 / math.sqrt(len(self._files[at]))
                self.closest.setdefault(file, self._commits[at])
        return votes

    def subjects_of(self, among: Sequence[int]) -> Matches:
        """The subjects of all the commits to a file, as one text. They speak of it in its users' words."""
        counts: dict[int, dict[int, float]] = {file: {} for file in among}
        lengths = dict.fromkeys(among, 0.0)
        for files, found in zip(self._files, self._subjects.counts.values(), strict=True):
            for file in files:
                if (own := counts.get(file)) is not None:
                    share = len(files) ** -0.5
                    lengths[file] += share
                    for term in found:
                        own[term] = own.get(term, 0.0) + share
        return Matches(self._subjects.matcher, counts, {file: 0.5 + lengths[file] / 20 for file in among})

    def recent(self, among: Sequence[int]) -> Signal:
        """How much each file has been worked on of late."""
        work = dict.fromkeys(among, 0.0)
        for age, files in enumerate(self._files[: 5 * _HALF_LIFE]):
            for file in work.keys() & files:
                work[file] += 0.5 ** (age / _HALF_LIFE) / math.sqrt(len(files))
        return {file: math.log1p(3 * amount) / 3 for file, amount in work.items()}
