"""Making random numbers repeat, so that grading twice gives the same score."""

import random
from typing import Any

import numpy as np

SEEDS = random.Random()  # for NumPy's generators that are made without one


def seed_random() -> None:
    """The same code draws the same numbers on every run, seeded or not."""
    random.seed(0)
    np.random.seed(0)
    SEEDS.seed(0)
    vars(np.random.bit_generator)["randbits"] = SEEDS.getrandbits


def random_state() -> tuple[Any, Any, Any]:
    """How far the generators of `seed_random` have got."""
    return random.getstate(), np.random.get_state(), SEEDS.getstate()


def set_random_state(state: tuple[Any, Any, Any]) -> None:
    """Goes on from a `random_state`."""
    random.setstate(state[0])
    np.random.set_state(state[1])
    SEEDS.setstate(state[2])
