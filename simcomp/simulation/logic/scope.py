"""The names that formulas may use: atoms, sets and definitions."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from lark import Token

from simcomp.core.spelling import composed
from simcomp.errors import InputError, nearest
from simcomp.simulation.logic.formula import Formula, atom
from simcomp.simulation.logic.syntax import Node, Source

MAX_ATOMS = 5_000  # far above the hundreds that a network can learn
ARGUMENT = re.compile(r"(?<=[(,])[^(),]+(?=[,)])")

Members = tuple[tuple[str, ...], ...]  # a plain name is a tuple of one


@dataclass(frozen=True)
class Definition:
    """An abbreviation. Its body is read in the `scope` of the file that defines it."""

    parameters: list[str]
    body: Node
    source: Source
    scope: "Scope"


def arguments(name: str) -> list[str]:
    """The constants in an atom: `f(g(a),b)` has a and b."""
    return ARGUMENT.findall(name)


@dataclass
class Scope:
    """Everything that a formula can name. `constants` are the individuals of sets and atoms."""

    atoms: dict[str, Formula] = field(default_factory=dict)
    sets: dict[str, Members] = field(default_factory=dict)
    definitions: dict[str, Definition] = field(default_factory=dict)
    constants: set[str] = field(default_factory=set)
    family: dict[str, int] = field(default_factory=dict)  # atoms declared together
    spelled: dict[str, Formula] = field(default_factory=dict)  # atoms by their composed names

    @classmethod
    def of(cls, atoms: Iterable[str], where: str = "") -> "Scope":
        """A scope with only these atoms. `where` names their source in messages."""
        scope = cls()
        scope.add_atoms(atoms, where)
        return scope

    def copy(self) -> "Scope":
        """A scope with the same atoms, whose sets and definitions can change without this one's."""
        return replace(
            self,
            sets=dict(self.sets),
            definitions=dict(self.definitions),
            constants=set(self.constants),
        )

    def add_atoms(self, names: Iterable[str], where: str) -> None:
        """Adds the atoms as one family. `where` names their source in messages."""
        family = len(self.atoms)
        for name in names:
            if name.partition("(")[0] in self.definitions:
                raise InputError(f"{where}: '{name}' has the name of a definition. Rename one.")
            self.spelled.setdefault(composed(name), self.atoms.setdefault(name, atom(name)))
            self.family.setdefault(name, family)
            self.constants.update(arguments(composed(name)))
            if len(self.atoms) > MAX_ATOMS:
                raise InputError(f"{where}: over {MAX_ATOMS:,} atoms. Use smaller sets.")

    def add_set(self, statement: Node, source: Source) -> None:
        """Adds the set that a `set` statement gives, in place of any of that name."""
        name, members = statement.children
        assert isinstance(name, Token)
        if name in self.constants:
            raise source.error(name, f"'{name}' is already a member of a set. Rename the set.")
        self.sets[str(name)] = self.members(members, source)
        self.constants.update(*self.sets[name])

    def members(self, node: Node, source: Source) -> Members:
        """The distinct members that a list names. A set's name stands for all of its own."""
        found: list[tuple[str, ...]] = []
        for item in node.children:
            if isinstance(item, Token):
                found += self.sets.get(item, [(str(item),)])
            else:
                found.append(tuple(map(str, item.children)))
        if len(set(map(len, found))) > 1:
            raise source.error(node, "the members of a set must all have the same length.")
        return tuple(dict.fromkeys(found))

    def named_set(self, name: Token, source: Source) -> Members:
        """The members of the set of that name, or an error that suggests the nearest."""
        if name not in self.sets:
            raise source.error(name, f"there is no set '{name}'.{nearest(name, self.sets)}")
        return self.sets[name]
