"""Made-up sources that name no rules. A hand is its caller, the makers' tricks, and the points for NS and for EW."""

MARCH, MADE_BY_EW = ("Ana", 5, 2, 0), ("Bo", 3, 0, 1)
#: Bo & Di won 10-8. Uka pays 3 for a march, and so would give it to Ana & Cy.
OVERTURNED = [MARCH] * 4 + [MADE_BY_EW] * 10
SOUND = [("Ana", 3, 1, 0)] * 10


def sheet(*games):
    rows = [
        f"2026-05-01,Ana,Bo,Cy,Di,{game},{number},{caller},{tricks},{ns},{ew}"
        for game, hands in enumerate(games, 1)
        for number, (caller, tricks, ns, ew) in enumerate(hands, 1)
    ]
    return "\n".join(["Date,North,East,South,West,Game,Hand,Caller,Tricks,NS points,EW points", *rows, ""])
