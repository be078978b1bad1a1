"""More tasks to fit on: recent commits of the benchmark's repositories, each with its message as the task."""

import re
from collections.abc import Container, Iterator
from pathlib import Path

from checkouts import Task
from commits import SourceCommit, sites_of, source_commits

_LOOKED_AT = 1_500
_MOST_FILES = 3
_MOST_SITES = 8
_MOST_LINES = 120
_FEWEST_WORDS = 5
_CHORE = re.compile(
    r"\b(?:refactor|chore|lint|format|style|bump|docs?|docstrings?|comments?|typos?|release|revert|rename|clean ?up"
    r"|tests?|version|types?|typing|merge|move|unused)\b",
    re.I,
)


def commit_tasks(repo: str, clone: Path, tip: str, taken: Container[str]) -> Iterator[Task]:
    """Small fixes and features in existing source files, newest first, on any base that is not `taken`."""
    for commit in source_commits(clone, tip, _LOOKED_AT):
        base, head, text, sources = commit
        is_small = len(sources) <= _MOST_FILES and set(sources.values()) == {"M"}
        is_described = len(text.split()) >= _FEWEST_WORDS and not _CHORE.search(text.partition("\n")[0])
        if base not in taken and is_small and is_described and (sites := _sites(clone, commit)):
            yield {"id": f"{repo}@{head[:10]}", "repo": repo, "base": base, "task": text, "sites": sites}


def _sites(clone: Path, commit: SourceCommit) -> dict[str, list[tuple[int, int]]]:
    """The lines that the commit replaced, or nothing if it is large."""
    sites = {path: sites_of(clone, commit, path) for path in commit.sources}
    sizes = [site.removed + site.added for found in sites.values() for site in found]
    if len(sizes) > _MOST_SITES or sum(sizes) > _MOST_LINES or not all(sites.values()):
        return {}
    return {path: [site[:2] for site in found] for path, found in sites.items()}
