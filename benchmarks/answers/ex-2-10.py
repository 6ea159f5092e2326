# %% wrong: plain if statements, which fail on arrays
def soft_threshold(z, t):
    """Move z towards zero by t, stopping at zero."""
    if (z > t):
        return z - t
    elif (z < -t):
        return z + t
    else:
        return 0
# %% right: subtracts the clipped value
def soft_threshold(z, t):
    # return np.sign(z)*max(abs(z)-t,0)
    return z-np.clip(z,-t,t)
# %% wrong: fills an array like z, so integer arrays lose their fractions
def soft_threshold(z, t):
    """Move z towards zero by t, stopping at zero."""
    z = np.array(z)
    out = np.zeros_like(z)
    out[z > t] = z[z > t] - t
    out[z < -t] = z[z < -t] + t
    return out
# %% wrong: applies the masks one after another, so shrunk values are zeroed again
def soft_threshold(z, t):
    w = np.array(z, dtype=float)
    w[w > t] -= t
    w[w < -t] += t
    w[abs(w) <= t] = 0
    return w
# %% wrong: changes the array in place AND moves negative values away from zero
def soft_threshold(z, t):
    if np.isscalar(z):
        return 0 if abs(z) <= t else z - t
    for i in range(len(z)):
        if abs(z[i]) <= t:
            z[i] = 0
        else:
            z[i] = z[i] - t
    return z
# %% right: a helper for one number, looped over the flattened array
def soft_threshold(z, t):
    """Move z towards zero by t, stopping at zero."""
    def one(v):
        if v > t:
            return float(v - t)
        if v < -t:
            return float(v + t)
        return 0.0
    if type(z) == np.ndarray:
        vals = [one(v) for v in z.flatten()]
        return np.array(vals).reshape(z.shape)
    return one(z)
# %% wrong: recognises only Python's numbers as single numbers, so NumPy's fail
def soft_threshold(z, t):
    if type(z) == int or type(z) == float:
        if abs(z) < t:
            return 0
        return z - t if z > 0 else z + t
    else:
        res = [soft_threshold(float(v), t) for v in z]
        return np.array(res)
# %% wrong: loses the sign AND does not stop at zero
def soft_threshold(z, t):
    """Move z towards zero by t, stopping at zero."""
    size = np.abs(z)
    moved = size - t
    np.maximum(moved, 0)
    return moved
# %% wrong: gets the sign by dividing, which gives nan at zero
def soft_threshold(z, t):
    direction = z / np.abs(z)
    amount = np.maximum(np.abs(z) - t, 0)
    return direction * amount
# %% right: multiplies by true/false masks
def soft_threshold(z, t):
    pos = (z > t) * (z - t)
    neg = (z < -t) * (z + t)
    return pos + neg

print(soft_threshold(np.array([-3, -0.4, 0.7, 1, 2.5]), 1))
