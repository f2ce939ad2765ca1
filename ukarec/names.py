"""When two spellings are the same player."""

import unicodedata
from functools import lru_cache


@lru_cache(maxsize=4096)
def tidy_name(name: str) -> str:
    """A name for display: macrons composed, and any run of spaces made one."""
    return " ".join(unicodedata.normalize("NFC", name).split())


def name_key(name: str) -> str:
    """What identifies a name. Case and spacing never make a new player."""
    return tidy_name(name).casefold()
