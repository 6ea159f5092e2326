# %% right: a mask
def standardize(X_train, X_test):
    mean, std = X_train.mean(axis=0), X_train.std(axis=0)
    std[std < 1e-12] = 1
    return (X_train - mean) / std, (X_test - mean) / std


# %% right: isclose, and kept dimensions
def standardize(X_train, X_test):
    mean, std = X_train.mean(0, keepdims=True), X_train.std(0, keepdims=True)
    std = np.where(np.isclose(std, 0), 1, std)
    return (X_train - mean) / std, (X_test - mean) / std


# %% right: constant when the largest is the smallest
def standardize(X_train, X_test):
    mean, std = X_train.mean(axis=0), X_train.std(axis=0)
    std[np.ptp(X_train, axis=0) == 0] = 1
    return (X_train - mean) / std, (X_test - mean) / std


# %% right: a loop over the columns of copies
def standardize(X_train, X_test):
    train, test = X_train.astype(float), X_test.astype(float)
    for j in range(train.shape[1]):
        mean, std = X_train[:, j].mean(), X_train[:, j].std()
        for X in (train, test):
            X[:, j] -= mean
            if std >= 1e-12:
                X[:, j] /= std
    return [train, test]


# %% mistake: Fractions in an integer array
def standardize(X_train, X_test):
    train, test = X_train.copy(), X_test.copy()
    for j in range(train.shape[1]):
        mean, std = X_train[:, j].mean(), X_train[:, j].std()
        for X in (train, test):
            X[:, j] -= mean
            if std >= 1e-12:
                X[:, j] /= std
    return [train, test]


# %% mistake: Calls a library's scaler
from sklearn.preprocessing import StandardScaler
def standardize(train, test):
    scaler = StandardScaler().fit(train)
    return scaler.transform(train), scaler.transform(test)


# %% mistake: Test set's own statistics used
def standardize(X_train, X_test):
    def scale(X):
        std = X.std(axis=0)
        return (X - X.mean(axis=0)) / np.where(std < 1e-12, 1, std)
    return scale(X_train), scale(X_test)


# %% mistake: Test set's own statistics used; Constant column divided by zero
def standardize(X_train, X_test):
    return [(X - X.mean(axis=0)) / X.std(axis=0) for X in (X_train, X_test)]


# %% mistake: Statistics taken from both sets
def standardize(X_train, X_test):
    both = np.vstack([X_train, X_test])
    mean, std = both.mean(axis=0), both.std(axis=0)
    std[std < 1e-12] = 1
    return (X_train - mean) / std, (X_test - mean) / std


# %% mistake: Wrong axis
def standardize(X_train, X_test):
    mean, std = X_train.mean(axis=1), X_train.std(axis=1)
    std[std < 1e-12] = 1
    return (X_train - mean) / std, (X_test - mean) / std


# %% mistake: Wrong axis
def standardize(X_train, X_test):
    mean, std = X_train.mean(), X_train.std()
    return (X_train - mean) / std, (X_test - mean) / std


# %% mistake: Wrong axis
def standardize(X_train, X_test):
    mean, std = X_train.mean(axis=1, keepdims=True), X_train.std(axis=1, keepdims=True)
    return (X_train - mean) / std, (X_test - mean) / std


# %% mistake: Divides by the variance
def standardize(X_train, X_test):
    mean, std = X_train.mean(axis=0), X_train.var(axis=0)
    std[std < 1e-12] = 1
    return (X_train - mean) / std, (X_test - mean) / std


# %% mistake: Divides by one row too few
def standardize(X_train, X_test):
    mean, std = X_train.mean(axis=0), X_train.std(axis=0, ddof=1)
    std[std < 1e-12] = 1
    return (X_train - mean) / std, (X_test - mean) / std


# %% mistake: Not centred before dividing
def standardize(X_train, X_test):
    mean, std = X_train.mean(axis=0), X_train.std(axis=0)
    std[std < 1e-12] = 1
    return X_train - mean / std, X_test - mean / std


# %% mistake: Test set not scaled
def standardize(X_train, X_test):
    def spread(X):
        return np.where(X.std(axis=0) < 1e-12, 1, X.std(axis=0))
    X_train = (X_train - X_train.mean(axis=0)) / spread(X_train)
    X_test = (X_test - X_train.mean(axis=0)) / spread(X_train)
    return X_train, X_test


