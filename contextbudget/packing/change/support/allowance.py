"""How much support a change earns. It grows with the words that really change, so a typo fix gets a tiny pack."""

import re
from collections import Counter

from msgspec import Struct

from contextbudget.code.comments import code_and_comments
from contextbudget.languages.registry import is_code
from contextbudget.packing.change.core import Core

_FOR_ANY_CODE = 2_500
_FOR_A_WORD_OF_CODE = 750
_MOST_FOR_CODE = 20_000
_FOR_A_WORD_OF_PROSE = 150
_MOST_FOR_COMMENTS = 3_000
_TYPO_WORDS = 4
_MESSAGE = re.compile(r"""(["'`])((?=[^"'`\n]{0,300}?\b[a-z]{2,} [a-z]{2,} [a-z])[^"'`\n]{0,300})\1""")


class Allowance(Struct, frozen=True):
    for_code: int
    for_instructions: int
    """Edits to docs and settings earn only this."""
    files: set[str]
    """Those in which code changes, and not only prose."""


def allowance_of(core: Core) -> Allowance:
    for_code = for_comments = for_prose = 0
    files = set()
    for file in core.files:
        # In a page's rows, what only moved or was reformatted is the same on both sides.
        before, after = ("\n".join(row[1:] for row in file.page.rows if row[0] != other) for other in "+-")
        if not is_code(file.page.path):
            for_prose += _for_prose(before, after)
            continue
        (old_code, old_prose), (code, prose) = _code_and_prose(before), _code_and_prose(after)
        for_comments += _for_prose(old_prose, prose)
        if words := _words_changed(old_code, code):
            for_code = max(for_code, _FOR_ANY_CODE) + _FOR_A_WORD_OF_CODE * words
            files.add(file.page.path)
    for_code = min(for_code + min(for_comments, _MOST_FOR_COMMENTS), _MOST_FOR_CODE)
    return Allowance(for_code, for_code + for_prose, files)


def _code_and_prose(text: str) -> tuple[str, str]:
    """Prose is the comments, and the strings that read as sentences."""
    code, comments = code_and_comments(text)
    parts = _MESSAGE.split(code)
    return " ".join(parts[::3]), " ".join([comments, *parts[2::3]])


def _for_prose(before: str, after: str) -> int:
    words = _words_changed(before, after)
    return _FOR_A_WORD_OF_PROSE * words if words > _TYPO_WORDS else 0


def _words_changed(before: str, after: str) -> int:
    old, new = before.split(), after.split()
    difference = Counter(old)
    difference.subtract(Counter(new))
    # Code that has only changed places is changed too.
    return sum(map(abs, difference.values())) or _TYPO_WORDS * (old != new)
