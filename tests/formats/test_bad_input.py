"""A quick, seeded stand-in for the fuzzer, and small inputs of kinds that have crashed a reader or could."""

import re
from random import Random

import pytest

from tests.fuzz import CRASHES, READERS, exerciser, seeds

AWKWARD = [
    b"",
    b'"',
    b",",
    b"\n",
    b"\x00",
    b"\xff",
    b"??",
    b"-1",
    b"9" * 30,
    b"1e999",
    b"null",
    b"[]",
    b"{}",
    b"#",
    "²".encode(),
]


def mutated(data, random):
    tokens = re.findall(rb"\w+|\W", data)
    for _ in range(random.randint(1, 3)):
        at = random.randrange(len(tokens))
        kind = random.random()
        if kind < 0.6:
            alike = [
                token for token in tokens if len(token) == len(tokens[at]) and token.isalnum() == tokens[at].isalnum()
            ]
            tokens[at] = random.choice(alike)
        elif kind < 0.9:
            tokens[at] = random.choice(AWKWARD)
        else:
            tokens[at + 1 : at + random.choice([5, 50, len(tokens)])] = []
    return b"".join(tokens)


@pytest.mark.parametrize("reader", READERS)
def test_mutated_samples_are_read_or_refused_without_a_crash(reader):
    random, inputs, exercise = Random(1), seeds(reader), exerciser(reader)
    assert inputs
    for _ in range(60):
        exercise(mutated(random.choice(inputs), random))


@pytest.mark.parametrize("path", sorted(CRASHES.glob("*-*")), ids=lambda path: path.name)
def test_a_kept_regression_case_is_read_or_refused(path):
    exerciser(path.name.partition("-")[0])(path.read_bytes())
