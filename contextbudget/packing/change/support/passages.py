"""A file's passages, and how much each resembles a change."""

import math
from bisect import bisect_left
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence, Set
from itertools import chain, islice

from msgspec import Struct

from contextbudget._support.terms import parts
from contextbudget.code.parsed_file import ParsedFile, Span
from contextbudget.packing.change.support.edited_text import COMMENT_MARKS, EditedText, is_compound, names_in
from contextbudget.packing.change.support.leads import Reason, Why
from contextbudget.packing.spans import lines_of
from contextbudget.ranking.chunks import Chunk, chunks_of

_WINDOW = 16
_NEAR = 40
"""The distance in lines at which nearness has halved."""


class Passage(Struct, frozen=True):
    """A definition, a window of a long one, or the lines between two."""

    span: Span
    first: int
    """Its first line that the core lacks. The other fields are about those lines alone."""
    size: int
    signals: dict[str, float]
    reasons: tuple[Reason, ...]
    """The best thing that can truly be said of it, if there is any."""
    is_heading: bool
    """Whether it holds imports, or what stands above the first definition, such as a licence."""


def passages(
    document: ParsedFile, edited: EditedText, shown: Set[int] = frozenset(), edits: Sequence[int] = ()
) -> list[Passage]:
    """`shown` are the file's lines in the core, and `edits` are those at which its hunks start and end, in order."""
    chunks = [window for chunk in chunks_of(document) for window in _windows(chunk, document)]
    unshown = [[line for line in range(chunk.start, chunk.end + 1) if line not in shown] for chunk in chunks]
    texts = [[document.lines[line - 1].strip() for line in lines] for lines in unshown]
    names = [set(names_in("\n".join(text))) for text in texts]
    words = [{word for name in own for word in parts(name)} for own in names]
    twins = [{it for it in text if it in edited.removed_lines or it in edited.nearby_lines} for text in texts]
    rarity, word_rarity, line_rarity = map(_rarity, (names, words, twins))
    top = min((it.start for it in document.outline.definitions), default=1)
    heading = lines_of([(1, top - 1), *((it.start, it.end) for it in document.outline.imports)])
    found = []
    for at, chunk in enumerate(chunks):
        if not any(texts[at]):
            continue
        owner = chunk.owner if chunk.owner and chunk.owner.kind == "function" else None
        signals = {
            "names": _overlap(names[at], edited.names, rarity),
            "names_around": _overlap(names[at], edited.names_around, rarity),
            "mentions_edited": _overlap(names[at], edited.definitions, rarity),
            "words": _overlap(words[at], edited.words, word_rarity),
            "title_words": _overlap(words[at], edited.title_words, word_rarity),
            "task_words": _overlap(words[at], edited.task_words, word_rarity),
            "task_names": _overlap(names[at], edited.task_names, rarity),
            "lost_names": _overlap(names[at], edited.lost_names, rarity),
            "nearby_lines": _overlap(twins[at], edited.nearby_lines, line_rarity),
            "opens": float(bool(chunk.owner and chunk.start <= chunk.owner.start)),
            "comments": sum(line.startswith(COMMENT_MARKS) for line in texts[at]) / len(texts[at]),
            "removed_lines": _overlap(twins[at], edited.removed_lines, line_rarity),
            "named_in_task": float(not edited.task_names.isdisjoint(chunk.names)),
            "near": _NEAR / (_NEAR + _distance(chunk.span, edits)),
            "same_function": float(bool(owner and not _distance((owner.start, owner.end), edits))),
            "crowd": math.log(len(chunks) / 20),
        }
        telling = sorted(filter(is_compound, names[at] - edited.common), key=lambda it: (-rarity[it], it))
        reasons = tuple(islice(_reasons(document.path, edited, signals, sorted(twins[at] - edited.common), telling), 1))
        size, is_heading = sum(map(len, texts[at])) + len(texts[at]), not heading.isdisjoint(unshown[at])
        found.append(Passage(chunk.span, unshown[at][0], size, signals, reasons, is_heading))
    return found


def _reasons(
    path: str, edited: EditedText, signals: Mapping[str, float], twins: list[str], names: list[str]
) -> Iterator[Reason]:
    """Best first. The last two hold only of a changed file."""

    def twin_of(why: Why, origin: str) -> Reason:
        return Reason(why, ("another part of it" if origin == path else origin,))

    yield from (twin_of(Why.HAS_REMOVED_LINES, edited.removed_lines[it]) for it in twins if it in edited.removed_lines)
    if signals["same_function"]:
        yield Reason(Why.SAME_FUNCTION)
    yield from (Reason(Why.SHARES_NAMES, (name,)) for name in names if name in edited.names)
    if len(twins) > 1:
        yield twin_of(Why.HAS_NEARBY_LINES, edited.nearby_lines[twins[0]])
    yield from (Reason(Why.NAMED_IN_TASK, (name,)) for name in names if name in edited.task_names)
    yield from (Reason(Why.SHARES_NAMES_AROUND, (name,)) for name in names if name in edited.names_around)
    if signals["near"] and signals["names_around"]:
        yield Reason(Why.SHARES_STATE)
    if signals["near"] >= 1 / 3:
        yield Reason(Why.NEAR_THE_EDIT)


def _windows(chunk: Chunk, document: ParsedFile) -> Iterator[Chunk]:
    """Cut at a blank line where there is one near."""
    start = chunk.start
    while chunk.end - start >= 1.5 * _WINDOW:
        reach = range(start + _WINDOW, start + _WINDOW // 2, -1)
        cut = next((line for line in reach if not document.lines[line - 1].strip()), reach[0])
        yield Chunk(start, cut, chunk.owner, chunk.names)
        start = cut + 1
    yield Chunk(start, chunk.end, chunk.owner, chunk.names)


def _rarity(groups: Sequence[Set[str]]) -> dict[str, float]:
    """1 for what a single passage holds."""
    return {text: times**-0.75 for text, times in Counter(chain.from_iterable(groups)).items()}


def _overlap(own: Set[str], others: Collection[str], rarity: Mapping[str, float]) -> float:
    return math.log1p(math.fsum(map(rarity.__getitem__, filter(others.__contains__, own))))


def _distance(span: Span, lines: Sequence[int]) -> float:
    at = bisect_left(lines, span[0])
    return min((max(span[0] - line, line - span[1], 0) for line in lines[max(at - 1, 0) : at + 1]), default=math.inf)
