# %% right: keep mask from rng.binomial
def dropout(H, p, rng):
    """Return H with each entry dropped with probability p, and the others scaled up."""
    keep = rng.binomial(1, 1 - p, size=H.shape)
    return H * keep / (1 - p)


# %% right: two loops with one random number for each entry
def dropout(H, p, rng):
    """Return H with each entry dropped with probability p, and the others scaled up."""
    result = np.zeros(H.shape)
    for i in range(H.shape[0]):
        for j in range(H.shape[1]):
            if rng.random() >= p:
                result[i, j] = H[i, j] / (1 - p)
    return result


# %% right: draws each entry's factor with rng.choice
def dropout(H, p, rng):
    """Return H with each entry dropped with probability p, and the others scaled up."""
    factors = rng.choice([0, 1 / (1 - p)], size=H.shape, p=[p, 1 - p])
    return factors * H


# %% wrong: keeps entries with probability p
def dropout(H, p, rng):
    """Return H with each entry dropped with probability p, and the others scaled up."""
    mask = rng.random(H.shape) < p
    return H * mask / (1 - p)


# %% wrong: does not scale the kept entries
def dropout(H, p, rng):
    """Return H with each entry dropped with probability p, and the others scaled up."""
    r = rng.random(H.shape)
    return np.where(r < p, 0, H)


# %% wrong: writes the zeros into H itself
def dropout(H, p, rng):
    """Return H with each entry dropped with probability p, and the others scaled up."""
    new_H = H
    new_H[rng.random(H.shape) < p] = 0
    return new_H / (1 - p)


# %% wrong: one mask for the units, shared by all the images
def dropout(H, p, rng):
    """Return H with each entry dropped with probability p, and the others scaled up."""
    n_units = H.shape[1]
    keep = rng.random(n_units) > p
    return H * keep / (1 - p)


# %% wrong: makes its own seeded generator, so every call drops the same entries
def dropout(H, p, rng):
    """Return H with each entry dropped with probability p, and the others scaled up."""
    rng = np.random.default_rng(42)
    mask = rng.random(H.shape) > p
    return (H * mask) / (1 - p)


# %% wrong: missing brackets around 1 - p
def dropout(H, p, rng):
    """Return H with each entry dropped with probability p, and the others scaled up."""
    mask = rng.random(H.shape) >= p
    dropped = H * mask
    return dropped / 1 - p


# %% wrong: passes H to rng.random in place of its shape
def dropout(H, p, rng):
    """Return H with each entry dropped with probability p, and the others scaled up."""
    numbers = rng.random(H)
    out = H / (1 - p)
    out[numbers < p] = 0
    return out
