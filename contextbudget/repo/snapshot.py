"""The files of a commit, the index or a work tree, behind one interface."""

import posixpath
from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterable, Iterator
from enum import StrEnum
from functools import cached_property

from msgspec import Struct

from contextbudget._support.decoding import decode
from contextbudget._support.notebook import notebook_source
from contextbudget.errors import InvalidInputError
from contextbudget.repo.content import has_false_mark
from contextbudget.repo.git import Git
from contextbudget.repo.objects import Unread as Unread
from contextbudget.repo.objects import read_blobs

MAX_FILES = 500_000
MAX_FILE_BYTES = 32_000_000
_MAX_LINK_HOPS = 16


class Mode(StrEnum):
    FILE = "file"
    SYMLINK = "symlink"
    SUBMODULE = "submodule"
    SPECIAL = "not a regular file"


class TreeEntry(Struct, frozen=True, gc=False):
    mode: Mode
    version: Hashable
    """Changes whenever the content does: git's object name, or what the file system knows."""


GIT_MODES = {"120000": Mode.SYMLINK, "160000": Mode.SUBMODULE}


def text_of(path: str, data: bytes) -> str:
    """A repository file as a model should read it."""
    if has_false_mark(data):
        return "\ufffd" + decode(data[2:].lstrip(b"\0\xfe\xff"))
    return notebook_source(decode(data)) if path.endswith(".ipynb") else decode(data)


class Snapshot(ABC):
    def __init__(self, git: Git, name: str) -> None:
        self.git = git
        self.name = name

    @cached_property
    def items(self) -> dict[str, TreeEntry]:
        """Every file, by its path with forward slashes."""
        items = self._list()
        if len(items) > MAX_FILES:
            raise InvalidInputError(f"{self.git.folder} has over {MAX_FILES:,} files. Name a folder inside it.")
        return items

    @cached_property
    def top(self) -> "Snapshot":
        """The same state, seen from the top of the repository."""
        return self._seen_from(self.git.top) if self.git.prefix else self

    @cached_property
    def dot_files(self) -> dict[str, TreeEntry]:
        """Those with a step in their path that starts with a dot, among which are all the rules for other files."""
        return {path: item for path, item in self.items.items() if path[0] == "." or "/." in path}

    def newest_commit(self) -> str | None:
        """Where this state's history starts. A bare tree has none, nor has a repository with no commit yet."""
        return self.git.find_commit(self.name if isinstance(self, Commit) else "HEAD")

    def holding(self, items: dict[str, TreeEntry]) -> "Snapshot":
        """The same state with only these files: small enough to send to another process."""
        part = self._seen_from(self.git)
        part.items = items
        return part

    @abstractmethod
    def read(self, paths: Iterable[str], limit: int = MAX_FILE_BYTES) -> Iterator[tuple[str, bytes | Unread]]:
        """The content of listed files, in order. A symlink's content is its target, which is not followed."""

    @abstractmethod
    def _list(self) -> dict[str, TreeEntry]: ...

    @abstractmethod
    def _seen_from(self, git: Git) -> "Snapshot": ...

    def texts(self, paths: Iterable[str], limit: int = MAX_FILE_BYTES) -> dict[str, str]:
        """The text of those that can be read."""
        return {path: text_of(path, data) for path, data in self.read(paths, limit) if isinstance(data, bytes)}

    def resolve(self, path: str) -> str | None:
        """The file that a path leads to through symlinks, or None if it leads nowhere in this snapshot."""
        for _ in range(_MAX_LINK_HOPS):
            path = posixpath.normpath(path)
            steps = path.split("/")
            starts = ("/".join(steps[: depth + 1]) for depth in range(len(steps)))
            first = next((start for start in starts if start in self.items), None)
            if first is None or self.items[first].mode is not Mode.SYMLINK:
                return path if first == path and self.items[path].mode is Mode.FILE else None
            path = posixpath.join(posixpath.dirname(first), self.texts([first]).get(first, "/")) + path[len(first) :]
        return None

    def text(self, path: str, limit: int = MAX_FILE_BYTES) -> str | None:
        """The text of a file that must be read if it is there, such as a policy."""
        target = self.resolve(path)
        if target is None:
            if path in self.items:
                raise InvalidInputError(f"{path} does not lead to a file in the repository.")
            return None
        [(_, data)] = self.read([target], limit)
        if isinstance(data, Unread):
            raise InvalidInputError(f"{path}: {data}" + (f" of {limit:,} bytes." if data is Unread.TOO_LARGE else "."))
        return text_of(target, data)


class _Stored(Snapshot):
    """Files whose content is in git's object store."""

    def read(self, paths: Iterable[str], limit: int = MAX_FILE_BYTES) -> Iterator[tuple[str, bytes | Unread]]:
        if paths := list(paths):
            blobs = read_blobs(self.git, [str(self.items[path].version) for path in paths], limit)
            yield from zip(paths, blobs, strict=True)


class Commit(_Stored):
    """`name` is the object name of a commit or a tree."""

    def _list(self) -> dict[str, TreeEntry]:
        rows = (row.partition("\t") for row in self.git.fields("ls-tree", "-r", "-z", self.name))
        return {
            path: TreeEntry(GIT_MODES.get(about[:6], Mode.FILE), about.rpartition(" ")[2]) for about, _, path in rows
        }

    def _seen_from(self, git: Git) -> Snapshot:
        return Commit(git, self.name)


class Index(_Stored):
    def __init__(self, git: Git) -> None:
        super().__init__(git, "index")

    def _list(self) -> dict[str, TreeEntry]:
        rows = (row.partition("\t") for row in self.git.fields("ls-files", "--stage", "-z"))
        return {path: TreeEntry(GIT_MODES.get(about[:6], Mode.FILE), about[7:-2]) for about, _, path in rows}

    def _seen_from(self, git: Git) -> Snapshot:
        return Index(git)
