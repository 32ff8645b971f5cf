"""The `set` and `define` statements of a world or a language.

No statement may change what an earlier one means, so a file gives each name one meaning.
"""

from collections.abc import Iterable

from simcomp.simulation.logic.context import Context
from simcomp.simulation.logic.grounding import translate
from simcomp.simulation.logic.scope import Definition, Scope
from simcomp.simulation.logic.syntax import Node, Source


def declare(statement: Node, scope: Scope, source: Source) -> None:
    """Adds a `set` or a `define` to the scope."""
    if statement.data == "set":
        scope.add_set(statement, source)
        return
    name, parameters, body = statement.children
    if name in scope.definitions or any(a.partition("(")[0] == name for a in scope.spelled):
        raise source.error(name, f"'{name}' is already an atom or a definition. Rename it.")
    names = list(map(str, parameters.children))
    translate(body, Context(scope, source, frozenset(names)))  # refuses a faulty body here
    scope.definitions[str(name)] = Definition(names, body, source, scope)


def refuse_changed_sets(statements: Iterable[Node], inherited: Scope, source: Source) -> None:
    """Refuses a set that a file states twice, or replaces from `inherited` after using it."""
    stated: dict[str, int] = {}  # each with its line
    used: dict[str, int] = {}
    for statement in statements:
        if statement.data != "set":
            for domain in statement.find_data("domain"):
                for name in domain.scan_values(lambda name: name in inherited.sets):
                    used.setdefault(name, name.line)
            continue
        name = statement.children[0]
        if name in stated:
            raise source.error(
                name, f"the set '{name}' is already on line {stated[name]}. Rename one of them."
            )
        if name in used:
            raise source.error(
                name,
                f"line {used[name]} already uses the world's set '{name}'. "
                "Move this statement above it, or rename the set.",
            )
        stated[name] = name.line
