# %% right: keeps the low numbers
def dropout(H, p, rng):
    mask = rng.random(H.shape) < 1 - p
    return H * mask / (1 - p)

# %% right: binomial
def dropout(H, p, rng):
    mask = rng.binomial(1, 1 - p, H.shape)
    return H * mask / (1 - p)

# %% right: choice
def dropout(H, p, rng):
    mask = rng.choice([0, 1 / (1 - p)], H.shape, p=[p, 1 - p])
    return H * mask

# %% right: where
def dropout(H, p, rng):
    mask = rng.uniform(size=H.shape) < p
    return np.where(mask, 0, H / (1 - p))

# %% right: on a copy
def dropout(H, p, rng):
    out = H / (1 - p)
    out[rng.random(H.size).reshape(H.shape) < p] = 0
    return out

# %% right: NumPy's own generator
def dropout(H, p, rng):
    mask = np.random.rand(*H.shape) > p
    return H * mask / (1 - p)

# %% right: a new generator
def dropout(H, p, rng):
    mask = np.random.default_rng().random(H.shape) > p
    return H * mask / (1 - p)

# %% mistake: A fixed number of entries is dropped
def dropout(H, p, rng):
    mask = rng.permutation(H.size).reshape(H.shape) >= round(p * H.size)
    return H * mask / (1 - p)

# %% right: loops
def dropout(H, p, rng):
    out = np.zeros(H.shape)
    for i in range(len(H)):
        for j in range(H.shape[1]):
            if rng.random() >= p:
                out[i, j] = H[i, j] / (1 - p)
    return out

# %% mistake: Not attempted
def dropout(H, p, rng):
    # YOUR CODE HERE
    raise NotImplementedError()

# %% mistake: No return
def dropout(H, p, rng):
    mask = rng.random(H.shape) > p
    H = H * mask / (1 - p)

# %% mistake: Keeps with probability p
def dropout(H, p, rng):
    mask = rng.random(H.shape) < p
    return H * mask / (1 - p)

# %% mistake: Keeps with probability p
def dropout(H, p, rng):
    mask = rng.binomial(1, p, H.shape)
    return H * mask / p

# %% mistake: Not scaled up
def dropout(H, p, rng):
    mask = rng.random(H.shape) > p
    return H * mask

# %% mistake: Divides by p
def dropout(H, p, rng):
    mask = rng.random(H.shape) > p
    return H * mask / p

# %% mistake: Scaled down
def dropout(H, p, rng):
    mask = rng.random(H.shape) > p
    return H * mask * (1 - p)

# %% mistake: Negative entries in place of zeros; The factor is not 1 / (1 − p)
def dropout(H, p, rng):
    mask = rng.random(H.shape) > p
    return H * mask / 1 - p

# %% mistake: Keeps with probability p; Not scaled up
def dropout(H, p, rng):
    mask = rng.random(H.shape) < p
    return H * mask

# %% mistake: Nothing is dropped
def dropout(H, p, rng):
    return H / (1 - p)

# %% mistake: Off by a factor; Nothing is dropped; The factor is not 1 / (1 − p)
def dropout(H, p, rng):
    return H * rng.random(H.shape) / (1 - p)

# %% mistake: The same units for every image
def dropout(H, p, rng):
    mask = rng.random(H.shape[1]) > p
    return H * mask / (1 - p)

# %% mistake: Drops whole images; The share of zeros is not p
def dropout(H, p, rng):
    mask = rng.random((len(H), 1)) > p
    return H * mask / (1 - p)

# %% mistake: Nothing is dropped
def dropout(H, p, rng):
    mask = rng.random() > p
    return H * mask / (1 - p)

# %% mistake: The same entries every time
def dropout(H, p, rng):
    mask = np.random.default_rng(0).random(H.shape) > p
    return H * mask / (1 - p)

# %% mistake: The same entries every time
def dropout(H, p, rng):
    np.random.seed(42)
    mask = np.random.random(H.shape) > p
    return H * mask / (1 - p)

# %% mistake: No random draw
def dropout(H, p, rng):
    mask = H > p
    return H * mask / (1 - p)

# %% mistake: Changes its input
def dropout(H, p, rng):
    H[rng.random(H.shape) < p] = 0
    return H / (1 - p)

# %% mistake: Not scaled up; Changes its input
def dropout(H, p, rng):
    H[rng.random(H.shape) < p] = 0
    return H

# %% mistake: The share of zeros is not p
def dropout(H, p, rng):
    mask = rng.normal(size=H.shape) > p
    return H * mask / (1 - p)

# %% mistake: The share of zeros is not p
def dropout(H, p, rng):
    mask = rng.random(H.shape) > 0.5
    return H * mask / (1 - p)

# %% mistake: Multiplies by 1 + p
def dropout(H, p, rng):
    mask = rng.random(H.shape) > p
    return H * mask * (1 + p)

# %% mistake: The factor is not 1 / (1 − p)
def dropout(H, p, rng):
    mask = rng.random(H.shape) > p
    return mask / (1 - p)

# %% mistake: The factor is not 1 / (1 − p)
def dropout(H, p, rng):
    mask = rng.random(H.shape) > p
    return H * mask / mask.mean()

# %% mistake: Not one array with the shape of H
def dropout(H, p, rng):
    mask = rng.random(H.shape) > p
    return H[mask] / (1 - p)

# %% mistake: Not one array with the shape of H
def dropout(H, p, rng):
    mask = rng.random(H.shape) > p
    return H * mask / (1 - p), mask

# %% mistake: Shapes do not fit
def dropout(H, p, rng):
    mask = rng.random(len(H)) > p
    return H * mask / (1 - p)

# %% mistake: Negative entries
def dropout(H, p, rng):
    return np.where(rng.random(H.shape) < p, 0, H / 1 - p)
