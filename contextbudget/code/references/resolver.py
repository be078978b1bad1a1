"""The questions that can be asked about the names in one state of a repository."""

from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from pkgutil import resolve_name
from typing import TYPE_CHECKING

from tree_sitter import Node

from contextbudget._support.decoding import decode
from contextbudget.code.imports.corpus import Sources, family_of, is_manifest
from contextbudget.code.references.answers import Missing, Referent, Relative, Symbol, Usages
from contextbudget.code.references.declarations import Declaration, Declarations
from contextbudget.code.references.kinship import Kinship, is_extension
from contextbudget.code.references.program import Target
from contextbudget.code.references.search import Search
from contextbudget.code.references.sites import site_of
from contextbudget.code.references.symbols import declaration_of, definitions_in, is_definition, symbol_of
from contextbudget.code.references.usages import is_also_a_use, role_at
from contextbudget.code.structure import first_line
from contextbudget.code.tree import Span
from contextbudget.languages.registry import MATCHED_BY_NAME, extension
from contextbudget.repo.snapshot import Mode, Snapshot

if TYPE_CHECKING:
    from contextbudget.code.namesakes.search import Namesakes

_MAX_FILE_BYTES = 2_000_000
_MAX_DECLARATIONS = 40


class Resolver:
    """Reads nothing but `paths`, and nothing before it is asked. A file in another language gives empty answers."""

    def __init__(self, snapshot: Snapshot, paths: Iterable[str]) -> None:
        self._snapshot = snapshot
        items = snapshot.items
        self._paths = {path for path in paths if path in items and items[path].mode is Mode.FILE}
        self._contents: dict[str, bytes] = {}
        self._trees: dict[tuple[str, bytes], Declarations] = {}
        self._programs: dict[str, Kinship] = {}
        self._namesakes: dict[str, Namesakes] = {}
        self._head: Resolver | None = None
        self._changed: set[str] = set()

    def before(self, base: Snapshot, changed: Iterable[str]) -> "Resolver":
        """The state before a change. Only the changed paths are read from `base`; the rest is shared with this one."""
        changed = set(changed)
        earlier = Resolver(base, changed)
        earlier._paths |= self._paths - changed
        earlier._head, earlier._changed, earlier._trees = self, changed, self._trees
        return earlier

    def contents(self, paths: Iterable[str]) -> Mapping[str, bytes]:
        """The bytes of those that may be read. No file is read twice."""
        paths = [path for path in paths if path in self._paths]
        missing = [path for path in paths if path not in self._contents]
        if self._head:
            self._contents |= self._head.contents(path for path in missing if path not in self._changed)
            missing = [path for path in missing if path in self._changed]
        for path, data in self._snapshot.read(missing, _MAX_FILE_BYTES):
            self._contents[path] = _searchable(data) if isinstance(data, bytes) else b""
        return {path: self._contents[path] for path in paths}

    def program(self, path: str) -> Kinship | None:
        family = family_of(path) if path in self._paths else None
        if family and family not in self._programs:
            sources = (each for each in self._paths if family_of(each) == family)
            manifests = (each for each in self._paths if each.endswith(("json", "mod", "toml")) and is_manifest(each))
            self._programs[family] = Kinship(Sources(sources, manifests, self.contents), self._trees)
        return self._programs[family] if family else None

    def _by_name(self, path: str) -> "Namesakes | None":
        suffix = extension(path) if path in self._paths else ""
        if suffix in MATCHED_BY_NAME and suffix not in self._namesakes:
            kind = resolve_name(f"contextbudget.code.namesakes.{MATCHED_BY_NAME[suffix]}")
            sources = (each for each in self._paths if extension(each) == suffix)
            self._namesakes[suffix] = kind(Sources(sources, filter(is_manifest, self._paths), self.contents))
        return self._namesakes.get(suffix)

    def definitions(self, path: str, spans: Sequence[Span] | None = None) -> list[Symbol]:
        """Those that touch the spans of lines, or all, each before those inside it."""
        program, namesakes = self.program(path), self._by_name(path)
        found = namesakes.definitions(path, spans) if namesakes else []
        return found + [symbol_of(each) for each in definitions_in(program.file(path), spans)] if program else found

    def meanings(self, path: str, spans: Sequence[Span]) -> list[Referent]:
        """The definitions that the names on some lines refer to, in file order. Local variables are left out."""
        matched = namesakes.meanings(path, spans) if (namesakes := self._by_name(path)) else []
        if (program := self.program(path)) is None:
            return matched
        file = program.file(path)
        names = (node for node in file.walk(spans) if file.is_name(node))
        found = dict.fromkeys(meaning for node in names for meaning in _meanings(program, file, node))
        return sorted([*found, *matched], key=lambda meaning: meaning.line)

    def missing(self, path: str, spans: Sequence[Span], names: Container[str]) -> Iterator[Missing]:
        """Of these names on some lines, those that are looked for in a class or a module which does not have them."""
        if (program := self.program(path)) is None:
            return
        file = program.file(path)
        for node in (node for node in file.walk(spans) if file.is_name(node) and file.name(node) in names):
            if file.import_around(node) or not file.declared_by(node):
                yield from _missing(program, file, node)

    def usages(self, symbols: Iterable[Symbol], effort: float = 1) -> dict[Symbol, Usages]:
        """Who refers to each. `effort` scales the limit on the work for a name that very many files hold."""
        found = {}
        for symbol in symbols:
            if (namesakes := self._by_name(symbol.path)) and symbol in namesakes.symbols(symbol.path):
                found[symbol] = namesakes.usages(symbol)
                continue
            program = self.program(symbol.path)
            target = program and declaration_of(program.file(symbol.path), symbol)
            found[symbol] = Search(program, target, effort).run() if program and target else Usages()
        return found

    def relatives(self, symbol: Symbol) -> list[Relative]:
        program = self.program(symbol.path)
        target = program and declaration_of(program.file(symbol.path), symbol)
        return list(_relatives(program, target)) if program and target else []


