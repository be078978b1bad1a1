"""The changes that landed on a branch, each against the one before, and the files that each touched."""

from collections.abc import Iterable, Iterator
from contextlib import suppress

from msgspec import Struct

from contextbudget.languages.registry import LANGUAGES
from contextbudget.repo.diff_records import DiffRecord, records_by_commit
from contextbudget.repo.git import Git, GitError
from contextbudget.repo.history import Landing, landings
from contextbudget.repo.objects import promisors
from contextbudget.repo.snapshot import Snapshot

DIFF = ("--no-literal-pathspecs", "diff-tree", "--stdin", "-r", "--relative")
RENAMES = ("--find-renames", "-l400")
PARSED_CODE = [f"*{name}" for language in LANGUAGES for name in language.files]
_MAX_CHANGES = 1_000


class Landed(Struct, frozen=True):
    landing: Landing
    files: list[DiffRecord]


class Mainline(Struct, frozen=True):
    changes: list[Landed] = []
    """Newest first."""
    is_partial: bool = False
    """The clone lacks old contents, and none is downloaded, so no rename is seen."""


def read_mainline(git: Git, tip: str) -> Mainline:
    commits = landings(git, tip, _MAX_CHANGES)
    if not promisors(git):
        with suppress(GitError):  # Some old contents are missing all the same.
            return Mainline(_changes(git, commits, RENAMES))
    return Mainline(_changes(git, commits, ()), is_partial=True)


def changes_before(state: Snapshot) -> list[Landed]:
    """For a pack, which can do without them if the clone is damaged."""
    with suppress(GitError):
        if tip := state.newest_commit():
            return read_mainline(state.git, tip).changes
    return []


def with_current_paths(changes: Iterable[Landed]) -> Iterator[tuple[Landed, dict[str, DiffRecord]]]:
    """Each change's files by the paths that they have after the first. An earlier file of the same name is left out."""
    current: dict[str, str | None] = {}
    for change in changes:
        named = [(current.get(file.path, file.path), file) for file in change.files]
        yield change, {path: file for path, file in named if path}
        current |= {file.path: None for _, file in named if file.status in "ADR"}
        current |= {file.old_path: path for path, file in named if file.status in "DR"}


def pairs(commits: Iterable[Landing]) -> list[str]:
    """As `diff-tree --stdin` takes them. Given alone, a merge would be compared with nothing."""
    return [f"{landing.commit} {landing.parent}" for landing in commits]


def _changes(git: Git, commits: list[Landing], renames: tuple[str, ...]) -> list[Landed]:
    """Renames take the contents, so they are sought only where code both came and went. Other files can be huge."""

    def records(some: list[Landing], *options: str) -> dict[str, list[DiffRecord]]:
        stdin = "".join(f"{pair}\n" for pair in pairs(some)).encode()
        return records_by_commit(git.fields(*DIFF, "-z", *options, stdin=stdin)) if some else {}

    plain = records(commits, "--no-renames")
    suspects = [it for it in commits if renames and {"A", "D"} <= {file.status for file in plain.get(it.commit, ())}]
    for commit, renamed in records(suspects, *renames, "--diff-filter=R", "--", *PARSED_CODE).items():
        ends = {path for file in renamed for path in (file.path, file.old_path)}
        plain[commit] = [file for file in plain[commit] if file.path not in ends] + renamed
    return [Landed(it, plain.get(it.commit, [])) for it in commits]
