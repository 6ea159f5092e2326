import random

import numpy as np


def fix_chance() -> None:
    """The same code draws the same numbers on every run, seeded or not."""
    random.seed(0)
    np.random.seed(0)
    vars(np.random.bit_generator)["randbits"] = random.Random(0).getrandbits
