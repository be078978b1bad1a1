"""What git knows of how a snapshot came about."""

from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from itertools import takewhile

from msgspec import Struct

from contextbudget.advice.costs.inventory import Inventory
from contextbudget.advice.costs.patches import Patch, code_patches
from contextbudget.languages.registry import language_of
from contextbudget.repo.git import GitError
from contextbudget.repo.hunks import Hunk, diff_each
from contextbudget.repo.mainline import Landed, Mainline, read_mainline
from contextbudget.repo.snapshot import Commit, Mode, Snapshot
from contextbudget.repo.work_tree import Folder


class GitHistory(Struct, frozen=True):
    tip: Commit | None = None
    mainline: Mainline = Mainline()
    patches: dict[str, Patch] = {}
    """There are none in a partial clone."""
    uncommitted: list[str] = []
    """The files that may differ from the tip's."""
    is_shallow: bool = False

    def uncommitted_hunks(self, inventory: Inventory) -> dict[str, list[Hunk]]:
        """History numbers lines as the newest commit does, and a work tree may differ."""
        code = [path for path in self.uncommitted if path in inventory.kinds and language_of(path)]
        if not self.tip or not self.patches or not code:
            return {}
        items = self.tip.items
        committed = self.tip.texts(path for path in code if path in items and items[path].mode is Mode.FILE)
        hunks = diff_each([(old, inventory.text(path)) for path, old in committed.items()])
        return dict(zip(committed, hunks, strict=True))


def read_history(snapshot: Snapshot) -> GitHistory:
    git, is_commit = snapshot.git, isinstance(snapshot, Commit)
    if isinstance(snapshot, Folder) or not (tip := snapshot.newest_commit()):
        return GitHistory()
    mainline, is_shallow = read_mainline(git, tip), git.text("rev-parse", "--is-shallow-repository") == "true"
    try:
        patches = code_patches(git, mainline.changes) if mainline.changes and not mainline.is_partial else {}
    except GitError:  # Some old contents are missing all the same.
        mainline, patches = Mainline(mainline.changes, is_partial=True), {}
    differing = (
        [] if is_commit or not mainline.changes else git.compare_work_tree("-z", "--name-only", "--relative", tip)
    )
    return GitHistory(Commit(git, tip), mainline, patches, differing, is_shallow)


def since(changes: Sequence[Landed], seconds: int) -> list[Landed]:
    """Those of the stretch of time that ends with the newest. No clock has a say."""
    return list(takewhile(lambda change: change.landing.time > changes[0].landing.time - seconds, changes))


def day(time: int) -> str:
    return (datetime.fromtimestamp(0, UTC) + timedelta(seconds=time)).date().isoformat()
