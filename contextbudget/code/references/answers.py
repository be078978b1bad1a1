"""What the resolver answers with. Lines count from 1, and ranges include both ends."""

from typing import Literal

from msgspec import Struct

SymbolKind = Literal["module", "class", "type", "function", "method", "constructor", "field", "value"]
Passing = Literal["position", "either", "keyword", "rest", "keywords"]
Role = Literal["call", "import", "mention"]


class Parameter(Struct, frozen=True):
    name: str
    passing: Passing = "position"
    """`rest` takes any further arguments, and `keywords` any further keyword arguments."""
    optional: bool = False
    type: str = ""
    """As written, without white space. Empty in languages that do not check types."""


class Symbol(Struct, frozen=True):
    """A definition. `class` is any type with members, and an enum's member is a `field`."""

    path: str
    name: str
    qualified_name: str
    """With the definitions that hold it, as in `Basket.total`, but without its package."""
    kind: SymbolKind
    start: int
    """Includes its decorators, but not the comments above it."""
    end: int
    line: int
    """Where its name stands."""
    offset: int
    """Where its name stands, in bytes."""
    parameters: tuple[Parameter, ...] | None = None
    """Without the receiver. None if it is not a function."""

    @property
    def is_callable(self) -> bool:
        return self.kind in ("function", "method", "constructor")


class Referent(Struct, frozen=True):
    name: str
    """As the line spells it, which differs from the symbol's name under an alias."""
    line: int
    symbol: Symbol
    certain: bool
    role: Role = "mention"


class Missing(Struct, frozen=True):
    name: str
    home: str
    """The file of the class or the module that lacks it."""
    certain: bool
    """False if it may come from outside the repository, as from a library's base class, or belong in another file."""


class Arguments(Struct, frozen=True):
    positional: int
    keywords: tuple[str, ...] = ()
    spread: bool = False
    """Whether it also passes a number of arguments that is only known when it runs."""
    trailing: bool = False
    """Whether the last positional one follows the brackets, and so goes to the last parameter."""


class Usage(Struct, frozen=True):
    path: str
    line: int
    start: int
    end: int
    """`start` and `end` span the whole call or import."""
    role: Role
    certain: bool
    arguments: Arguments | None = None
    within: Symbol | None = None
    """The innermost function or class that holds it."""
    fits: bool = True
    """False if it is a call whose arguments surely fit no signature of what it names."""
    through: Symbol | None = None
    """The method of a base or an interface that it names, if it can only reach the definition by overriding."""


class Usages(Struct, frozen=True):
    found: tuple[Usage, ...] = ()
    """By path and line."""
    unread_files: int = 0
    """Files that hold the name but were not examined, because too many do."""


class Relative(Struct, frozen=True):
    symbol: Symbol
    relation: Literal["overridden", "override", "sibling", "declaration"]
    """What `symbol` is to the function asked about. A sibling implements the same method of a shared base, and a
    declaration is a prototype or an overload signature of it, or the body of one."""
    certain: bool = True


class Dangling(Struct, frozen=True):
    """Something that the base had and the head lacks, but still refers to."""

    symbol: Symbol
    """In the base. A whole file has the kind `module`."""
    usages: tuple[Usage, ...]
    """In the head."""


class SignatureChange(Struct, frozen=True):
    before: Symbol
    after: Symbol
    breaks: tuple[str, ...]
    """Why a call that was right may now be wrong, as in "`timeout` is now required". Empty if none can be."""
