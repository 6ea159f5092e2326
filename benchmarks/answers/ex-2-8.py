# %% wrong: The test set is scaled with its own mean and standard deviation.
def standardize(X_train, X_test):
    """Return (scaled X_train, scaled X_test), both scaled by the training set's statistics."""
    def scale(M):
        s = M.std(axis=0)
        s[s < 1e-12] = 1
        return (M - M.mean(axis=0)) / s
    return scale(X_train), scale(X_test)
# %% right: column loop into new float arrays
def standardize(X_train, X_test):
    """Return (scaled X_train, scaled X_test), both scaled by the training set's statistics."""
    A = np.zeros(X_train.shape)
    B = np.zeros(X_test.shape)
    for j in range(X_train.shape[1]):
        m = np.mean(X_train[:, j])
        s = np.std(X_train[:, j])
        A[:, j] = X_train[:, j] - m
        B[:, j] = X_test[:, j] - m
        if s >= 1e-12:
            A[:, j] /= s
            B[:, j] /= s
    return A, B
# %% wrong: It tests for a standard deviation of exactly zero, so a constant column with rounding error is divided.
def standardize(X_train, X_test):
    """Return (scaled X_train, scaled X_test), both scaled by the training set's statistics."""
    mu = np.mean(X_train, axis=0)
    sd = np.std(X_train, axis=0)
    sd = np.where(sd == 0, 1, sd)
    return (X_train - mu) / sd, (X_test - mu) / sd
# %% wrong: The new names are only aliases, so the inputs are changed in place.
def standardize(X_train, X_test):
    """Return (scaled X_train, scaled X_test), both scaled by the training set's statistics."""
    new_train = X_train
    new_test = X_test
    for j in range(X_train.shape[1]):
        m = X_train[:, j].mean()
        s = X_train[:, j].std()
        if s < 1e-12:
            s = 1
        new_train[:, j] = (X_train[:, j] - m) / s
        new_test[:, j] = (X_test[:, j] - m) / s
    return new_train, new_test
# %% wrong: Without an axis, one mean and one standard deviation are taken for the whole table.
def standardize(X_train, X_test):
    mu = np.mean(X_train);
    sigma = np.std(X_train);
    if sigma < 1e-12:
        sigma = 1;
    return (X_train - mu)/sigma, (X_test - mu)/sigma
# %% wrong: A constant column is divided by 1e-12 instead of only being centred, so its test values explode.
def standardize(X_train, X_test):
    """Return (scaled X_train, scaled X_test), both scaled by the training set's statistics."""
    mean = X_train.mean(axis=0)
    std = np.maximum(X_train.std(axis=0), 1e-12)
    return (X_train - mean) / std, (X_test - mean) / std
# %% right: np.where for a safe divisor
def standardize(X_train, X_test):
    m, s = X_train.mean(0), X_train.std(0)
    s = np.where(s < 1e-12, 1.0, s)
    return tuple((M - m) / s for M in (X_train, X_test))
# %% wrong: X_train is overwritten first, so the test set is scaled by the already scaled statistics and stays raw.
def standardize(X_train, X_test):
    """Return (scaled X_train, scaled X_test), both scaled by the training set's statistics."""
    def spread(M):
        return np.array([s if s >= 1e-12 else 1 for s in M.std(axis=0)])
    X_train = (X_train - X_train.mean(axis=0)) / spread(X_train)
    X_test = (X_test - X_train.mean(axis=0)) / spread(X_train)
    return X_train, X_test
# %% wrong: An if on the whole array of standard deviations raises the ambiguous truth value error.
def standardize(X_train, X_test):
    """Return (scaled X_train, scaled X_test), both scaled by the training set's statistics."""
    mean = np.mean(X_train, axis=0)
    std = np.std(X_train, axis=0)
    if std < 1e-12:
        return X_train - mean, X_test - mean
    else:
        return (X_train - mean) / std, (X_test - mean) / std
# %% wrong: Constant columns are skipped altogether instead of being centred.
def standardize(X_train, X_test):
    """Return (scaled X_train, scaled X_test), both scaled by the training set's statistics."""
    tr = np.array(X_train, dtype=float)
    te = np.array(X_test, dtype=float)
    for c in range(tr.shape[1]):
        m, s = tr[:, c].mean(), tr[:, c].std()
        if s < 1e-12:
            continue
        tr[:, c] = (tr[:, c] - m) / s
        te[:, c] = (te[:, c] - m) / s
    return tr, te
# %% wrong: It uses the sample standard deviation with ddof=1, and has no rule for constant columns.
def standardize(X_train, X_test):
    # same as scale() in R
    center = X_train.mean(axis=0)
    sds = X_train.std(axis=0, ddof=1)
    return (X_train - center) / sds, (X_test - center) / sds
# %% wrong: Missing brackets divide only the mean by the standard deviation.
def standardize(X_train, X_test):
    m = X_train.mean(axis=0)
    s = X_train.std(axis=0)
    s[s<1e-12] = 1
    return X_train-m/s, X_test-m/s
# %% right: centre everything, then divide the varying columns by a mask
def standardize(X_train, X_test):
    """Return (scaled X_train, scaled X_test), both scaled by the training set's statistics."""
    mu = np.mean(X_train, axis=0)
    sd = np.std(X_train, axis=0)
    Z1 = X_train - mu
    Z2 = X_test - mu
    idx = ~(sd < 1e-12)
    Z1[:, idx] = Z1[:, idx] / sd[idx]
    Z2[:, idx] = Z2[:, idx] / sd[idx]
    return Z1, Z2
