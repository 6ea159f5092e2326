# %% wrong: plain if statements, which fail on an array
def soft_threshold(z, t):
    """Move z towards zero by t, stopping at zero."""
    if (z > t):
        return z - t
    elif (z < -t):
        return z + t
    else:
        return 0
# %% wrong: zeros_like keeps an integer type, so fractions are lost
def soft_threshold(z, t):
    """Move z towards zero by t, stopping at zero."""
    z = np.array(z)
    out = np.zeros_like(z)
    out[z > t] = z[z > t] - t
    out[z < -t] = z[z < -t] + t
    return out
# %% wrong: the masks are applied one after another, so values already moved get zeroed
def soft_threshold(z, t):
    # YOUR CODE HERE
    r = np.array(z, dtype=float)
    r[r > t] -= t
    r[r < -t] += t
    r[abs(r) <= t] = 0
    return r
# %% wrong: only recognises Python's int and float as single numbers, and tries to loop over NumPy's
def soft_threshold(z, t):
    """Move z towards zero by t, stopping at zero."""
    if type(z) == int or type(z) == float:
        if abs(z) <= t: return 0.0
        return z - t if z > 0 else z + t
    answer = []
    for item in z.tolist():
        answer.append(soft_threshold(item, t))
    return np.array(answer)
# %% wrong: loses the sign of negative values
def soft_threshold(z, t):
    #return max(abs(z)-t,0)
    size=np.abs(z)-t
    return np.where(size>0,size,0)
# %% wrong: changes the array in place AND moves negative values away from zero
def soft_threshold(z, t):
    """Move z towards zero by t, stopping at zero."""
    if np.isscalar(z):
        return 0 if abs(z) <= t else z - t
    for i in np.ndindex(z.shape):
        if abs(z[i]) <= t:
            z[i] = 0
        else:
            z[i] = z[i] - t
    return z
# %% wrong: zeroes small values without shrinking the others AND returns a one-entry array for a single number
def soft_threshold(z, t):
    arr = np.atleast_1d(z).astype(float);
    keep = np.abs(arr) > t;
    return arr * keep;
# %% right: a scalar rule through np.vectorize with float output
def shrinkOne(v, t):
    if v > t:
        return v - t
    if v < -t:
        return v + t
    return 0.0

def soft_threshold(z, t):
    """Move z towards zero by t, stopping at zero."""
    if isinstance(z, np.ndarray):
        # return np.array([shrinkOne(v,t) for v in z])
        return np.vectorize(shrinkOne, otypes=[float])(z, t)
    return shrinkOne(z, t)
# %% right: multiplies by true or false
def soft_threshold(z, t):
    return (z>t)*(z-t)+(z<-t)*(z+t)
# %% right: nested np.where
def soft_threshold(z, t):
    """Move z towards zero by t, stopping at zero."""
    # YOUR CODE HERE
    moved = np.where(z >= 0, z - t, z + t)
    result = np.where(np.abs(z) < t, 0, moved)
    return result

print(soft_threshold(np.array([-3,-0.4,0.7,1,2.5]), 1))
