# %% right: scales everything, then zeroes the entries whose uniform number is below p
def dropout(H, p, rng):
    """Return H with each entry dropped with probability p, and the others scaled up."""
    out = H / (1 - p)
    out[rng.random(H.shape) < p] = 0
    return out


# %% right: draws a 0/1 keep mask from a binomial distribution
def dropout(H, p, rng):
    """Return H with each entry dropped with probability p, and the others scaled up."""
    keep = 1 - p
    mask = rng.binomial(1, keep, size=H.shape)
    return H * mask / keep


# %% right: draws each image's factors, 0 or 1/(1 - p), with rng.choice, one row at a time
def dropout(H, p, rng):
    """Return H with each entry dropped with probability p, and the others scaled up."""
    rows = []
    for row in H:
        factors = rng.choice([0, 1 / (1 - p)], size=len(row), p=[p, 1 - p])
        rows.append(row * factors)
    return np.array(rows)


# %% wrong: keeps each entry with probability p instead of dropping it
def dropout(H, p, rng):
    """Return H with each entry dropped with probability p, and the others scaled up."""
    mask = rng.random(H.shape) < p
    return H * mask / (1 - p)


# %% wrong: draws one number for each unit, so all images lose the same units
def dropout(H, p, rng):
    """Return H with each entry dropped with probability p, and the others scaled up."""
    n_images, n_units = H.shape
    on = rng.random(n_units) >= p
    return np.where(on, H / (1 - p), 0)


# %% wrong: makes its own generator with a fixed seed, so every call drops the same entries
def dropout(H, p, rng):
    """Return H with each entry dropped with probability p, and the others scaled up."""
    rng = np.random.default_rng(42)
    keep = rng.random(H.shape) > p
    return H * keep / (1 - p)


# %% wrong: zeroes entries of H itself, because new_H = H is not a copy
def dropout(H, p, rng):
    """Return H with each entry dropped with probability p, and the others scaled up."""
    new_H = H
    new_H[rng.random(H.shape) < p] = 0
    return new_H / (1 - p)


# %% wrong: drops an exact fraction p of the entries, so they are not independent
def dropout(H, p, rng):
    """Return H with each entry dropped with probability p, and the others scaled up."""
    flat = H.flatten()
    dropped = rng.choice(H.size, size=round(p * H.size), replace=False)
    flat[dropped] = 0
    return flat.reshape(H.shape) / (1 - p)


# %% wrong: missing brackets, so it divides by 1 and subtracts p
def dropout(H, p, rng):
    """Return H with each entry dropped with probability p, and the others scaled up."""
    mask = rng.random(H.shape) >= p
    return H * mask / 1 - p


# %% wrong: rescales by the fraction that happened to survive, instead of by 1 - p
def dropout(H, p, rng):
    """Return H with each entry dropped with probability p, and the others scaled up."""
    keep = rng.random(H.shape) >= p
    kept_fraction = keep.mean()
    return H * keep / kept_fraction
