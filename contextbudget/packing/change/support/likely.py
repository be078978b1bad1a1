"""Leads that no reference proves: the rest of the changed files, twins, tests, and what changes together."""

import math
import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence, Set
from functools import cached_property
from heapq import nlargest

from msgspec import structs

from contextbudget.code.parsed_file import ParsedFile
from contextbudget.code.paths import by_nearness
from contextbudget.languages.registry import is_code
from contextbudget.packing.change.core import CoreFile
from contextbudget.packing.change.inquiry import Inquiry
from contextbudget.packing.change.support import weights
from contextbudget.packing.change.support.companions import companions
from contextbudget.packing.change.support.echoes import Echoes
from contextbudget.packing.change.support.edited_text import EditedText, edited_text
from contextbudget.packing.change.support.leads import Lead, Reason, Why
from contextbudget.packing.change.support.passages import Passage, passages
from contextbudget.packing.change.support.suspects import Signals, echoes_of, lacking, suspects
from contextbudget.repo.kinds import Kind
from contextbudget.repo.test_pairing import subject

# Sizes are in characters, of which a token of code has three or four.
_SMALL_FILE = 6_000
_REST_SHARE = 1 / 9
_MOST_OF_THE_REST = 36_000
_FILES_EXAMINED = 3
_LEAST_WORTH = 0.01
"""An unchanged file's worth is the chance that it should have changed. A passage has its share of that."""
_ENOUGH_FOR_A_HINT = 0.05
"""Below this worth, a file's history or name is not reason enough: something in its text has to match."""
_LEAST_WORTH_A_CHARACTER = 6e-6
_OVERHEAD = 60
_MOST_FOR_A_FILE = 12_000
_WHOLE_IF_SURE = 60_000
"""A file is shown whole if it is at most this long, times its worth."""
_LONGEST_WHOLE = 24_000
_REFERENCES = ("used", "caller", "lacks_used")
_FOR_A_REFERENCE = 6
"""A file with a sure reference is worth this many times more: it helps a reviewer even if it needs no change."""
_RARE = 15
"""What more files than this hold is given as no reason."""
_RARE_NEARBY = 3
_CLOSE_COMPANION = 0.4
_PASSAGES_OF_A_TEST = 2
_TEST_FOLDER = re.compile(r"(?:test|spec)s?_*$", re.IGNORECASE)


