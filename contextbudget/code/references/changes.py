"""What a change does to the code that it leaves alone: names that are gone, and signatures that differ."""

from collections.abc import Iterator, Mapping, Sequence

from contextbudget.code.imports.rule import Spelling
from contextbudget.code.paths import by_nearness, module_name
from contextbudget.code.references.answers import Dangling, SignatureChange, Symbol, Usage
from contextbudget.code.references.declarations import Declaration, Declarations
from contextbudget.code.references.kinship import Kinship, is_common
from contextbudget.code.references.modules import Imported
from contextbudget.code.references.program import Found, Module
from contextbudget.code.references.resolver import Resolver
from contextbudget.code.references.signatures import breaks
from contextbudget.code.references.symbols import definitions_in, is_definition, symbol_of
from contextbudget.code.references.usages import usage_at
from contextbudget.code.structure import first_line, last_line
from contextbudget.code.tree import Span

_MAX_FILES = 60


def signature_changes(
    base: Resolver, head: Resolver, edits: Mapping[str, tuple[str, Sequence[Span], Sequence[Span]]]
) -> list[SignatureChange]:
    """The functions whose parameters differ. `edits` has, by old path, the new path and the removed and added lines."""
    changes = []
    for old_path, (new_path, removed, added_lines) in edits.items():
        names = _headings(base, old_path, removed) | _headings(head, new_path, added_lines)
        before, after = _functions(base, old_path, names), _functions(head, new_path, names)
        for name in (name for name in before if name in after):
            kept = {old.parameters for old in before[name]} & {new.parameters for new in after[name]}
            added = [new for new in after[name] if new.parameters not in kept]
            for old in (old for old in before[name] if added and old.parameters not in kept):
                # An overload that is still there may take the old calls.
                new = min(added, key=lambda new: len(_breaks(old, new)))
                is_served = len(after[name]) > 1 and not all(_breaks(old, each) for each in after[name])
                changes.append(SignatureChange(old, new, () if is_served else _breaks(old, new)))
    return changes


def _headings(resolver: Resolver, path: str, spans: Sequence[Span]) -> set[str]:
    """The names of the functions whose parameters lie on some lines."""
    if not spans or (program := resolver.program(path)) is None:
        return set()
    listed = ((each.name, each.captures.get("parameters")) for each in definitions_in(program.file(path), spans))
    return {
        name
        for name, node in listed
        if node and any(start <= last_line(node) and first_line(node) <= end for start, end in spans)
    }


def _functions(resolver: Resolver, path: str, names: set[str]) -> dict[str, list[Symbol]]:
    program = resolver.program(path)
    named = [each for name in names for each in program.file(path).named(name)] if program else []
    functions: dict[str, list[Symbol]] = {}
    for symbol in sorted(map(symbol_of, filter(is_definition, named)), key=lambda symbol: symbol.offset):
        if symbol.parameters is not None:
            functions.setdefault(symbol.qualified_name, []).append(symbol)
    return functions


def _breaks(old: Symbol, new: Symbol) -> tuple[str, ...]:
    return breaks(old.parameters or (), new.parameters or ())


def dangling(base: Resolver, head: Resolver, removed: Mapping[str, Sequence[Span]]) -> list[Dangling]:
    """What the removed lines and files defined that the head still refers to, where the name now means nothing."""
    found = []
    for path, spans in removed.items():
        if (before := base.program(path)) is None:
            continue
        after = next(filter(None, map(head.program, before.corpus.paths)), None)
        if after is None:
            continue
        file, is_gone = before.file(path), path not in after.corpus.paths
        if is_gone and (imports := tuple(_imports_of(before, after, path))):
            name, end = module_name(path), file.syntax.source.count(b"\n") - 1
            found.append(Dangling(Symbol(path, name, name, "module", 1, max(end, 1), 1, 0), imports))
        for key, definition in _offered(before, file, None if is_gone else spans).items():
            if usages := tuple(_uses_of(before, after, file, key, definition)):
                found.append(Dangling(symbol_of(definition), usages))
    return found


def _offered(program: Kinship, file: Declarations, spans: Sequence[Span] | None) -> dict[tuple[str, ...], Declaration]:
    """By full name, what some lines define or pass on."""

    def is_inside(line: int) -> bool:
        return spans is None or any(start <= line <= end for start, end in spans)

    defined = (each for each in definitions_in(file, spans) if is_inside(first_line(each.place)))
    offered = {program.key(each): each for each in reversed(list(defined)) if not each.is_local}
    for name, imports in program.imports(file).items():
        for imported in imports if name not in ("", "*") else ():
            statement = imported.statement
            if any(map(is_inside, range(first_line(statement), last_line(statement) + 1))):
                for target in program.follow(imported, "value").targets[:1]:
                    if isinstance(target, Declaration) and imported.scope is None:
                        offered.setdefault((*program.scope_key(file, None), name), target)
    return offered


