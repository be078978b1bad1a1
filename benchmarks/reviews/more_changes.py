"""More changes to fit on: commits of the same repositories, some whole and some with one file's edit held back."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from random import Random

from checkouts import Task, git
from commits import SourceCommit, sites_of, source_commits

from contextbudget.languages.registry import is_code

_LOOKED_AT = 4_000
_OF_EACH_KIND = 150
_MOST_FILES = 4
_MOST_SITES = 7
_FEWEST_WORDS = 4
_CHORE = re.compile(r"\b(?:typos?|bump|release|lint|docs?|chore|format)\b", re.I)


def more_changes(repo: str, clone: Path, scored: Sequence[Task]) -> list[Task]:
    """From before the newest of the scored commits, and none of those.

    Both kinds change source alone. Otherwise the lack of tests would give away which have an edit held back.
    """
    taken = {task["head"] for task in scored}
    newest = git(clone, "rev-list", "--no-walk", *sorted(taken)).split()[0]
    commits = [it for it in source_commits(clone, newest, _LOOKED_AT) if it.head not in taken and _is_usual(it)]
    whole = (_task(repo, commit, commit.sources) for commit in commits[::2])
    return [*islice(_held_back(repo, clone, commits), _OF_EACH_KIND), *islice(whole, _OF_EACH_KIND)]


def _is_usual(commit: SourceCommit) -> bool:
    sources, message = commit.sources, commit.message
    is_small = len(sources) <= _MOST_FILES and {"M"} <= set(sources.values()) <= {"A", "M"}
    is_described = len(message.split()) >= _FEWEST_WORDS and not _CHORE.search(message.partition("\n")[0])
    return is_small and is_described and all(map(is_code, sources))


def _held_back(repo: str, clone: Path, commits: Iterable[SourceCommit]) -> Iterator[Task]:
    for commit in (commit for commit in commits if len(commit.sources) > 1):
        held = Random(commit.head).choice([path for path, status in commit.sources.items() if status == "M"])
        if 0 < len(sites := sites_of(clone, commit, held)) <= _MOST_SITES:
            others = (path for path in commit.sources if path != held)
            yield _task(repo, commit, others) | {"sites": {held: [site[:2] for site in sites]}}


def _task(repo: str, commit: SourceCommit, changed: Iterable[str]) -> Task:
    base, head, message, _ = commit
    name = f"{repo}@{head[:10]}"
    return {"id": name, "repo": repo, "base": base, "head": head, "task": message, "changed": list(changed)}
