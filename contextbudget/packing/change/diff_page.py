"""An edited file as a page: the rows of a unified diff with the whole file as its context."""

import re
from array import array
from bisect import bisect_left
from collections.abc import Iterable, Sequence, Set
from functools import cache, cached_property
from itertools import accumulate, repeat

from contextbudget._support.decoding import split_lines
from contextbudget._support.escaping import one_line
from contextbudget.artifact.run import Redaction, Strategy
from contextbudget.code.outline import Definition
from contextbudget.code.parsed_file import ParsedFile, Span
from contextbudget.packing.change.rows import DiffRows
from contextbudget.packing.pages import Page, block, describe, with_numbers
from contextbudget.packing.spans import lines_of, runs
from contextbudget.redaction.secrets import redact
from contextbudget.repo.edits import Edit

# Line ends to some compilers and not to others, changes of direction, and letters that only a model can see.
_HIDDEN = re.compile("[\r\x85\u2028-\u202e\u2066-\u2069\U000e0000-\U000e007f]")
_WHY_MORE = "More than the diff is shown because the file"


class DiffPage(Page):
    def __init__(self, edit: Edit, after: ParsedFile, origins: Sequence[tuple[str, str]] = ()) -> None:
        """`origins` are given if some lines were set aside: the file, and its text, that each hunk removes lines of."""
        marks: list[str] = []
        self.hunk_rows: list[Span] = []
        self.removed: list[str] = []
        self._removed_secrets: list[tuple[int, Redaction]] = []
        self._is_sifted = bool(origins)
        self._origins = [path for path, _ in origins]
        old_side, next_line = cache(_redacted), 1
        for hunk, (old_path, before) in zip(edit.hunks, origins or repeat((edit.path, edit.before)), strict=False):
            marks.append(" " * (hunk.new_start - next_line) + "-" * hunk.old_count + "+" * hunk.new_count)
            next_line, first = hunk.new_start + hunk.new_count, hunk.new_start + len(self.removed)
            self.hunk_rows.append((first, first + hunk.old_count + hunk.new_count - 1))
            for row, number in enumerate(range(hunk.old_start, hunk.old_start + hunk.old_count), first):
                old_lines, secrets = old_side(before)
                self.removed.append(old_lines[number - 1])
                for kind in secrets.get(number, ()):
                    self._removed_secrets.append((row, Redaction(path=old_path, line=number, kind=kind)))
        marks.append(" " * (len(after.lines) + 1 - next_line))
        self.edit = edit
        self._hunk_starts = [first for first, _ in self.hunk_rows]
        self._marks = "".join(marks)
        super().__init__(after, DiffRows(self._marks, after.lines, self.removed))

    @cached_property
    def hidden(self) -> str:
        """Where the first added line holds a character that cannot be seen, if one does."""
        text = self.document.text
        line, at = 1, 0
        for found in _HIDDEN.finditer(text) if "\r" in text or not text.isascii() else ():
            line, at = line + text.count("\n", at, found.start()), found.start()
            if self._marks[self._row_of(line) - 1] == "+":
                return f"line {line} holds the hidden character U+{ord(found[0]):04X}"
        return ""

    @cached_property
    def _old_lines(self) -> Sequence[int]:
        """How many lines of the old side the first n rows hold."""
        return array("i", accumulate(map("+".__ne__, self._marks), initial=0))

    @cached_property
    def _new_lines(self) -> Sequence[int]:
        if not self.removed:
            return range(len(self.rows) + 1)
        return array("i", accumulate(map("-".__ne__, self._marks), initial=0))

    def _row_of(self, line: int) -> int:
        return bisect_left(self._new_lines, line)

    def rows_of(self, spans: Iterable[Span]) -> set[int]:
        end = len(self.document.lines)
        clipped = ((max(first, 1), min(last, end)) for first, last in spans)
        return lines_of((self._row_of(first), self._row_of(last)) for first, last in clipped if first <= last)

    def render(self, rows: Set[int], *, outlined: bool = False, numbered: bool = False, why: Sequence[str] = ()) -> str:
        body, extents = [], []
        for first, last in runs(rows):
            new = _extent(self._new_lines, first, last)
            shown = self.rows[first - 1 : last]
            if numbered:
                lines = (None if row[0] == "-" else self._new_lines[at] for at, row in enumerate(shown, first))
                shown = with_numbers(shown, list(lines))
            body += [self.header((first, last)), *shown]
            extents.append((max(new[0], 1), max(new[0] + new[1] - 1, new[0], 1)))
        status = {"added": "new", "renamed": f"renamed from {self.edit.old_path}"}.get(self.edit.status, "changed")
        is_whole = all(all(map(rows.__contains__, range(first, last + 1))) for first, last in self.hunk_rows)
        cut = "" if is_whole else "some changed lines did not fit"
        sifted = "what only moved or was reformatted is not marked" if self._is_sifted else ""
        return block(
            self.path, [status, describe(extents), sifted, cut, self.hidden], "\n".join(body), "diff", why, _WHY_MORE
        )

    def header(self, rows: Span) -> str:
        (start, count), origin = _extent(self._old_lines, *rows), ""
        if self._is_sifted:
            # Lines that were set aside shift the old side, so it is counted from the nearest hunk.
            at = min(bisect_left(self._hunk_starts, rows[0]), len(self._hunk_starts) - 1)
            start = max(start + self.edit.hunks[at].old_start - self._old_lines[self._hunk_starts[at] - 1] - 1, 0)
            inside = self._origins[at : bisect_left(self._hunk_starts, rows[1] + 1)]
            others = [path for path in dict.fromkeys(inside) if path != self.edit.old_path]
            origin = f" moved from {one_line(', '.join(others))}" if others else ""
        return "@@ -{},{} +{},{} @@{}".format(start, count, *_extent(self._new_lines, *rows), origin)

    def left_out(self, rows: Set[int]) -> str:
        return "\n".join(
            row for first, last in runs(lines_of(self.hunk_rows) - rows) for row in self.rows[first - 1 : last]
        )

    def strategy(self, rows: Set[int], shown: Sequence[Definition]) -> Strategy:
        return "diff"

    def redactions(self, rows: Set[int]) -> list[Redaction]:
        kept = (secret for secret in self.document.secrets if self._row_of(secret.line) in rows)
        found = [Redaction(path=self.path, line=secret.line, kind=secret.kind) for secret in kept]
        found += [redaction for row, redaction in self._removed_secrets if row in rows]
        return list({tuple(redaction.values()): redaction for redaction in found}.values())


def _redacted(text: str) -> tuple[list[str], dict[int, list[str]]]:
    """The lines, and the kinds of secret that were on each."""
    text, secrets = redact(text)
    kinds: dict[int, list[str]] = {}
    for secret in secrets:
        kinds.setdefault(secret.line, []).append(secret.kind)
    return split_lines(text), kinds


def _extent(lines_before: Sequence[int], first: int, last: int) -> tuple[int, int]:
    """The start and count of one side, as a hunk header gives them."""
    count = lines_before[last] - lines_before[first - 1]
    return lines_before[first - 1] + bool(count), count
