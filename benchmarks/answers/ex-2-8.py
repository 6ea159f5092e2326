# %% wrong: writes into copies that stay integer for integer input
def standardize(X_train, X_test):
    """Return (scaled X_train, scaled X_test), both scaled by the training set's statistics."""
    A = X_train.copy()
    B = X_test.copy()
    for j in range(A.shape[1]):
        m = np.mean(X_train[:,j])
        s = np.std(X_train[:,j])
        if s < 1e-12:
            s = 1
        A[:,j] = (X_train[:,j]-m)/s
        B[:,j] = (X_test[:,j]-m)/s
    return A, B

# %% wrong: floors the deviation at 1e-12, so a constant column blows up
def standardize(X_train, X_test):
    """Return (scaled X_train, scaled X_test), both scaled by the training set's statistics."""
    mu = X_train.mean(axis=0)
    sd = np.maximum(X_train.std(axis=0), 1e-12)
    return (X_train-mu)/sd, (X_test-mu)/sd

# %% wrong: takes the test set's statistics from the already scaled training set
def standardize(X_train, X_test):
    """Return (scaled X_train, scaled X_test), both scaled by the training set's statistics."""
    def stats(M):
        s = np.std(M, axis=0)
        return np.mean(M, axis=0), np.where(s < 1e-12, 1, s)
    m, s = stats(X_train)
    X_train = (X_train - m) / s
    m, s = stats(X_train)
    X_test = (X_test - m) / s
    return X_train, X_test

# %% wrong: leaves constant columns uncentred
def standardize(X_train, X_test):
    """Return (scaled X_train, scaled X_test), both scaled by the training set's statistics."""
    tr = X_train.astype(float)
    te = X_test.astype(float)
    means = tr.mean(0); stds = tr.std(0)
    for c in range(len(means)):
        if stds[c] < 1e-12:
            continue
        tr[:,c] = (tr[:,c] - means[c]) / stds[c]
        te[:,c] = (te[:,c] - means[c]) / stds[c]
    return tr, te

# %% wrong: missing brackets, so only the mean is divided
def standardize(X_train, X_test):
    """Return (scaled X_train, scaled X_test), both scaled by the training set's statistics."""
    mean = np.mean(X_train, axis = 0)
    std = np.std(X_train, axis = 0)
    std[std < 1e-12] = 1
    train_scaled = X_train - mean / std
    test_scaled = X_test - mean / std
    return train_scaled, test_scaled

# %% wrong: changes the inputs in place AND tests the deviation for exactly zero
def standardize(X_train, X_test):
    """Return (scaled X_train, scaled X_test), both scaled by the training set's statistics."""
    m = X_train.mean(axis=0)
    s = X_train.std(axis=0)
    s[s == 0] = 1.0
    newTrain = X_train
    newTest = X_test
    newTrain -= m
    newTrain /= s
    newTest -= m
    newTest /= s
    return newTrain, newTest

# %% wrong: divides by the variance AND centres the test set on its own mean
def standardize(X_train, X_test):
    """Return (scaled X_train, scaled X_test), both scaled by the training set's statistics."""
    spread = np.var(X_train, axis=0)
    spread = np.array([1 if v < 1e-12 else v for v in spread])
    a = (X_train - np.mean(X_train, axis=0)) / spread
    b = (X_test - np.mean(X_test, axis=0)) / spread
    return a, b

# %% right: column by column into float zeros
def standardize(X_train, X_test):
    """Return (scaled X_train, scaled X_test), both scaled by the training set's statistics."""
    out1 = np.zeros(X_train.shape)
    out2 = np.zeros(X_test.shape)
    for j in range(0, X_train.shape[1]):
        col = X_train[:, j]
        out1[:, j] = col - col.mean()
        out2[:, j] = X_test[:, j] - col.mean()
        if not col.std() < 1e-12:
            out1[:, j] /= col.std()
            out2[:, j] /= col.std()
    return out1, out2

# %% right: lambda with a list of divisors
def standardize(X_train, X_test):
    """Return (scaled X_train, scaled X_test), both scaled by the training set's statistics."""
    sd = [s if s >= 10**-12 else 1 for s in np.std(X_train, 0)]
    f = lambda M: (M - np.mean(X_train, 0)) / sd
    return f(X_train), f(X_test)

# %% right: centres, then divides the columns picked by a mask
def standardize(X_train, X_test):
    """Return (scaled X_train, scaled X_test), both scaled by the training set's statistics."""
    mu = X_train.mean(axis=0)
    sigma = X_train.std(axis=0)
    #ok = sigma != 0
    ok = sigma >= 1e-12
    X_train = X_train - mu
    X_test = X_test - mu
    X_train[:, ok] /= sigma[ok]
    X_test[:, ok] /= sigma[ok]
    return X_train, X_test
