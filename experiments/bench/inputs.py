"""Large worlds and languages."""

from itertools import pairwise


def town(people: int) -> str:
    """A world with 15 atoms for each person, tied by counts and by factors between neighbours."""
    names = [f"p{n}" for n in range(people)]
    return f"""
        set person = {", ".join(names)}
        set neighbours = {", ".join(f"({a}, {b})" for a, b in pairwise(names))}
        set place = home, market, park, river, school
        set activity = reads, sings, swims, shops, sleeps, paints
        set mood = happy, tired, hungry
        atoms at(person, place), does(person, activity), feels(person, mood), leads(person)

        always at most 2 p in person: leads(p)
        for p in person:
            always exactly 1 l in place: at(p, l)
            always at most 1 a in activity: does(p, a)
            always does(p, swims) implies at(p, river)
            always does(p, shops) implies at(p, market)
            never does(p, sleeps) and leads(p)
            factor 3 if does(p, sleeps) and feels(p, tired)
            factor 2 if does(p, sings) and feels(p, happy)
        end
        for (p, q) in neighbours, l in place:
            factor 2 if at(p, l) and at(q, l)
        end
    """


def town_talk(people: int) -> str:
    """(14·people)² + 14·people sentences about the town: one clause, or two joined by `and`."""
    rules = [
        "S -> Clause1 [and Clause2] => Clause1 and Clause2",
        "Clause -> Person Says => some p in person: Person(p) and Says(p)",
    ]
    rules += [f"Person(p) -> p{n} => p = p{n}" for n in range(people)]
    for atom, words, members in (
        ("at", "is at ", "home market park river school"),
        ("does", "", "reads sings swims shops sleeps paints"),
        ("feels", "is ", "happy tired hungry"),
    ):
        rules += [f"Says(p) -> {words}{name} => {atom}(p, {name})" for name in members.split()]
    return "\n".join(rules)
