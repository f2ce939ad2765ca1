"""What a user types to pick a game: its number, its id, or `id:` and an id that could pass for a number."""

ID = "id:"


def is_number(pick: str) -> bool:
    return pick.isascii() and pick.isdigit() and len(pick) < 18


def ids_in(pick: str) -> tuple[str, str]:
    """The ids that it may mean."""
    return pick, pick.removeprefix(ID)
