"""The names that formulas may use: atoms, sets and definitions."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field

from lark import Token

from simcomp.errors import InputError, nearest
from simcomp.simulation.logic.formula import Formula, atom
from simcomp.simulation.logic.syntax import Node, Source

MAX_ATOMS = 5_000

Members = tuple[tuple[str, ...], ...]  # a plain name is a tuple of one


@dataclass(frozen=True)
class Definition:
    parameters: list[str]
    body: Node
    source: Source


ARGUMENT = re.compile(r"(?<=[(,])[^(),]+(?=[,)])")


def arguments(name: str) -> list[str]:
    """The constants in an atom: `f(g(a),b)` has a and b."""
    return ARGUMENT.findall(name)


@dataclass
class Scope:
    atoms: dict[str, Formula] = field(default_factory=dict)
    sets: dict[str, Members] = field(default_factory=dict)
    definitions: dict[str, Definition] = field(default_factory=dict)
    constants: set[str] = field(default_factory=set)
    family: dict[str, int] = field(default_factory=dict)  # atoms declared together

    @classmethod
    def of(cls, atoms: Iterable[str], where: str = "") -> "Scope":
        scope = cls()
        scope.add_atoms(atoms, where)
        return scope

    def copy(self) -> "Scope":
        """One to which sets and definitions can be added."""
        own = dict(self.sets), dict(self.definitions), set(self.constants)
        return Scope(self.atoms, *own, self.family)

    def add_atoms(self, names: Iterable[str], where: str) -> None:
        family = len(self.atoms)
        for name in names:
            self.atoms.setdefault(name, atom(name))
            self.family.setdefault(name, family)
            self.constants.update(arguments(name))
            if len(self.atoms) > MAX_ATOMS:
                raise InputError(f"{where}: over {MAX_ATOMS:,} atoms. Use smaller sets.")

    def add_set(self, statement: Node, source: Source) -> None:
        name, members = statement.children
        assert isinstance(name, Token)
        if name in self.constants:
            raise source.error(name, f"'{name}' is already a member of a set. Rename the set.")
        self.sets[str(name)] = self.members(members, source)
        self.constants.update(*self.sets[name])

    def members(self, node: Node, source: Source) -> Members:
        """The name of a set among the members stands for all of its own."""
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
        if name not in self.sets:
            raise source.error(name, f"there is no set '{name}'.{nearest(name, self.sets)}")
        return self.sets[name]
