# %% wrong: It is a hard threshold: values beyond t are kept as they are instead of being moved towards zero.
def soft_threshold(z, t):
    """Move z towards zero by t, stopping at zero."""
    return z * (np.abs(z) > t)
# %% right: subtract the clipped value
def soft_threshold(z, t):
    """Move z towards zero by t, stopping at zero."""
    return z - np.clip(z, -t, t)
# %% wrong: A plain if only works for a single number and raises an error on an array.
def soft_threshold(z, t):
    """Move z towards zero by t, stopping at zero."""
    if z > t:
        return z - t
    elif z < -t:
        return z + t
    else:
        return 0
# %% wrong: It only handles positive values, and sends every negative z to zero.
def soft_threshold(z, t):
    return np.maximum(z-t, 0)
# %% wrong: zeros_like keeps an integer array's type, so the fractions are cut off.
def soft_threshold(z, t):
    """Move z towards zero by t, stopping at zero."""
    z = np.asarray(z)
    out = np.zeros_like(z)
    out[z > t] = z[z > t] - t
    out[z < -t] = z[z < -t] + t
    return out
# %% wrong: It does not stop at zero, so small values cross to the other side.
def soft_threshold(z, t):
    """Move z towards zero by t, stopping at zero."""
    direction = np.sign(z)
    return z - direction * t
# %% right: a rule for one number, looped over a flattened array
def soft_threshold(z, t):
    """Move z towards zero by t, stopping at zero."""
    def one(v):
        if v > t:
            return v - t
        if v < -t:
            return v + t
        return 0.0
    if np.ndim(z) == 0:
        return one(z)
    answers = []
    for v in z.flatten():
        answers.append(one(v))
    return np.array(answers).reshape(z.shape)
# %% wrong: np.max takes the 0 as an axis and collapses the array, where np.maximum was needed.
def soft_threshold(z, t):
    """Move z towards zero by t, stopping at zero."""
    s = np.sign(z) * np.max(np.abs(z) - t, 0);
    return s
# %% wrong: It loops over len(z), which raises an error for a single number.
def soft_threshold(z, t):
    """Move z towards zero by t, stopping at zero."""
    result = np.zeros(len(z))
    for i in range(len(z)):
        if z[i] > t:
            result[i] = z[i] - t
        elif z[i] < -t:
            result[i] = z[i] + t
    return result
# %% wrong: The small values are zeroed after the shift, so entries between t and 2t in size also become zero.
def soft_threshold(z, t):
    """Move z towards zero by t, stopping at zero."""
    z = np.where(z > t, z - t, z)
    z = np.where(z < -t, z + t, z)
    z = np.where(abs(z) <= t, 0, z)
    return z
# %% wrong: The sign is never put back, so negative values come out positive.
def soft_threshold(z, t):
    size = abs(z) - t
    return np.where(size > 0, size, 0)
# %% wrong: It changes the array it was given in place instead of returning a new one.
def soft_threshold(z, t):
    """Move z towards zero by t, stopping at zero."""
    z = np.asarray(z, dtype=float)
    small, up, down = abs(z) <= t, z > t, z < -t
    z[small] = 0
    z[up] -= t
    z[down] += t
    return z
# %% right: logical masks used as multipliers
def soft_threshold(z, t):
    return (z > t)*(z - t) + (z < -t)*(z + t)
