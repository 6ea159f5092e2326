# %% wrong: works only for a single number
def soft_threshold(z, t):
    """Move z towards zero by t, stopping at zero."""
    if z > t:
        return z - t
    elif z < -t:
        return z + t
    else:
        return 0

# %% wrong: the result keeps an integer array's type
def soft_threshold(z, t):
    """Move z towards zero by t, stopping at zero."""
    z = np.array(z)
    out = np.zeros_like(z)
    out[z > t] = z[z > t] - t
    out[z < -t] = z[z < -t] + t
    return out

# %% wrong: takes only Python ints and floats for single numbers, so a NumPy number fails
def soft_threshold(z, t):
    """Move z towards zero by t, stopping at zero."""
    def one(v):
        if abs(v) <= t: return 0.0
        return v - t if v > 0 else v + t
    if type(z) == int or type(z) == float:
        return one(z)
    return np.array([one(v) for v in z])

# %% wrong: zeroes entries after shrinking them, so some are zeroed that should stay
def soft_threshold(z, t):
    """Move z towards zero by t, stopping at zero."""
    r = np.where(z > t, z - t, z)
    r = np.where(r < -t, r + t, r)
    r = np.where(abs(r) <= t, 0, r)
    return r

# %% wrong: uses np.max where np.maximum is needed
def soft_threshold(z, t):
    """Move z towards zero by t, stopping at zero."""
    size = np.abs(z) - t
    return np.sign(z) * np.max(size, 0)

# %% wrong: leaves large values unshrunk AND changes the caller's array
def soft_threshold(z, t):
    """Move z towards zero by t, stopping at zero."""
    if isinstance(z, np.ndarray):
        z[np.abs(z) <= t] = 0
        return z
    if abs(z) <= t:
        z = 0
    return z

# %% wrong: loses the sign AND turns a single number into an array
def soft_threshold(z, t):
    """Move z towards zero by t, stopping at zero."""
    z = np.atleast_1d(z)
    result = np.abs(z) - t
    result[result < 0] = 0
    return result

# %% right: subtracts the clipped value
def soft_threshold(z, t):
    """Move z towards zero by t, stopping at zero."""
    return z - np.clip(z, -t, t)

# %% right: recursion on arrays
def soft_threshold(z, t):
    """Move z towards zero by t, stopping at zero."""
    if np.ndim(z) > 0:
        return np.array([soft_threshold(v, t) for v in z], dtype=float)
    if (z > t): return z - t
    if (z < -t): return z + t
    return 0.0

# %% right: multiplies by true and false
def soft_threshold(z, t):
    """Move z towards zero by t, stopping at zero."""
    # if z > t: return z-t
    up = (z > t) * (z - t)
    down = (z < -t) * (z + t)
    return up + down
