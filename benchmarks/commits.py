"""The commits of a clone, as material for more tasks."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from checkouts import git
from texts import without_people

from contextbudget.repo.kinds import Kind, kind_by_name

_HUNK = re.compile(r"^@@ -(\d+)(?:,(\d+))? \+\d+(?:,(\d+))? @@", re.M)


class SourceCommit(NamedTuple):
    base: str
    head: str
    message: str
    sources: dict[str, str]
    """The source files that it touches, each with git's letter for how."""


class Site(NamedTuple):
    """The lines that a hunk replaces. An insertion has none of its own."""

    first: int
    removed: int
    added: int


def source_commits(clone: Path, tip: str, limit: int) -> Iterator[SourceCommit]:
    """Among the newest `limit`, without merges."""
    options = ("--no-merges", "--no-renames", f"--max-count={limit}", "--name-status")
    for record in git(clone, "log", *options, "--format=%x00%H %P%x01%B%x01", tip).split("\0")[1:]:
        names, message, listing = record.split("\x01")
        head, _, base = names.partition(" ")
        edits = [line.split("\t") for line in listing.strip().splitlines()]
        if base and (sources := {path: status for status, path in edits if kind_by_name(path) is Kind.SOURCE}):
            yield SourceCommit(base, head, without_people(message), sources)


def sites_of(clone: Path, commit: SourceCommit, path: str) -> list[Site]:
    hunks = _HUNK.findall(git(clone, "diff", "-U0", commit.base, commit.head, "--", path))
    return [Site(int(first) + (removed == "0"), int(removed or 1), int(added or 1)) for first, removed, added in hunks]
