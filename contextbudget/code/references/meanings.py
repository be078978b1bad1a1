"""What one name means where it stands."""

from tree_sitter import Node

from contextbudget.code.paths import by_nearness
from contextbudget.code.patterns import Match
from contextbudget.code.references.declarations import Declaration, Declarations
from contextbudget.code.references.overloads import Overloads
from contextbudget.code.references.program import Found, Target, remembered
from contextbudget.code.references.signatures import fits
from contextbudget.code.references.sites import Site, arguments_of, site_of
from contextbudget.code.references.values import Value, Values

_MAX_OUTSIDE_FILES = 8


class Meanings(Overloads):
    @remembered(meanwhile=(Found(blind=True), ()))
    def resolve(self, file: Declarations, name: Node) -> tuple[Found, Values]:
        site, text, facts = site_of(file, name), file.name(name), file.facts(name)
        if "self" in facts or "super" in facts:
            return Found(), ()
        if site.mark == "label":
            return self._label(file, name, text), ()
        if imported := self._in_import(file, name, site):
            return imported, ()
        receivers = self.evaluate(file, site.member["receiver"]) if site.member else ()
        found = self.select(file, receivers, text, site.use) if site.member else self._bare(file, name, site)
        if site.member and not found.targets and file.ways.extension_methods:
            found = self._extension(file, name, site, receivers) or found
        if site.call and "macro" in site.call and not any(map(_is_macro, found.targets)):
            found = self._macro(file, text, found)
        return self.overload(file, found, site.call), receivers

    def _bare(self, file: Declarations, name: Node, site: Site) -> Found:
        kind, text = file.vocabulary.names.get(name.type), file.name(name)
        if site.mark == "rooted":
            return self.exported(file, (), text, site.use)
        if kind == "own":
            return self.select(file, self.self_at(file, name, False), text, site.use)
        if _follows_a_dot(file, name):
            return Found(blind=True)
        if kind == "member" or (kind == "called" and not site.call):
            return Found()
        if kind == "dotted":
            first, *rest = text.split(".")
            found = self.lexical(file, name, first, "type")
            for part in rest:
                found = self.member(file, found.targets[0], part, "type") if found.targets else found
            return found
        found = self.lexical(file, name, text, site.use)
        if site.call and file.ways.extension_methods and self._may_be_of_a_lambda(file, name, site.call, found):
            return found._replace(sure=False)
        # What Ruby does not find in sight may come from a module that is mixed in elsewhere.
        is_dynamic = file.ways.implicit_self and not file.ways.checks_types
        return found._replace(blind=is_dynamic and not found.targets and text[:1].islower())

    def _may_be_of_a_lambda(self, file: Declarations, name: Node, call: Match, found: Found) -> bool:
        """A lambda can have a receiver that nothing here shows. A call that fits nothing in sight hints at one."""
        function, given = file.function_around(name), arguments_of(file, call)
        called = [each for each in found.declarations if each.kind == "function"]
        is_in_lambda = function is not None and not file.at(function)
        return is_in_lambda and bool(called) and not any(fits(given, self.signature(it).parameters) for it in called)

    def _extension(self, file: Declarations, name: Node, site: Site, receivers: Values) -> Found | None:
        """A function that is declared outside the receiver's class, and for its type."""
        text, rule = file.name(name), self.rule(file)
        in_sight = self.in_sight(file, text).targets
        paths = [] if in_sight else rule.declarers(text)[:_MAX_OUTSIDE_FILES]
        named = [
            *in_sight,
            *(each for path in dict.fromkeys([file.path, *paths]) for each in self.file(path).named(text)),
        ]
        extensions = [each for each in named if isinstance(each, Declaration) and "extends" in each.captures]
        if len(receivers) != 1:
            return None
        grades = {each: self.grade(receivers[0], each.file, each.captures["extends"]) for each in extensions}
        if (best := max(grades.values(), default=0)) > 0:
            return Found(tuple(each for each in grades if grades[each] == best))
        generic = tuple(each for each in extensions if self._is_within_bounds(receivers[0], each))
        return Found(generic, sure=len(generic) == 1) if generic else None

    def _is_within_bounds(self, receiver: Value, extension: Declaration) -> bool:
        """Whether it extends a type parameter that the receiver can stand for."""
        extended = self.named_by(extension.file, extension.captures["extends"])
        if not receiver.sure or not isinstance(extended, Declaration) or extended.kind != "generic":
            return False
        lineage = self.lineage(receiver.declaration) if receiver.declaration else []
        return all(bound and bound in lineage for bound in self.bases(extended))

    def _macro(self, file: Declarations, name: str, found: Found) -> Found:
        """Macros are shared by attributes and not by imports, so one is looked for everywhere."""
        paths = [] if found.outside else by_nearness(self.rule(file).declarers(name), file.path)
        macros = [
            each for path in paths[:_MAX_OUTSIDE_FILES] for each in self.file(path).named(name) if _is_macro(each)
        ]
        return Found(tuple(macros[:1]), sure=len(macros) == 1 and name not in file.ways.builtins, outside=not macros)

    def _in_import(self, file: Declarations, name: Node, site: Site) -> Found | None:
        text = file.name(name)
        if (statement := file.import_around(name)) is None:
            return None
        for imports in self.imports(file).values():
            for imported in imports:
                binding = imported.binding
                spelt = (binding.name or binding.module.rpartition(".")[2].rpartition("::")[2], binding.alias)
                if text in spelt and imported.statement == statement:
                    return self.follow(imported, site.use)
        return Found(outside=True)

    def _label(self, file: Declarations, name: Node, text: str) -> Found:
        """A field that is set where an object is made."""
        for node in file.ancestors(name, 5):
            facts = file.facts(node)
            if "new" in facts or "call" in facts:
                made = self.made(file, node)
                classes = tuple(each for each in made if each.declaration and each.declaration.kind == "class")
                if "new" in facts and any(each.label == "[]" for each in made):
                    return self.lexical(file, name, text, "value")
                return self.select(file, classes, text, "value")._replace(blind=False)
        return Found()

    def made(self, file: Declarations, node: Node) -> Values:
        """What a call or a literal constructs. A literal inside a list's may leave out its type."""
        facts = file.facts(node)
        match = (facts.get("new") or facts["call"])[0]
        if "callee" in match or "name" in match:
            return self.callee(file, match)
        outer = next((each for each in file.ancestors(node, 6) if "new" in file.facts(each)), None)
        containers = self.containers(self.made(file, outer)) if outer and "element" in match else ()
        return tuple(each for value in containers for argument in value.arguments[-1:] for each in argument)

    def constructors(self, file: Declarations, name: Node) -> Found:
        """Those that are called, if the name is what a call constructs."""
        call = site_of(file, name).call
        made = self.evaluate(file, name) if call else ()
        is_keyword = "self" in file.facts(name) or "super" in file.facts(name)
        found = Found()
        for value in made[:1]:
            holder = value.declaration
            if holder and value.label == "super":
                holder = next(iter(self.bases(holder)), None)
            if holder and holder.kind == "class" and (not value.is_instance or (is_keyword and "new" in (call or ()))):
                found = self.member(file, holder, holder.file.ways.constructor or holder.name, "constructor")
                own = (holder,) * ("parameters" in holder.captures)
                found = Found(own + found.targets, value.sure and len(made) == 1)
        return self.overload(file, found, call)


def _is_macro(target: Target) -> bool:
    return isinstance(target, Declaration) and "macro" in target.captures


def _follows_a_dot(file: Declarations, name: Node) -> bool:
    """Code with a syntax error can leave a member standing alone."""
    before = file.syntax.source[max(name.start_byte - 2, 0) : name.start_byte]
    return before.endswith(b".") and before != b".." and any(node.is_error for node in file.ancestors(name, 2))
