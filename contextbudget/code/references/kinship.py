"""Members of the same name: which override which, and which an unknown receiver may have."""

from collections.abc import Iterator

from contextbudget.code.paths import by_nearness, module_name
from contextbudget.code.references.declarations import Declaration, Declarations
from contextbudget.code.references.meanings import Meanings
from contextbudget.code.references.modules import suited
from contextbudget.code.references.program import Found, remembered
from contextbudget.code.references.sites import Use

# The standard libraries' own types have these, so on an unknown receiver they say nothing.
_COMMON = frozenset(
    """
    add all any append apply as_ref at begin bind call clear clone close compareTo concat contains copy count data
    endswith every findIndex indexOf reduce setdefault shift some splice startswith unshift
    also fetch freeze include let merge nil print puts to_a to_h use with
    decode delete each empty encode end entries equals error exists extend filter find first flush fmt forEach format
    from get getKey getName getValue has hash hashCode id includes index insert into is_empty isEmpty items iter
    iterator join key keys last len length lock log map match message name new next open parse path pop push put read
    remove replace reset run search select send set size slice sort split start string strip test text then to_s
    toString type unwrap update value values write
    """.lower().split()
)
_MAX_GUESSED_FILES = 8
_WIDESPREAD = 150
_DYNAMIC_MEMBERS = ("__getattr__", "__getattribute__", "method_missing", "__call", "__get", "__callStatic", "Deref")
_MAX_GUESSES = 3
_MAX_RELATED_FILES = 24


class Kinship(Meanings):
    def class_of(self, member: Declaration) -> Declaration | None:
        holder = member.holder if "owner" not in member.captures else member
        own = holder and self.own_class(holder)
        return own if isinstance(own, Declaration) and own.kind == "class" else None

    def supertypes(self, member: Declaration) -> Iterator[Declaration]:
        """The bases of its class, and the trait that its `impl` block is for."""
        if member.holder and member.holder.kind == "extension":
            yield from self.ancestors(member.holder)
        if holder := self.class_of(member):
            yield from self.ancestors(holder)

    @remembered(meanwhile=[])
    def overridden(self, member: Declaration) -> list[Declaration]:
        if member.is_constructor or member.is_private:
            return []
        inherited = (each for base in self.supertypes(member) for each in self.own_members(base, member.name))
        return [each for each in inherited if self._is_alike(each, member)]

    def implements(self, member: Declaration, other: Declaration) -> bool:
        """Whether a call of `other` can end in `member`."""
        if other.name != member.name or other is member:
            return False
        return self._satisfies(member, other) if member.file.ways.structural else other in self.overridden(member)

    def _satisfies(self, member: Declaration, required: Declaration) -> bool:
        interface, holder = required.holder, self.class_of(member)
        if not interface or not holder or "body" not in member.captures or not self._is_alike(member, required):
            return False
        wanted = (each for node in required.node.parent.named_children for each in required.file.at(node))  # type: ignore[union-attr]
        return all(
            self.member(member.file, holder, each.name, "call").targets for each in wanted if each.kind == "function"
        )

    def _is_alike(self, one: Declaration, other: Declaration) -> bool:
        ways = one.file.ways
        if not ways.overloads and not ways.structural:
            return True
        if one.kind != "function" or other.kind != "function":
            return one.kind == other.kind
        types = self.parameter_types(one), self.parameter_types(other)
        # A type parameter, by custom of one or two letters, stands for any type.
        pairs = zip(*types, strict=False)
        return len(types[0]) == len(types[1]) and all(a == b or min(len(a), len(b)) <= 2 for a, b in pairs)

    def namesakes(self, file: Declarations, name: str) -> list[Declaration]:
        """Members of this name, from the files nearest to this one."""
        return self._members(by_nearness(self.rule(file).declarers(name), file.path)[:_MAX_RELATED_FILES], name)

    def _members(self, paths: list[str], name: str) -> list[Declaration]:
        found = (each for path in paths for each in self.file(path).named(name))
        return [each for each in found if (each.is_member or is_extension(each)) and each.kind != "generic"]

    def guess(self, file: Declarations, name: str, use: Use, found: Found) -> list[Declaration]:
        """What a member of an unknown receiver may be, if few things could be meant."""
        if is_common(name) or use == "type":
            return []
        is_rare = self.has_few_declarers(file, name, _MAX_GUESSED_FILES)
        paths = self.corpus.holding(name)
        if not is_rare:
            words = self.corpus.words(file.path)
            paths = [path for path in paths if path == file.path or module_name(path).encode(errors="replace") in words]
        paths = self.rule(file).declarers(name, paths)
        if len(paths) > _MAX_GUESSED_FILES:
            return []
        members = [each for each in self._members(paths, name) if self.could_be(file, found, each)]
        members = [each for each in members if not each.is_local and (each.file is file or not each.is_private)]
        members = (
            suited(members, use)
            if use == "method" or len(members) < 2
            else [each for each in members if suited([each], use)]
        )
        roots = [each for each in members if not any(other in members for other in self.overridden(each))]
        known = [each for each in roots if self.is_known_in(file, each)]
        # A single word is as likely to be a library's.
        is_telling = is_rare and not (name.isalpha() and name[1:].islower())
        all_seen = roots if is_telling else []
        for likely, most in ((known, _MAX_GUESSES), (all_seen, 1 if use == "value" else _MAX_GUESSES)):
            if 0 < len({self.key(each) for each in likely}) <= most:
                return likely
        return []

    def has_few_declarers(self, file: Declarations, name: str, most: int) -> bool:
        return len(self.corpus.holding(name)) <= _WIDESPREAD and len(self.rule(file).declarers(name)) <= most

    def could_be(self, file: Declarations, found: Found, member: Declaration) -> bool:
        """Whether a member that the receiver's known type lacks could be this one after all."""
        if is_extension(member):
            return found.blind or found.outside
        if not found.blind or not found.receivers:
            return found.blind
        return self.may_add(member, found.receivers) or not (file.ways.checks_types or found.outside)

    def may_add(self, member: Declaration, classes: tuple[Declaration, ...]) -> bool:
        """Whether a subclass, a trait or an extension may give this member to objects of the classes."""
        holder = self.class_of(member)
        is_mixed_in = is_extension(member) or holder is None or "trait" in holder.captures
        return is_mixed_in or any(base in classes for base in self.supertypes(member))

    def may_take_any_member(self, classes: tuple[Declaration, ...]) -> bool:
        """Whether one of the classes may have a hook that answers for the members which it does not declare."""
        lineage = (each for own in classes for each in self.lineage(own) if each)
        return any(self.corpus.has(each.file.path, hook) for each in lineage for hook in _DYNAMIC_MEMBERS)

    def is_known_in(self, file: Declarations, member: Declaration) -> bool:
        holder = self.class_of(member)
        return member.file is file or bool(holder and holder.name and self.corpus.has(file.path, holder.name))


def is_common(name: str) -> bool:
    return name.lower().rstrip("?!") in _COMMON or name.startswith("__")


def is_extension(function: Declaration) -> bool:
    return function.kind == "function" and "extends" in function.captures