# %% mistake: Train and test swapped
def standardize(X_train, X_test):
    mean, std = X_train.mean(axis=0), X_train.std(axis=0)
    std[std < 1e-12] = 1
    return (X_test - mean) / std, (X_train - mean) / std


# %% mistake: Rounding error taken for spread
def standardize(X_train, X_test):
    mean, std = X_train.mean(axis=0), X_train.std(axis=0)
    std[std == 0] = 1
    return (X_train - mean) / std, (X_test - mean) / std


# %% mistake: Constant column divided by zero
def standardize(X_train, X_test):
    mean, std = X_train.mean(axis=0), X_train.std(axis=0)
    return (X_train - mean) / std, (X_test - mean) / std


# %% mistake: Constant column divided by a tiny number
def standardize(X_train, X_test):
    mean, std = X_train.mean(axis=0), X_train.std(axis=0)
    std = std + 1e-8
    return (X_train - mean) / std, (X_test - mean) / std


# %% mistake: Constant column not centred
def standardize(X_train, X_test):
    mean, std = X_train.mean(axis=0), X_train.std(axis=0)
    mean[std < 1e-12] = 0
    std[std < 1e-12] = 1
    return (X_train - mean) / std, (X_test - mean) / std


# %% mistake: Fractions in an integer array; Changes its inputs
def standardize(X_train, X_test):
    mean, std = X_train.mean(axis=0), X_train.std(axis=0)
    std[std < 1e-12] = 1
    X_train -= mean
    X_test -= mean
    return X_train / std, X_test / std


# %% mistake: Uses a notebook variable; Always the same result
def standardize(train, test):
    mean, std = X_train.mean(axis=0), X_train.std(axis=0)
    return (X_train - mean) / std, (X_test - mean) / std


# %% mistake: Argument not used; Wrong number of values
def standardize(X_train, X_test):
    mean, std = X_train.mean(axis=0), X_train.std(axis=0)
    std[std < 1e-12] = 1
    return (X_train - mean) / std


# %% mistake: Not attempted
def standardize(X_train, X_test):
    # YOUR CODE HERE
    raise NotImplementedError()


# %% mistake: Small spread counted as constant
# A small but real spread counts as constant.
def standardize(X_train, X_test):
    m, s = X_train.mean(0), X_train.std(0)
    s = np.where(s < 0.001, 1, s)
    return (X_train - m) / s, (X_test - m) / s


# %% mistake: Statistics taken from both sets; Divides by the variance
def standardize(X_train, X_test):
    """Return (scaled X_train, scaled X_test), both scaled by the training set's statistics."""
    everything = np.concatenate([X_train, X_test])
    mean = everything.mean(axis=0)
    var = everything.var(axis=0)
    var[var < 1e-12] = 1
    return (X_train - mean) / var, (X_test - mean) / var


# %% right: square root of the variance with keepdims
def standardize(X_train, X_test):
    """Return (scaled X_train, scaled X_test), both scaled by the training set's statistics."""
    mu = X_train.mean(axis=0, keepdims=True)
    sd = np.sqrt(X_train.var(axis=0, keepdims=True))
    sd = sd ** (sd >= 1e-12)  # anything to the power 0 is 1
    return tuple((Z - mu) / sd for Z in (X_train, X_test))


# %% mistake: Rounding error taken for spread
# Tests for a standard deviation of exactly zero, missing rounding error.
def standardize(X_train, X_test):
    """Return (scaled X_train, scaled X_test), both scaled by the training set's statistics."""
    m, s = X_train.mean(0), X_train.std(0)
    s[s == 0] = 1
    return (X_train - m) / s, (X_test - m) / s


# %% mistake: Fractions in an integer array; Changes its inputs
# Changes the inputs in place.
def standardize(X_train, X_test):
    """Return (scaled X_train, scaled X_test), both scaled by the training set's statistics."""
    m, s = X_train.mean(0), X_train.std(0)
    s[s < 1e-12] = 1
    a, b = X_train, X_test  # copies
    a -= m
    a /= s
    b -= m
    b /= s
    return a, b


# %% mistake: Not centred before dividing
# Leaves out the brackets, so only the mean is divided.
def standardize(X_train, X_test):
    """Return (scaled X_train, scaled X_test), both scaled by the training set's statistics."""
    m, s = X_train.mean(0), X_train.std(0)
    s = np.where(s < 1e-12, 1, s)
    return X_train - m / s, X_test - m / s


