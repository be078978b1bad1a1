"""A file as the pieces that could move: whole definitions or, of a class that is most of the file, its methods."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator
from pathlib import PurePosixPath

from msgspec import Struct

from contextbudget.code.names import names_in
from contextbudget.code.outline import Definition, DefinitionKind
from contextbudget.code.parsed_file import ParsedFile, Span
from contextbudget.languages.registry import Language
from contextbudget.repo.kinds import Kind, written_kind
from contextbudget.tokens.counter import Tokenizer

REST = -1
"""In place of a piece's index: whatever lies outside every piece, and so stays."""

_LARGE_CLASS = 4_000
_HUGE_CLASS = 12_000
_CLOSED_CLASSES = frozenset({"java", "kotlin", "javascript", "typescript", "tsx", "cpp", "scala", "vue", "svelte"})
"""Here a method cannot be written outside its class's file without changing its callers."""
_GO_RECEIVER = re.compile(r"func \((?:\w+ )?\s*\*?(\w+)")
_RUST_WHOLE = re.compile(r"\b(?:trait|mod)\b|\bimpl\b.*\bfor\b")
_OVERRIDE = re.compile(r"@[Oo]verride\b|\boverride\s")
_SPECIAL_NAME = re.compile(
    r"__\w+|_|main|init|new|constructor|initialize|default|register|pytest_\w+|pytestmark|logger|log|set[Uu]p\w*|tear[Dd]own\w*"
)


class Piece(Struct, frozen=True):
    """Overloads, and a type with its methods, are one piece."""

    name: str
    owner: str
    """The class that it is a member of, if that was too large to be one piece."""
    kind: DefinitionKind
    spans: tuple[Span, ...]
    tokens: int
    words: frozenset[str]
    is_fixed: bool
    """It cannot leave: a constructor, a field, an override, or what the file is named after."""

    @property
    def label(self) -> str:
        return f"{self.owner}.{self.name}" if self.owner else self.name


