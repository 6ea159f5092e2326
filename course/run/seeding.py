"""Making random numbers repeat, so that grading twice gives the same score."""

import random

import numpy as np


def seed_random() -> None:
    """The same code draws the same numbers on every run, seeded or not."""
    random.seed(0)
    np.random.seed(0)
    vars(np.random.bit_generator)["randbits"] = random.Random(0).getrandbits