def _uses_of(
    before: Kinship, after: Kinship, home: Declarations, key: tuple[str, ...], definition: Declaration
) -> Iterator[Usage]:
    name = key[-1]
    if definition.is_constructor or name.startswith("__") or _still_exists(after, home, key):
        return
    is_import = before.key(definition) != key
    is_own = definition.is_private or (is_import and not _passes_on(before, home, name))
    paths = [home.path] if is_own else after.corpus.holding(name)
    clue = key[-2] if definition.is_member else module_name(home.path)
    likeliest = sorted(by_nearness(paths, home.path), key=lambda path: not after.corpus.has(path, clue))
    for path in (path for path in likeliest[:_MAX_FILES] if path in after.corpus.paths):
        file = after.file(path)
        for node in file.mentions(name):
            found, receivers = after.resolve(file, node)
            if found.targets or key not in found.missed or not found.sure or file.declared_by(node):
                continue
            spelling: Spelling = "selected" if receivers else "imported" if file.import_around(node) else "bare"
            if after.rule(file).may_be_provided(home.path, name, spelling):
                continue
            if any(each.has_error for each in file.ancestors(node, 3)):
                continue
            if not _may_come_from_elsewhere(before, after, file, found, definition):
                yield usage_at(after, file, node, certain=True)


def _passes_on(program: Kinship, file: Declarations, name: str) -> bool:
    return any(imported.is_passed_on for imported in program.imports(file).get(name, ()))


def _still_exists(after: Kinship, home: Declarations, key: tuple[str, ...]) -> bool:
    """A quick way out for a definition that was only edited."""
    if home.path not in after.corpus.paths:
        return False
    return any(not each.is_local and after.key(each) == key for each in after.file(home.path).named(key[-1]))


def _may_come_from_elsewhere(
    before: Kinship, after: Kinship, file: Declarations, found: Found, definition: Declaration
) -> bool:
    """Whether something that the resolver cannot follow may provide the name now."""
    name, rule = definition.name, after.rule(file)
    # A line that looks like a new declaration of it: under a macro, in a decorator, in text that did not parse.
    for path in rule.declarers(name):
        is_changed = after.corpus.data(path) != before.corpus.data(path)
        if is_changed and not after.file(path).named(name) and not before.rule(file).declarers(name, [path]):
            return True
    if not definition.is_member or not file.ways.inherits:
        return found.outside and not file.ways.implicit_self
    if any(after.may_add(each, found.receivers) for each in after.namesakes(file, name)):
        return True
    if after.may_take_any_member(found.receivers):
        return True
    text = definition.file.text(definition.captures.get("outer", definition.node))
    overrode = is_common(name) or any(word in text for word in ("super", "verride"))
    is_trait_method = (
        definition.holder is not None and definition.holder.kind == "extension" and definition.holder.bases
    )
    return bool(is_trait_method) or (overrode and (found.outside or is_common(name)))


def _imports_of(before: Kinship, after: Kinship, path: str) -> Iterator[Usage]:
    """The imports that led to a file that is gone, and now lead nowhere."""
    module = Module((path,))
    for importer in by_nearness(after.corpus.holding(module_name(path)), path)[: _MAX_FILES * 4]:
        file = after.file(importer)
        statements = {
            imported.statement: None
            for imports in after.imports(file).values()
            for imported in imports
            if module_name(path) in file.text(imported.statement) and _is_broken(before, after, imported, module)
        }
        for node in statements:
            yield Usage(importer, first_line(node), first_line(node), last_line(node), "import", certain=True)


def _is_broken(before: Kinship, after: Kinship, imported: Imported, module: Module) -> bool:
    """The file may be what is imported, or the module that it is taken from. An alias asks for the whole of `a.b`."""
    binding = imported.binding
    for shorter in (binding._replace(alias="_"), binding._replace(name="", alias="_")):
        attempt = imported._replace(binding=shorter)
        if module in before.follow(attempt, "type").targets and not after.follow(attempt, "type").targets:
            return not after.follow(imported._replace(binding=binding._replace(alias="_")), "value").targets
    return False