class Layout:
    def __init__(self, document: ParsedFile, language: Language, tokens: int, tokenizer: Tokenizer) -> None:
        self.path, self.tokens = document.path, tokens
        self._document, self.language, self._tokenizer = document, language, tokenizer
        self._is_closed = language.name in _CLOSED_CLASSES and written_kind(self.path) is not Kind.TEST
        self._children: dict[int | None, list[int]] = defaultdict(list)
        for index, definition in enumerate(document.outline.definitions):
            if definition.kind != "window":
                self._children[definition.parent].append(index)
        self.pieces = sorted(self._pieces(self._children[None], ""), key=lambda piece: piece.spans)
        self.owners = {piece.owner for piece in self.pieces} - {""}
        self.outer_names = frozenset(piece.owner or piece.name for piece in self.pieces)
        self._named: dict[str, list[int]] = defaultdict(list)
        for index, piece in enumerate(self.pieces):
            self._named[piece.name].append(index)
        self.uses = [self._used_by(piece) - {index} for index, piece in enumerate(self.pieces)]
        """For each piece, the others that it refers to."""
        self._at = {line: index for index, piece in enumerate(self.pieces) for line in _lines(piece.spans)}
        self._imports = set(_lines((found.start, found.end) for found in document.outline.imports)) - self._at.keys()
        self.import_tokens = tokenizer.count("\n".join(document.lines[line - 1] for line in sorted(self._imports)))
        loose = (line for at, line in enumerate(document.lines, 1) if at not in self._at and at not in self._imports)
        self._mentions = Counter(names_in("\n".join(loose), language))
        """How many pieces hold each name. The code outside them counts as one more."""
        self._mentions.update(word for piece in self.pieces for word in piece.words)

    def size(self, pieces: Iterable[int]) -> int:
        return sum(self.pieces[index].tokens for index in pieces)

    def wanted_outside(self, group: Collection[int]) -> set[int]:
        """Those of the pieces whose name the rest of the file holds."""
        inside = Counter(word for index in group for word in self.pieces[index].words)
        return {at for at in group if self._mentions[name := self.pieces[at].name] > inside[name]}

    def on_lines(self, lines: Iterable[int]) -> set[int]:
        """Blank lines and imports belong to whichever piece they came with."""
        return {self._at.get(line, REST) for line in lines if self.is_filled(line) and line not in self._imports}

    def holds(self, pattern: re.Pattern[str]) -> bool:
        return any(map(pattern.search, self._document.lines))

    def is_filled(self, line: int) -> bool:
        return line <= len(self._document.lines) and bool(self._document.lines[line - 1].strip())

    def named(self, names: frozenset[str], members: frozenset[str] = frozenset()) -> set[int]:
        found = {at for name in self._named.keys() & names for at in self._named[name] if not self.pieces[at].owner}
        found |= {at for name in self._named.keys() & members for at in self._named[name] if self.pieces[at].owner}
        return found | {REST} if self.owners & names else found

    def _used_by(self, piece: Piece) -> set[int]:
        """Outside its class, a method's name is as likely to be some other class's."""
        used = self.named(piece.words, piece.words)
        return {at for at in used if at == REST or self.pieces[at].owner in ("", piece.owner)}

    def _pieces(self, siblings: list[int], owner: str) -> Iterator[Piece]:
        groups: dict[str, list[int]] = defaultdict(list)
        for index in siblings:
            groups[(not owner and self._receiver(index)) or self._definition(index).name].append(index)
        texts = ["\n".join(map(self._document.excerpt, self._spans(group))) for group in groups.values()]
        for (name, group), text, tokens in zip(groups.items(), texts, self._tokenizer.count_each(texts), strict=True):
            piece = self._piece(name, owner, group, text, tokens)
            is_large = piece.tokens > _HUGE_CLASS or piece.tokens > max(_LARGE_CLASS, self.tokens / 2)
            # In Go, a file can hold methods of a type that another file declares.
            is_opened = is_large or all(map(self._receiver, group))
            members = [member for index in group for member in self._members(index, owner)] if is_opened else []
            if members:
                is_class = any(self._definition(index).kind != "module" for index in group)
                yield from self._pieces(members, name if is_class else "")
            else:
                yield piece

    def _members(self, index: int, owner: str) -> list[int]:
        definition = self._definition(index)
        if not owner and self._receiver(index):
            return [index]
        is_whole = self.language.name == "rust" and _RUST_WHOLE.search(self._signature(index))
        return self._children[index] if definition.kind in ("class", "module") and not is_whole else []

    def _piece(self, name: str, owner: str, group: list[int], text: str, tokens: int) -> Piece:
        first = self._definition(group[0])
        is_fixed = bool(_SPECIAL_NAME.fullmatch(name)) or _is_namesake(name, self.path)
        # In Elixir, attributes, types and callbacks belong to their module.
        is_fixed |= self.language.name == "elixir" and first.kind in ("value", "type")
        if owner:
            heading = self._document.excerpt((first.start, first.signature_end))
            is_fixed |= name == owner or first.kind == "value" or bool(_OVERRIDE.search(heading))
            is_fixed |= self._is_closed and first.kind == "function" and "static " not in heading
        return Piece(name, owner, first.kind, self._spans(group), tokens, names_in(text, self.language), is_fixed)

    def _spans(self, group: list[int]) -> tuple[Span, ...]:
        return tuple((definition.start, definition.end) for definition in map(self._definition, group))

    def _definition(self, index: int) -> Definition:
        return self._document.outline.definitions[index]

    def _signature(self, index: int) -> str:
        definition = self._definition(index)
        return self._document.excerpt((definition.signature_start, definition.signature_end))

    def _receiver(self, index: int) -> str:
        found = _GO_RECEIVER.match(self._signature(index)) if self.language.name == "go" else None
        return found[1] if found else ""


def _is_namesake(name: str, path: str) -> bool:
    stem = re.sub("[-_]", "", PurePosixPath(path).stem.lower())
    return name.lower().replace("_", "") in (stem, stem.removesuffix("s"))


def _lines(spans: Iterable[Span]) -> Iterator[int]:
    return (line for start, end in spans for line in range(start, end + 1))
