"""The outline of a file in one of the parsed languages."""

from contextbudget.code.definitions import definitions_of
from contextbudget.code.grammar import syntax_of
from contextbudget.code.outline import Import, Outline
from contextbudget.code.statements import imports_of
from contextbudget.code.structure import Structure, first_line, last_line
from contextbudget.code.tree import Tree
from contextbudget.languages.registry import Language


def source_outline(language: Language, text: str, lines: list[str]) -> Outline:
    syntax = syntax_of(language, text)
    definitions = definitions_of(Structure(syntax), lines)
    if syntax.root and syntax.root.has_error:
        from contextbudget.code.recovery import recovered

        definitions = recovered(definitions, syntax.root, lines, language.indented)
    return Outline(definitions, _imports(Tree(syntax), len(lines)))


def _imports(tree: Tree, line_count: int) -> tuple[Import, ...]:
    names: dict[tuple[str, int, int], list[str]] = {}
    for binding, statement in imports_of(tree):
        if binding.module:
            taken = names.setdefault((binding.module, first_line(statement), min(last_line(statement), line_count)), [])
            taken += [binding.name] if binding.name not in ("", "default", *taken) else []
    return tuple(Import(module, tuple(taken), *lines) for (module, *lines), taken in names.items())
