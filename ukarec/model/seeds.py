"""A caller's source of chance."""

from numbers import Integral
from random import Random

from ukarec.model.errors import UkarecError, quoted


def generator_of(random: object) -> Random:
    """The generator itself, one seeded by a whole number, or for None one that differs from run to run."""
    if isinstance(random, Random):
        return random
    if random is not None and not isinstance(random, Integral):
        raise UkarecError(f"random cannot be {quoted(random)}. Give a random.Random, or a whole number as a seed.")
    return Random(None if random is None else int(random))
