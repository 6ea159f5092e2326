# %% right: nested where
def soft_threshold(z, t):
    return np.where(z > t, z - t, np.where(z < -t, z + t, 0))


# %% right: take away the clipped part
def soft_threshold(z, t):
    return z - np.clip(z, -t, t)


# %% right: two ramps
def soft_threshold(z, t):
    return np.maximum(z - t, 0) + np.minimum(z + t, 0)


# %% right: copysign
def soft_threshold(z, t):
    return np.copysign(np.clip(abs(z) - t, 0, None), z)


# %% right: one entry at a time
def soft_threshold(z, t):
    if np.ndim(z) > 0:
        return np.array([soft_threshold(entry, t) for entry in z])
    return z - t if z > t else z + t if z < -t else 0


# %% mistake: Hard threshold
def soft_threshold(z, t):
    return np.where(np.abs(z) > t, z, 0)


# %% mistake: Hard threshold
def soft_threshold(z, t):
    return z * (np.abs(z) >= t)


# %% mistake: Sign lost
def soft_threshold(z, t):
    return np.maximum(np.abs(z) - t, 0)


# %% mistake: Sign lost
def soft_threshold(z, t):
    return np.maximum(z - t, 0)


# %% mistake: Negative values move away from zero
def soft_threshold(z, t):
    return np.where(np.abs(z) <= t, 0, z - t)


# %% mistake: Overshoots zero
def soft_threshold(z, t):
    return np.sign(z) * (np.abs(z) - t)


# %% mistake: Scalars only
def soft_threshold(z, t):
    if z > t:
        return z - t
    if z < -t:
        return z + t
    return 0


# %% mistake: Scalars only
def soft_threshold(z, t):
    return np.sign(z) * max(abs(z) - t, 0)


# %% mistake: Arrays only
def soft_threshold(z, t):
    return np.array([np.sign(entry) * max(abs(entry) - t, 0) for entry in z])


# %% mistake: Arrays only
def soft_threshold(z, t):
    result = z.copy()
    result[np.abs(z) <= t] = 0
    return result - np.sign(result) * t


# %% mistake: np.max for np.maximum
def soft_threshold(z, t):
    return np.sign(z) * np.max(np.abs(z) - t, 0)


# %% mistake: Changes its inputs
def soft_threshold(z, t):
    z -= np.clip(z, -t, t)
    return z


# %% mistake: Not attempted
def soft_threshold(z, t):
    # YOUR CODE HERE
    raise NotImplementedError()
