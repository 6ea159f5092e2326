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


# %% mistake: Negative values all become zero
def soft_threshold(z, t):
    return np.maximum(z - t, 0)


# %% mistake: Negative values move away from zero
def soft_threshold(z, t):
    return np.where(np.abs(z) <= t, 0, z - t)


# %% mistake: Small values do not stop at zero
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


# %% mistake: max for maximum
def soft_threshold(z, t):
    return np.sign(z) * np.max(np.abs(z) - t, 0)


# %% mistake: Fractions in an integer array; Changes its inputs
def soft_threshold(z, t):
    z -= np.clip(z, -t, t)
    return z


# %% mistake: Not attempted
def soft_threshold(z, t):
    # YOUR CODE HERE
    raise NotImplementedError()


# %% mistake: Zeroed after shrinking
# The last mask zeroes values that were already shrunk.
def soft_threshold(z, t):
    z = np.array(z, dtype=float)
    z[z > t] -= t
    z[z < -t] += t
    z[np.abs(z) <= t] = 0
    return z


# %% right: vectorized if/else helper
def soft_threshold(z, t):
    """Move z towards zero by t, stopping at zero."""
    def one(v):
        if v > t:
            return v - t
        elif v < -t:
            return v + t
        return 0
    return np.vectorize(one, otypes=[float])(z)


# %% mistake: Sign lost
# Loses the sign of negative values.
def soft_threshold(z, t):
    """Move z towards zero by t, stopping at zero."""
    return np.maximum(np.abs(z) - t, 0)


# %% mistake: Small values do not stop at zero
# Does not stop at zero, so small values cross to the other side.
def soft_threshold(z, t):
    """Move z towards zero by t, stopping at zero."""
    return z - np.sign(z) * t


# %% mistake: Arrays only
# Loops over z, which fails for a single number.
def soft_threshold(z, t):
    """Move z towards zero by t, stopping at zero."""
    out = []
    for v in z:
        out.append(np.sign(v) * max(abs(v) - t, 0))
    return np.array(out)


# %% mistake: Zeroed after shrinking
# Zeroes small values after shrinking, so values between t and 2t become zero too.
def soft_threshold(z, t):
    """Move z towards zero by t, stopping at zero."""
    w = np.array(z, dtype=float)
    w[w > t] -= t
    w[w < -t] += t
    w[np.abs(w) <= t] = 0
    return w


# %% mistake: Small values do not stop at zero
# Compares with t instead of -t in the negative case, so small values get t added.
def soft_threshold(z, t):
    """Move z towards zero by t, stopping at zero."""
    return np.where(z > t, z - t, np.where(z < t, z + t, 0))


# %% right: recursion over entries with three cases
def soft_threshold(z, t):
    """Move z towards zero by t, stopping at zero."""
    if np.ndim(z) > 0:
        return np.array([soft_threshold(value, t) for value in z])
    if z > t:
        return z - t
    elif z < -t:
        return z + t
    return 0.0


# %% mistake: Negative values all become zero; Threshold halved or doubled
# Leaves the absolute value out and halves the threshold.
def soft_threshold(z, t):
    """Move z towards zero by t, stopping at zero."""
    return np.sign(z) * np.maximum(z - t / 2, 0)

# %% mistake: NumPy's numbers not taken for numbers
# `type(z) == float` misses NumPy's floats, which the lesson then passes.
def soft_threshold(z, t):
    if type(z) == float or type(z) == int:
        return max(abs(z) - t, 0) * (1 if z > 0 else -1)
    return np.array([soft_threshold(float(v), t) for v in z])

# %% mistake: Fractions lost in an integer array
# zeros_like keeps an integer type, so fractions are lost
def soft_threshold(z, t):
    """Move z towards zero by t, stopping at zero."""
    z = np.asarray(z)
    out = np.zeros_like(z)
    out[z > t] = z[z > t] - t
    out[z < -t] = z[z < -t] + t
    return out

# %% mistake: Arrays only; Argument not used
# fails on a single number AND always uses a threshold of 1
def soft_threshold(z, t):
    """Move z towards zero by t, stopping at zero."""
    new = []
    for val in z:
        if val > 1:
            new.append(val - 1)
        elif val < -1:
            new.append(val + 1)
        else:
            new.append(0)
    return np.array(new)

# %% mistake: Fractions lost when the first entry becomes zero
# np.vectorize takes its type from the first result, so an integer 0 truncates the rest
def soft_threshold(z, t):
    """Move z towards zero by t, stopping at zero."""
    def f(v):
        if abs(v) <= t:
            return 0
        return v - t if v > 0 else v + t
    return np.vectorize(f)(z)

# %% mistake: Hard threshold
# zeroes small values without shrinking the others AND returns a one-entry array for a single number
def soft_threshold(z, t):
    arr = np.atleast_1d(z).astype(float);
    keep = np.abs(arr) > t;
    return arr * keep;


# %% mistake: The wrong side of zero is kept
def soft_threshold(z, t):
    return np.sign(z) * np.minimum(abs(z) - t, 0)


# %% mistake: z for its sign
def soft_threshold(z, t):
    return z * np.maximum(abs(z) - t, 0)


# %% mistake: Fractions lost when the first entry becomes zero
def soft_threshold(z, t):
    def one(v):
        if v > t: return v - t
        if v < -t: return v + t
        return 0
    return np.vectorize(one)(z)


# %% mistake: Fractions lost when the first entry becomes zero
@np.vectorize
def soft_threshold(z, t):
    if z > t: return z - t
    if z < -t: return z + t
    return 0


# %% mistake: Hard threshold; Fractions lost when the first entry becomes zero
def soft_threshold(z, t):
    return np.vectorize(lambda v: v if abs(v) > t else 0)(z)


# %% mistake: Hard threshold; Scalars only
def soft_threshold(z, t):
    if abs(z) <= t: return 0
    return z


# %% mistake: Hard threshold; Arrays only
def soft_threshold(z, t):
    z = z.copy()
    z[np.abs(z) < t] = 0
    return z


# %% mistake: Hard threshold; Negative values all become zero
def soft_threshold(z, t):
    return np.where(z > t, z, 0)
