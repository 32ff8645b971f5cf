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
    """144·people² sentences about the town, such as `tired p1 sings at park with p2`."""
    rules = [
        "S -> [Mood] Person1 Does [At] [with Person2] {Person1 != Person2}"
        " => some p in person: Person1(p) and Mood(p) and Does(p) and At(p)"
        " and some q in person: Person2(q) and Does(q)"
    ]
    rules += [f"Person(p) -> p{n} => p = p{n}" for n in range(people)]
    for category, words, atom, members in (
        ("At", "at ", "at", "home market park river school"),
        ("Does", "", "does", "reads sings swims shops sleeps paints"),
        ("Mood", "", "feels", "happy tired hungry"),
    ):
        rules += [f"{category}(p) -> {words}{m} => {atom}(p, {m})" for m in members.split()]
    return "\n".join(rules)
