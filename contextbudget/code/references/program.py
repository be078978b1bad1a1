"""The files of one family of languages, parsed as they are needed, and the full names of their definitions."""

import re
from collections.abc import Callable, Hashable
from functools import wraps
from typing import Any, Concatenate, NamedTuple, ParamSpec, TypeVar

from tree_sitter import Node

from contextbudget.code.grammar import syntax_of
from contextbudget.code.imports.corpus import Sources
from contextbudget.code.imports.rule import ImportRule, Key
from contextbudget.code.references.declarations import Declaration, Declarations
from contextbudget.languages.registry import language_of

_Self = TypeVar("_Self", bound="Program")
_Result = TypeVar("_Result")
_Arguments = ParamSpec("_Arguments")
_Method = Callable[Concatenate[_Self, _Arguments], _Result]

_MAX_DEPTH = 70
_TITLE_PART = re.compile(r"\w+")


class Module(NamedTuple):
    key: Key


Target = Declaration | Module


class Found(NamedTuple):
    """What a name means."""

    targets: tuple[Target, ...] = ()
    sure: bool = True
    missed: frozenset[Key] = frozenset()
    """The full names that were tried and do not exist."""
    outside: bool = False
    """Whether code outside the repository may define it."""
    blind: bool = False
    """Whether it is a member of something whose type is unknown, or is known only in part."""
    receivers: tuple[Declaration, ...] = ()
    """The classes in which a member was looked for."""

    @property
    def declarations(self) -> list[Declaration]:
        return [target for target in self.targets if isinstance(target, Declaration)]

    def otherwise(self, later: "Found") -> "Found":
        """The outcome of going on to look elsewhere, after this search found nothing."""
        if later.targets:
            return later
        return later._replace(missed=self.missed | later.missed, outside=self.outside or later.outside)


def remembered(
    meanwhile: Any,
) -> Callable[[_Method[_Self, _Arguments, _Result]], _Method[_Self, _Arguments, _Result]]:
    """Work each answer out once. A question that leads back to itself, or too far, is answered with `meanwhile`.

    None is for questions that lead to no others.
    """

    def decorate(method: _Method[_Self, _Arguments, _Result]) -> _Method[_Self, _Arguments, _Result]:
        @wraps(method)
        def answer(self: _Self, /, *arguments: _Arguments.args, **_: _Arguments.kwargs) -> _Result:
            question = (method, *arguments)
            if question not in self.answers and (self.depth < _MAX_DEPTH or meanwhile is None):
                self.answers[question] = meanwhile
                self.depth += 1
                self.answers[question] = method(self, *arguments, **_)
                self.depth -= 1
            result: _Result = self.answers.get(question, meanwhile)
            return result

        return answer

    return decorate


class Program:
    def __init__(self, corpus: Sources, trees: dict[tuple[str, bytes], Declarations]) -> None:
        self.corpus = corpus
        self.answers: dict[Hashable, Any] = {}
        self.depth = 0
        self._trees = trees
        self._rules: dict[type[ImportRule], ImportRule] = {}

    def file(self, path: str) -> Declarations:
        content = path, self.corpus.data(path)
        if content not in self._trees:
            language = language_of(path)
            assert language is not None
            self._trees[content] = Declarations(path, syntax_of(language, self.corpus.text(path)))
        return self._trees[content]

    def rule(self, file: Declarations) -> ImportRule:
        if file.ways not in self._rules:
            self._rules[file.ways] = file.ways(self.corpus)
        return self._rules[file.ways]

    def named(self, file: Declarations, name: str) -> list[Declaration]:
        return file.named(name)

    def named_by(self, file: Declarations, node: Node) -> Target | None:
        """The class or module that an expression names."""
        raise NotImplementedError

    def key(self, target: Target) -> Key:
        if isinstance(target, Module):
            return target.key
        if "title" in target.captures:
            return (*self.holder_key(target), *_TITLE_PART.findall(target.file.text(target.captures["title"])))
        if target.kind == "extension":
            return self.holder_key(target)
        return (*self.holder_key(target), target.name or str(target.node.start_byte))

    @remembered(meanwhile=("?",))
    def holder_key(self, declaration: Declaration) -> Key:
        file, owner = declaration.file, declaration.captures.get("owner")
        if owner is not None and (target := self.named_by(file, owner)):
            return self.key(target)
        around = self.scope_key(file, declaration.scope)
        return around if owner is None else (*around, file.text(owner))

    def scope_key(self, file: Declarations, scope: Node | None) -> Key:
        if scope is None:
            return self.rule(file).home(file.path)
        holder = file.holder_at(scope)
        return self.key(holder) if holder else (file.path, str(scope.start_byte))
