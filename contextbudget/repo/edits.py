"""Sorting a change's files into edits to review and files that get one line."""

from collections.abc import Iterator

from msgspec import Struct

from contextbudget._support.decoding import decode
from contextbudget._support.wording import shorten
from contextbudget.artifact.run import Omission
from contextbudget.config.tables import Scan
from contextbudget.errors import ContextBudgetError, InvalidInputError
from contextbudget.languages.registry import is_code
from contextbudget.repo import kinds
from contextbudget.repo.changes import Change, ChangedPath, Status
from contextbudget.repo.classify import Classifier
from contextbudget.repo.content import is_qt_catalogue
from contextbudget.repo.exemptions import Content, Exemptions
from contextbudget.repo.hunks import Hunk, diff_each
from contextbudget.repo.kinds import REVIEWABLE, Kind
from contextbudget.repo.snapshot import MAX_FILE_BYTES, Mode, Unread, text_of

_NO_LINES: dict[Status, str] = {
    "added": "new and empty",
    "renamed": "renamed from {}",
    "modified": "same text: its mode, line ends, encoding or notebook output changed",
}
_NEVER_SHOWN = (Kind.SECRET, Kind.BINARY, Kind.LOCK)
_LONGEST_LINK = 300


class Edit(Struct, frozen=True):
    status: Status
    path: str
    old_path: str
    kind: Kind
    before: str
    after: str
    hunks: tuple[Hunk, ...]
    withheld: str = ""
    """Why its text may reach no output. It counts toward the limits all the same, and is among the omissions too."""


def read_edits(change: Change, scan: Scan) -> tuple[list[Edit], list[Omission]]:
    names = {name for found in change.paths for name in (found.path, found.old_path)}
    classifier = Classifier.of_change(change, scan, names)
    exemptions = Exemptions(change, classifier)
    paths = sorted((part for found in change.paths for part in _as_judged(found)), key=lambda found: found.path)
    unshown = {found.path: why for found in paths if (why := exemptions.by_name(found))}
    links = change.head.texts(path for path, why in unshown.items() if why == Mode.SYMLINK)
    unshown |= {path: f"symlink to {shorten(target, _LONGEST_LINK)}" for path, target in links.items()}
    rest = [found for found in paths if found.path not in unshown]
    # Git unpacks the next files while these are decoded.
    old = change.base.read(found.old_path for found in rest if _was_a_file(found, change))
    new = change.head.read(found.path for found in rest)

    texts, kind_of = {}, {}
    for found, (_, after) in zip(rest, new, strict=True):
        before = next(old)[1] if _was_a_file(found, change) else None
        if before is Unread.TOO_LARGE and after is not Unread.TOO_LARGE:
            before = None
        if why := exemptions.by_content(found, before, after):
            unshown[found.path] = why
        else:
            before, after = _whole(found.old_path, before or b""), _whole(found.path, after)
            texts[found] = _texts(found, before, after)
            kind_of[found] = Kind.TRANSLATION if is_qt_catalogue(found.path, after) else kinds.written_kind(found.path)
    next(old, None)  # This lets git end.

    edits = []
    for (found, pair), hunks in zip(texts.items(), diff_each(list(texts.values())), strict=True):
        if not hunks:
            unshown[found.path] = _NO_LINES[found.status].format(found.old_path)
            continue
        if withheld := classifier.private.get(found.path, ""):
            unshown[found.path] = f"{withheld}, but counted"
        edits.append(Edit(found.status, found.path, found.old_path, kind_of[found], *pair, tuple(hunks), withheld))
    omissions = {path: Omission(path=path, reason=unshown[path]) for path in sorted(unshown)}
    for found in texts.keys() - {ChangedPath(edit.status, edit.path, edit.old_path) for edit in edits}:
        if found.status == "renamed":
            omissions[found.path]["old_path"] = found.old_path
    return edits, list(omissions.values())


def read_deleted(change: Change, scan: Scan) -> dict[str, str]:
    """The text of the deleted files that a reviewer may be shown."""
    paths = [found.path for found in change.paths if found.status == "deleted" and _was_a_file(found, change)]
    if not paths:
        return {}
    classifier = Classifier.of_change(change, scan, paths)
    return {
        path: text_of(path, data)
        for path, data in change.base.read(path for path in paths if classifier.by_name(path) in REVIEWABLE)
        if isinstance(data, bytes) and classifier.by_content(path, data) in REVIEWABLE
    }


def _as_judged(found: ChangedPath) -> Iterator[ChangedPath]:
    """A rename that would show a secret's old lines, or bring in or hide unread ones, is a deletion and a new file."""
    if found.status == "renamed":
        old, new = kinds.written_kind(found.old_path), kinds.written_kind(found.path)
        comes_alive = old in (Kind.DOCS, Kind.TRANSLATION) and is_code(found.path)
        if comes_alive or (old is not new and (old in _NEVER_SHOWN or new is Kind.SECRET)):
            yield ChangedPath("deleted", found.old_path, found.old_path)
            found = ChangedPath("added", found.path, found.path)
    yield found


def _was_a_file(found: ChangedPath, change: Change) -> bool:
    return found.status != "added" and change.base.items[found.old_path].mode is Mode.FILE


def _whole(path: str, content: Content) -> bytes:
    if content is Unread.TOO_LARGE:
        raise InvalidInputError(f"{path} is to be reviewed, but is over the limit of {MAX_FILE_BYTES:,} bytes.")
    if content is Unread.MISSING:
        raise ContextBudgetError(f"{path} could not be read, so the change cannot be measured.")
    return content


def _texts(found: ChangedPath, before: bytes, after: bytes) -> tuple[str, str]:
    """One line in another encoding can change how all the others are read. Lines of equal bytes are kept equal."""
    old, new = text_of(found.old_path, before), text_of(found.path, after)
    if before.isascii() or after.isascii() or old == new:
        return old, new
    old_lines, new_lines = _lines(before, old), _lines(after, new)
    if not old_lines or not new_lines or found.path.endswith(".ipynb"):
        return old, new
    readings = dict(old_lines)
    if all(readings.get(raw, line) == line for raw, line in new_lines):
        return old, new
    # Read in the wrong encoding, a line has a character for each of its bytes. One that changed is read alone.
    shared = {raw: min(line, readings[raw], key=len) for raw, line in new_lines if raw in readings}
    old, new = (
        "\n".join(shared[raw] if raw in shared else line if raw.isascii() else decode(raw) for raw, line in lines)
        for lines in (old_lines, new_lines)
    )
    return old, new


def _lines(data: bytes, text: str) -> list[tuple[bytes, str]]:
    """Each line's bytes and its text. There are none where the two cannot be paired, as in UTF-16."""
    raw, lines = data.replace(b"\r\n", b"\n").split(b"\n"), text.split("\n")
    return list(zip(raw, lines, strict=True)) if len(raw) == len(lines) and b"\0" not in data else []
