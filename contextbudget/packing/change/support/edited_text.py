"""The names and lines of a change's edits, for finding code that resembles them."""

import re
from collections.abc import Iterable, Sequence, Set

from msgspec import Struct

from contextbudget._support.terms import STOP_WORDS, parts, words
from contextbudget.packing.change.core import CoreFile

# A member, a call, or a name that no sentence would hold. That leaves out keywords, prose and most local variables.
_NAME = re.compile(
    r"\b(?=[^\W\d]\w{2,79}\b)(?:(?:(?<=[.@$:])|(?<=->))\w++|\w++(?=\()|(?=_*+[^\W_]++_|\w[a-z\d]*+[A-Z])\w++)"
)
_TELLING_LINE = re.compile(r"(?!(?:import|from|use|using|require|package|#include)\b|@)(?=.*\w\W+\w).{18,200}")
COMMENT_MARKS = ("*", "/", "#")
_KEYWORDS = {"this", "self", "super", "new", "pub", "for", "while", "func", "function", "null", "NULL", "property"}
_BESIDE = 4
_OPENING = 1_500
"""The characters of a description whose plain words count. After those come logs and checklists."""


class EditedText(Struct, frozen=True):
    names: set[str]
    """On the added and removed lines."""
    words: set[str]
    """That those names are made of."""
    names_around: set[str]
    """Anywhere in the core."""
    lost_names: set[str]
    """Those that the changed files no longer hold."""
    removed_lines: dict[str, str]
    """Those that the change does not add again, each with its file."""
    nearby_lines: dict[str, str]
    """Added lines of code, and unchanged ones beside an edit."""
    definitions: set[str]
    """The names of what is edited."""
    task_names: set[str]
    title_words: set[str]
    task_words: set[str]
    common: Set[str] = frozenset()
    """The names and lines that so many files hold that they are no reason to show anything."""


def edited_text(files: Sequence[CoreFile], definitions: set[str], task: str) -> EditedText:
    title, opening = (set(words(text)) - STOP_WORDS for text in (task.partition("\n")[0], task[:_OPENING]))
    found = EditedText(set(), set(), set(), set(), {}, {}, definitions, set(names_in(task)), title, opening)
    added: list[str] = []
    for file in files:
        path, rows = file.page.path, file.page.rows
        changed = [rows[row - 1] for row in sorted(file.hunks)]
        beside = [
            row for start, end in file.page.hunk_rows for row in rows[max(start - 1 - _BESIDE, 0) : end + _BESIDE]
        ]
        added += _telling(changed, "+")
        found.names.update(names_in("\n".join(changed)))
        found.names_around.update(names_in("\n".join(rows[row - 1] for row in file.rows)))
        found.removed_lines.update(dict.fromkeys(_telling(changed, "-"), path))
        found.nearby_lines.update({it: path for it in _telling(beside, "+ ") if not it.startswith(COMMENT_MARKS)})
    removed = {name for file in files for name in names_in("\n".join(file.page.removed))}
    found.lost_names.update(it for it in removed if not any(it in file.page.document.text for file in files))
    found.words.update(word for name in found.names for word in parts(name))
    for line in added:
        found.removed_lines.pop(line, None)
    return found


def names_in(text: str) -> list[str]:
    return [name for name in _NAME.findall(text) if name not in _KEYWORDS]


def is_compound(name: str) -> bool:
    """Whether it is made of several words, and so is unlikely to recur by chance."""
    return "_" in name.strip("_") or not (name[1:].islower() or name.isupper())


def _telling(rows: Iterable[str], marks: str) -> list[str]:
    """The lines of the rows with these marks, less imports, decorators and lines too short to be anyone's twin."""
    return list(filter(_TELLING_LINE.fullmatch, (row[1:].strip() for row in rows if row[0] in marks)))
