# %% right: binomial mask
def dropout(H, p, rng):
    """Return H with each entry dropped with probability p, and the others scaled up."""
    mask = rng.binomial(1, 1 - p, size=H.shape)
    return H * mask / (1 - p)


# %% right: rng.choice between the two factors
def dropout(H, p, rng):
    """Return H with each entry dropped with probability p, and the others scaled up."""
    factors = rng.choice([0, 1 / (1 - p)], size=H.shape, p=[p, 1 - p])
    return factors * H


# %% right: nested loops with one draw for each entry
def dropout(H, p, rng):
    """Return H with each entry dropped with probability p, and the others scaled up."""
    out = np.zeros(H.shape)
    for i in range(H.shape[0]):
        for j in range(H.shape[1]):
            if rng.random() > p:
                out[i, j] = H[i, j] / (1 - p)
    return out


# %% wrong: keeps with probability p
def dropout(H, p, rng):
    """Return H with each entry dropped with probability p, and the others scaled up."""
    mask = rng.random(H.shape) < p
    return H * mask / (1 - p)


# %% wrong: does not scale the kept entries
def dropout(H, p, rng):
    """Return H with each entry dropped with probability p, and the others scaled up."""
    out = H.copy()
    out[rng.random(H.shape) < p] = 0
    return out


# %% wrong: zeroes entries of H itself
def dropout(H, p, rng):
    """Return H with each entry dropped with probability p, and the others scaled up."""
    result = H
    result[rng.random(H.shape) < p] = 0
    return result / (1 - p)


# %% wrong: one mask shared by all images
def dropout(H, p, rng):
    """Return H with each entry dropped with probability p, and the others scaled up."""
    keep = rng.random(H.shape[1]) >= p
    return H * keep / (1 - p)


# %% wrong: makes a newly seeded generator in each call
def dropout(H, p, rng):
    """Return H with each entry dropped with probability p, and the others scaled up."""
    rng = np.random.default_rng(42)
    r = rng.random(H.shape)
    return np.where(r < p, 0, H / (1 - p))


# %% wrong: missing brackets around 1 - p
def dropout(H, p, rng):
    """Return H with each entry dropped with probability p, and the others scaled up."""
    keep = rng.random(H.shape) > p
    dropped = H * keep
    return dropped / 1 - p


# %% wrong: passes H itself instead of its shape
def dropout(H, p, rng):
    """Return H with each entry dropped with probability p, and the others scaled up."""
    numbers = rng.random(H)
    return np.where(numbers < p, 0, H) / (1 - p)