def _searchable(data: bytes) -> bytes:
    """UTF-16 hides names from a search for bytes, and lines that end in CR alone are lines to the rest of a pack."""
    return decode(data).encode() if b"\0" in data[:4] or (b"\n" not in data and b"\r" in data) else data


def _meanings(program: Kinship, file: Declarations, node: Node) -> Iterator[Referent]:
    declared = file.declared_by(node)
    if declared and not is_also_a_use(declared):
        return
    name, (found, _) = file.name(node), program.resolve(file, node)
    if not found.targets and (found.blind or file.ways.extension_methods):
        found = found._replace(targets=tuple(program.guess(file, name, site_of(file, node).use, found)), sure=False)
    for each in (found, program.constructors(file, node)):
        for target in _shown(program, each.targets[:_MAX_DECLARATIONS]):
            if target is not declared:
                yield Referent(name, first_line(node), symbol_of(target), each.sure, role_at(file, node)[0])


def _missing(program: Kinship, file: Declarations, node: Node) -> list[Missing]:
    name, (found, _) = file.name(node), program.resolve(file, node)
    # A shell's variable may come from the environment.
    if found.targets or site_of(file, node).use == "variable" or program.may_take_any_member(found.receivers):
        return []
    may_be_an_extension = bool(found.receivers) and file.ways.extension_methods
    if may_be_an_extension and (name in program.imports(file) or any(map(is_extension, program.namesakes(file, name)))):
        return []
    # The other full names that were tried include those of type parameters, and of modules that a macro fills.
    modules = {key[0] for key in found.missed if key[1:] == (name,) and key[0] in program.corpus.paths}
    homes = sorted(modules.union(each.file.path for each in found.receivers))
    certain = found.sure and not found.outside and not may_be_an_extension and len(homes) == 1
    return [Missing(name, home, certain) for home in homes]


def _shown(program: Kinship, targets: Sequence[Target]) -> list[Declaration]:
    """A function's body rather than its prototypes, and a variable's first declaration rather than every assignment."""
    groups: dict[object, list[Declaration]] = {}
    for each in (each for each in targets if isinstance(each, Declaration) and is_definition(each)):
        groups.setdefault((program.key(each), each.kind == "function"), []).append(each)
    shown = []
    for group in groups.values():
        if group[0].kind == "function":
            shown += [each for each in group if "body" in each.captures] or group
        else:
            shown.append(min(group, key=lambda each: ("assigned" in each.captures, "type" not in each.captures)))
    return shown


def _relatives(program: Kinship, target: Declaration) -> Iterator[Relative]:
    file, certain = target.file, not target.file.ways.structural
    halves = [each for each in file.named(target.name) if each.scope == target.scope and not each.owner]
    if file.ways.prototypes:
        halves = list(program.visible(file, program.declared(file, program.holder_key(target), target.name), "call"))
    for half in halves:
        is_same = not file.ways.overloads or program.parameter_types(half) == program.parameter_types(target)
        if (
            half.kind == target.kind == "function"
            and is_same
            and ("body" in half.captures) != ("body" in target.captures)
        ):
            yield Relative(symbol_of(half), "declaration")
    if not target.is_member or target.is_constructor or target.is_private:
        return
    others = [each for each in program.namesakes(file, target.name) if each is not target]
    above = [each for each in others if program.implements(target, each)] if not certain else program.overridden(target)
    yield from (Relative(symbol_of(each), "overridden", certain) for each in above)
    for other in others:
        if program.implements(other, target):
            yield Relative(symbol_of(other), "override", certain)
        elif other not in above and any(program.implements(other, base) for base in above):
            yield Relative(symbol_of(other), "sibling", certain)
