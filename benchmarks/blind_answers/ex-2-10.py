# %% right: the sign times the shrunken size
def soft_threshold(z, t):
    """Move z towards zero by t, stopping at zero."""
    return np.sign(z) * np.maximum(np.abs(z) - t, 0)


# %% right: three cases with nested np.where
def soft_threshold(z, t):
    """Move z towards zero by t, stopping at zero."""
    return np.where(z > t, z - t, np.where(z < -t, z + t, 0))


# %% right: if and elif for one number, in a loop for an array
def soft_threshold(z, t):
    """Move z towards zero by t, stopping at zero."""
    def one(value):
        if value > t:
            return value - t
        elif value < -t:
            return value + t
        return 0.0

    if isinstance(z, np.ndarray):
        return np.array([one(v) for v in z.flatten()]).reshape(z.shape)
    return one(z)


# %% wrong: if and elif work for single numbers only
def soft_threshold(z, t):
    """Move z towards zero by t, stopping at zero."""
    if z > t:
        return z - t
    elif z < -t:
        return z + t
    else:
        return 0


# %% wrong: a hard threshold, which does not move large values
def soft_threshold(z, t):
    """Move z towards zero by t, stopping at zero."""
    return np.where(np.abs(z) <= t, 0, z)


# %% wrong: loses the sign
def soft_threshold(z, t):
    """Move z towards zero by t, stopping at zero."""
    return np.maximum(abs(z) - t, 0)


# %% wrong: np.max in place of np.maximum
def soft_threshold(z, t):
    """Move z towards zero by t, stopping at zero."""
    return np.sign(z) * np.max(np.abs(z) - t, 0)


# %% wrong: zeros_like keeps an integer type and cuts off fractions
def soft_threshold(z, t):
    """Move z towards zero by t, stopping at zero."""
    z = np.array(z)
    result = np.zeros_like(z)
    result[z > t] = z[z > t] - t
    result[z < -t] = z[z < -t] + t
    return result


# %% wrong: shrinks first, then zeroes whatever is now within t
def soft_threshold(z, t):
    """Move z towards zero by t, stopping at zero."""
    out = np.array(z, dtype=float)
    out[out > t] -= t
    out[out < -t] += t
    out[np.abs(out) <= t] = 0
    return out