# %% mistake: Constant column not centred
# Skips constant columns instead of centring them.
def standardize(X_train, X_test):
    """Return (scaled X_train, scaled X_test), both scaled by the training set's statistics."""
    A, B = X_train.astype(float), X_test.astype(float)
    for j in range(A.shape[1]):
        m, s = A[:, j].mean(), A[:, j].std()
        if s < 1e-12:
            continue
        A[:, j] = (A[:, j] - m) / s
        B[:, j] = (B[:, j] - m) / s
    return A, B


# %% mistake: Statistics taken from both sets; Divides by the variance
# Learns the statistics from both sets together, and divides by the variance.
def standardize(X_train, X_test):
    """Return (scaled X_train, scaled X_test), both scaled by the training set's statistics."""
    everything = np.concatenate([X_train, X_test])
    m, s = everything.mean(0), everything.var(0)
    s[s < 1e-12] = 1
    return (X_train - m) / s, (X_test - m) / s


# %% right: centre, then divide only the varying columns
def standardize(X_train, X_test):
    """Return (scaled X_train, scaled X_test), both scaled by the training set's statistics."""
    A = X_train - np.mean(X_train, 0);
    B = X_test - np.mean(X_train, 0);
    s = np.sqrt(np.mean(A**2, 0));
    idx = s >= 1e-12;
    A[:, idx] = A[:, idx] / s[idx];
    B[:, idx] = B[:, idx] / s[idx];
    return A, B

# %% mistake: Neither set is scaled
# A placeholder that does nothing yet.
def standardize(X_train, X_test):
    return X_train, X_test

# %% mistake: Calls a library's scaler
# It calls the library in place of writing it.
def standardize(X_train, X_test):
    from sklearn.preprocessing import StandardScaler
    scaler = StandardScaler().fit(X_train)
    return scaler.transform(X_train), scaler.transform(X_test)

# %% mistake: One constant column stops all scaling
# one constant column stops every column from being divided
def standardize(X_train, X_test):
    """Return (scaled X_train, scaled X_test), both scaled by the training set's statistics."""
    m = np.mean(X_train, axis=0)
    s = np.std(X_train, axis=0)
    # if s < 1e-12:
    if (s < 1e-12).any():
        return X_train - m, X_test - m
    else:
        return (X_train - m)/s, (X_test - m)/s

# %% mistake: An array where one yes or no is needed
# An if on the whole array of standard deviations raises the ambiguous truth value error.
def standardize(X_train, X_test):
    """Return (scaled X_train, scaled X_test), both scaled by the training set's statistics."""
    mean = np.mean(X_train, axis=0)
    std = np.std(X_train, axis=0)
    if std < 1e-12:
        return X_train - mean, X_test - mean
    else:
        return (X_train - mean) / std, (X_test - mean) / std

# %% mistake: Constant column set to zero
# sets constant columns to zero in the test set too
def standardize(X_train, X_test):
    """Return (scaled X_train, scaled X_test), both scaled by the training set's statistics."""
    avg = X_train.mean(axis=0)
    dev = X_train.std(axis=0)
    const = dev < 1e-12
    dev[const] = 1
    Z1 = (X_train - avg)/dev
    Z2 = (X_test - avg)/dev
    Z1[:, const] = 0
    Z2[:, const] = 0
    return Z1, Z2

# %% mistake: No column is divided
# divides by n minus one in the standard deviation AND writes the limit as 1e12
def standardize(X_train, X_test):
    """Return (scaled X_train, scaled X_test), both scaled by the training set's statistics."""
    n = len(X_train)
    xbar = X_train.sum(axis=0) / n
    s = np.sqrt(((X_train - xbar)**2).sum(axis=0) / (n - 1))
    for i in range(len(s)):
        if s[i] < 1e12:
            s[i] = 1
    return (X_train - xbar)/s, (X_test - xbar)/s


# %% mistake: Wrong number of values
def standardize(X_train, X_test):
    m = X_train.mean(0)
    s = X_train.std(0)
    s[s < 1e-12] = 1
    return (X_test - m) / s


# %% mistake: Test set only half scaled
def standardize(X_train, X_test):
    s = X_train.std(0)
    s[s < 1e-12] = 1
    X_train = (X_train - X_train.mean(0)) / s
    X_test = (X_test - X_train.mean(0)) / s
    return X_train, X_test


# %% mistake: Argument not used; Same value twice; Wrong shape
def standardize(X_train, X_test):
    m = X_train.mean(0)
    s = X_train.std(0)
    s[s < 1e-12] = 1
    return (X_train - m) / s, (X_train - m) / s
