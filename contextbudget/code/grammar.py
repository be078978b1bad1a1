"""Syntax trees and compiled queries, each loaded when first needed."""

import re
import time
from collections import deque
from functools import cache, partial
from importlib import import_module
from pathlib import Path
from weakref import WeakValueDictionary

import tree_sitter

from contextbudget._support import worker
from contextbudget.code.hazards import unsafe_to_parse, unsafe_to_query, without_long_repeats
from contextbudget.languages.registry import Language

_QUERIES = Path(__file__).parents[1] / "languages" / "queries"
_SHORT_CODE_BYTES = 1500
_CHUNK_BYTES = 1024
_LONGEST_KEPT = 100_000
# The parser's work is limited by counting its calls back, not by a clock, so that every machine agrees.
# Real code takes one call for 50 bytes or more.
_BYTES_PER_CALL = 12
_SPARE_CALLS = 200
# Recovering from one endless error is slow without making more calls. `unsafe_to_query` refuses such a tree
# long before it takes this much processor time, so stopping here only reaches that verdict sooner.
_SPARE_SECONDS = 2.0
_SECONDS_PER_BYTE = 5e-6


@cache
def _grammar(language: Language) -> tree_sitter.Language:
    module, _, function = language.grammar.partition(":")
    return tree_sitter.Language(getattr(import_module(module), function)())


@cache
def query(language: Language) -> tree_sitter.Query:
    files = [(_QUERIES / f"{name}.scm").read_text("utf-8") for name in language.queries]
    return tree_sitter.Query(_grammar(language), "\n".join(files))


class _Meter:
    """Feeds the parser, and stops it when it has done too much.

    A tree keeps its reader, and the collector cannot see through a tree: this must never refer to a node.
    """

    def __init__(self, source: bytes, size: int | None = None) -> None:
        self._source = source
        self._calls_left = _SPARE_CALLS + (size or len(source)) // _BYTES_PER_CALL
        self._give_up_at = time.thread_time() + _SPARE_SECONDS + len(source) * _SECONDS_PER_BYTE

    def read(self, offset: int, _point: tree_sitter.Point) -> bytes:
        return b"" if self.spent() else self._source[offset : offset + _CHUNK_BYTES]

    def spent(self, *_progress: object) -> bool:
        self._calls_left -= 1
        if self._calls_left % 128 == 0 and time.thread_time() > self._give_up_at:
            self._calls_left = -1
        return self._calls_left < 0


class Syntax:
    """The syntax tree of one text. `root` is None if it was refused, or the parser crashed or had to be stopped."""

    def __init__(self, language: Language, text: str) -> None:
        self.language = language
        if language.is_component and not unsafe_to_parse(language, text):
            from contextbudget.code.components import script_of

            text = script_of(text, language.name)
        # Some scanners misread a last line that has no newline.
        self.source = text.encode(errors="replace") + b"\n"
        if language.ignored:
            self.source = re.sub(language.ignored, lambda found: b" " * len(found[0]), self.source)
        is_refused = unsafe_to_parse(language, text) or _repeats_an_error(language, self.source)
        self.root = None if is_refused else _parse(language, _Meter(self.source))

    def text(self, node: tree_sitter.Node) -> str:
        return self.source[node.start_byte : node.end_byte].decode(errors="replace")

    def may_declare(self, node: tree_sitter.Node) -> bool:
        source, telltales = self.source[node.start_byte : node.end_byte], self.language.telltales
        return not telltales or len(source) > _SHORT_CODE_BYTES or any(map(source.__contains__, telltales))

    def inside(self, brackets: tree_sitter.Node) -> tree_sitter.Node | None:
        """What stands between a node's first and last token, parsed as if it were a file."""
        first, last = brackets.child(0), brackets.child(brackets.child_count - 1)
        if first is None or last is None or first.end_byte >= last.start_byte:
            return None
        between = tree_sitter.Range(first.end_point, last.start_point, first.end_byte, last.start_byte)
        return self._part(between)

    def again(self, node: tree_sitter.Node) -> tree_sitter.Node | None:
        """A node's text parsed as if it were a file."""
        return self._part(node.range)

    def _part(self, part: tree_sitter.Range) -> tree_sitter.Node | None:
        return _parse(self.language, _Meter(self.source, part.end_byte - part.start_byte), [part])


_IN_USE: WeakValueDictionary[tuple[Language, str], Syntax] = WeakValueDictionary()
_RECENT: deque[Syntax] = deque(maxlen=8)


def syntax_of(language: Language, text: str) -> Syntax:
    """A file's outline and its references are read from one tree, whichever is asked for first."""
    if (syntax := _IN_USE.get((language, text))) is None:
        syntax = _IN_USE[language, text] = Syntax(language, text)
        if len(text) <= _LONGEST_KEPT:
            _RECENT.append(syntax)
    return syntax


def _repeats_an_error(language: Language, source: bytes) -> bool:
    """At the end of a repeated error the parser takes one quadratic step, which no meter can stop."""
    shorter = without_long_repeats(source)
    return len(shorter) < len(source) and _parse(language, _Meter(shorter)) is None


def _parse(language: Language, meter: _Meter, ranges: list[tree_sitter.Range] | None = None) -> tree_sitter.Node | None:
    parser = tree_sitter.Parser(_grammar(language), included_ranges=ranges)
    parse = partial(parser.parse, meter.read, progress_callback=meter.spent)
    if not worker.is_safe(parse):
        return None
    try:
        tree = parse()
    except ValueError:
        return None
    return None if meter.spent() or unsafe_to_query(tree.root_node) else tree.root_node