class Likely:
    def __init__(self, inquiry: Inquiry, paths: Set[str], task: str, linked: Sequence[Lead]) -> None:
        """`paths` are the changed files whose code changes, and not only its comments."""
        self._inquiry, self._linked = inquiry, linked
        self._files = [file for file in inquiry.core.files if file.page.path in paths]
        self.sources = [file for file in self._files if file.page.edit.kind is Kind.SOURCE]
        sources = [
            file for file in inquiry.core.files if file.page.edit.kind is Kind.SOURCE and is_code(file.page.path)
        ]
        self._edits_source = bool(sources)
        origins = {file.page.path for file in (*sources, *self._files)}
        together = companions(inquiry.past.result(), origins)
        self._companions = {it: found for it, found in together.items() if it not in inquiry.pages}
        edited = edited_text(sources or self._files, {symbol.name for symbol in inquiry.edited}, task)
        self._echoes = echoes_of(inquiry, edited) if sources else Echoes({}, {})
        spread = self._echoes.spread.items()
        common = {it for it, files in spread if files > (_RARE_NEARBY if _is_only_nearby(it, edited) else _RARE)}
        self.edited = structs.replace(edited, common=common)

    def small_files(self) -> Iterator[Lead]:
        for file in self.sources or self._files:
            if 0 < len(file.page.document.text) <= _SMALL_FILE:
                whole = (1, len(file.page.document.lines))
                yield Lead(file.page.path, (whole,), whole, (Reason(Why.SMALL_FILE),))

    def rest(self) -> list[Lead]:
        """The share of the larger changed files that has most to do with the edits, best first."""
        found, size = [], 0
        for file in (file for file in self.sources if len(file.page.document.text) > _SMALL_FILE):
            for passage in self.passages_of(file):
                chance, size = weights.chance(weights.OF_THE_REST, passage.signals), size + passage.size
                if passage.reasons:
                    found.append((chance, passage.size, _lead(file.page.path, passage, chance)))
        return _best(found, min(max(_SMALL_FILE, _REST_SHARE * size), _MOST_OF_THE_REST))

    def passages_of(self, file: CoreFile) -> list[Passage]:
        page, core = file.page, file.rows
        rows = (row for row, text in enumerate(page.rows, 1) if text[0] != "-")
        shown = {line for line, row in enumerate(rows, 1) if row in core}
        edits = sorted(
            line for it in page.edit.hunks for line in (it.new_start, it.new_start + max(it.new_count - 1, 0))
        )
        return passages(page.document, self.edited, shown, edits)

    @cached_property
    def suspects(self) -> dict[str, Signals]:
        if not self._edits_source:
            return {}
        return suspects(self._inquiry, self.edited, self._echoes, self._companions, self._linked, self._lacking)

    @cached_property
    def _lacking(self) -> dict[str, tuple[Reason, ...]]:
        return lacking(self._inquiry, self.edited, self._echoes)

    def elsewhere(self) -> Iterator[Lead]:
        """The passages of unchanged source files that may have had to change too, the likeliest file first."""
        chances = {path: weights.chance(weights.OF_A_FILE, signals) for path, signals in sorted(self.suspects.items())}
        tied = {path for path, signals in self.suspects.items() if 1 in map(signals.get, _REFERENCES)}
        worth = {path: chance * (_FOR_A_REFERENCE if path in tied else 1) for path, chance in chances.items()}
        best = nlargest(_FILES_EXAMINED, (it for it in worth if worth[it] >= _LEAST_WORTH), chances.__getitem__)
        for path, document in self._inquiry.documents(best).items():
            yield from self._of_a_suspect(document, chances[path], worth[path])

    def _of_a_suspect(self, document: ParsedFile, chance: float, worth: float) -> list[Lead]:
        """What resembles the change, then all but the licence of a short file. Passages with a reason come first."""
        path, signals, outline = document.path, self.suspects[document.path], document.outline
        history = 1 - weights.chance(weights.OF_A_FILE, signals | {"companion": 0.0}) / chance
        hint = self._habit(path) or (Reason(Why.NAMED_IN_TITLE),) * (signals["in_title"] == 1)
        lacks = self._lacking.get(path, ())
        more = lacks + hint * (worth >= _ENOUGH_FOR_A_HINT)
        top = min([it.start for it in outline.imports] + [it.start for it in outline.definitions], default=1)
        found = []
        for passage in passages(document, self.edited):
            share = weights.chance(weights.OF_A_PASSAGE, passage.signals)
            if worth * share < _LEAST_WORTH_A_CHARACTER * (passage.size + _OVERHEAD):
                continue
            own = chance * share
            if not passage.is_heading and _resembles_the_change(passage):
                found.append(
                    (own, passage.size, _lead(path, passage, own, lacks + hint if passage.reasons else more, history))
                )
            elif passage.span[1] >= top and _imports_something_alike(passage):
                imports = (max(passage.span[0], top), passage.span[1])
                found.append((own, passage.size, Lead(path, (imports,), imports, (), own, own * history)))
        leads = sorted(_best(found, _MOST_FOR_A_FILE), key=lambda lead: not lead.reasons)
        if len(document.text) <= min(_WHOLE_IF_SURE * worth, _LONGEST_WHOLE):
            whole = (top, len(document.lines))
            leads.append(Lead(path, (whole,), whole, more, chance, chance * history))
        return leads

    def tests_and_settings(self) -> Iterator[Lead]:
        """The closest passages of the tests that the change leaves alone, and of companions that are not source."""
        kinds = self._inquiry.kinds
        reasons = {
            path: self._habit(path)
            for path, companion in self._companions.items()
            if companion.confidence >= _CLOSE_COMPANION and self._habit(path) and kinds.get(path) is not Kind.SOURCE
        } | {test: (Reason(Why.NAMED_AS_TEST, (source,)),) for source, test in self._tests().items()}
        for path, document in self._inquiry.documents(reasons).items():
            found = passages(document, self.edited)
            related = [it for it in found if _is_about_the_edit(it) or len(found) <= _PASSAGES_OF_A_TEST]
            for passage in nlargest(
                _PASSAGES_OF_A_TEST, related, lambda it: weights.chance(weights.OF_A_PASSAGE, it.signals)
            ):
                yield _lead(path, passage, 0.5, reasons[path])

    def _tests(self) -> dict[str, str]:
        """For each changed source file whose test is not changed, the test that is named after it."""
        tests = defaultdict(list)
        for path, kind in self._inquiry.kinds.items() if self.sources else ():
            if kind is Kind.TEST and is_code(path):
                tests[subject(path)].append(path)
        paths = (file.page.path for file in self.sources)
        names = Counter(posixpath.basename(it) for it, kind in self._inquiry.kinds.items() if kind is Kind.SOURCE)
        named = {path: [it for it in tests[subject(path)] if _may_test(it, path, names)] for path in paths}
        return {
            it: by_nearness(paths, it)[0]
            for it, paths in named.items()
            if paths and self._inquiry.pages.keys().isdisjoint(paths)
        }

    def _habit(self, path: str) -> tuple[Reason, ...]:
        companion = self._companions.get(path)
        return (Reason(Why.CHANGES_WITH, (companion.origin,)),) if companion and companion.is_habit else ()


def _may_test(test: str, source: str, names: Counter[str]) -> bool:
    """A file that has the very name of the source is a fixture, an example or a build script, unless its place tells.

    `names` counts the source files by name. The top of the tests tells only of a name that just one has.
    """
    folder, name = posixpath.split(test)
    if name != posixpath.basename(source):
        return True
    is_mirrored = posixpath.basename(folder) == posixpath.basename(posixpath.dirname(source))
    return is_mirrored or (names[name] == 1 and bool(_TEST_FOLDER.search(folder)))


def _is_only_nearby(name: str, edited: EditedText) -> bool:
    return name in edited.names_around and name not in edited.names


def _resembles_the_change(passage: Passage) -> bool:
    return any(passage.signals[it] for it in ("names_around", "title_words", "removed_lines", "named_in_task"))


def _imports_something_alike(passage: Passage) -> bool:
    return passage.is_heading and any(passage.signals[it] for it in ("names_around", "words"))


def _is_about_the_edit(passage: Passage) -> bool:
    is_telling = any(reason.why is not Why.SHARES_NAMES_AROUND for reason in passage.reasons)
    return not passage.is_heading and bool(is_telling or passage.signals["mentions_edited"])


def _lead(path: str, passage: Passage, chance: float, more: tuple[Reason, ...] = (), history: float = 0.0) -> Lead:
    return Lead(path, (passage.span,), (passage.first, passage.first), passage.reasons + more, chance, chance * history)


def _best(found: list[tuple[float, int, Lead]], room: float) -> list[Lead]:
    """Of leads with their worth and size, those that give most for their size and together fit."""
    ordered = sorted(found, key=lambda it: -it[0] / math.sqrt(it[1]))
    return [lead for _, size, lead in ordered if (room := room - size) > 0]
