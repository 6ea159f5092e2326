"""Makes random numbers repeat, so that grading twice gives the same score."""

import random

import numpy as np


def seed_random() -> None:
    """Has the same code draw the same numbers on every run, whether it sets a seed or not."""
    random.seed(0)
    np.random.seed(0)
    # This is where `default_rng()` gets its seed when it is given none.
    vars(np.random.bit_generator)["randbits"] = random.Random(0).getrandbits
