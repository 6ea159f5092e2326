# %% right: replaces tiny standard deviations by 1
def standardize(X_train, X_test):
    """Return (scaled X_train, scaled X_test), both scaled by the training set's statistics."""
    mean = np.mean(X_train, axis=0)
    std = np.std(X_train, axis=0)
    std[std < 1e-12] = 1
    return (X_train - mean) / std, (X_test - mean) / std


# %% right: a loop over the columns of new float arrays
def standardize(X_train, X_test):
    """Return (scaled X_train, scaled X_test), both scaled by the training set's statistics."""
    train = np.zeros(X_train.shape)
    test = np.zeros(X_test.shape)
    for j in range(X_train.shape[1]):
        m = np.mean(X_train[:, j])
        s = np.std(X_train[:, j])
        if s < 1e-12:
            train[:, j] = X_train[:, j] - m
            test[:, j] = X_test[:, j] - m
        else:
            train[:, j] = (X_train[:, j] - m) / s
            test[:, j] = (X_test[:, j] - m) / s
    return train, test


# %% right: centres, then divides only the columns that vary, with a hand-made std
def standardize(X_train, X_test):
    """Return (scaled X_train, scaled X_test), both scaled by the training set's statistics."""
    mu = X_train.sum(axis=0) / len(X_train)
    A = X_train - mu
    B = X_test - mu
    sd = np.sqrt((A**2).mean(axis=0))
    varies = sd >= 1e-12
    A[:, varies] /= sd[varies]
    B[:, varies] /= sd[varies]
    return A, B


# %% wrong: scales the test set with its own statistics
def standardize(X_train, X_test):
    """Return (scaled X_train, scaled X_test), both scaled by the training set's statistics."""
    def scale(data):
        sd = data.std(axis=0)
        sd = np.where(sd < 1e-12, 1, sd)
        return (data - data.mean(axis=0)) / sd

    return scale(X_train), scale(X_test)


# %% wrong: does not handle constant columns
def standardize(X_train, X_test):
    """Return (scaled X_train, scaled X_test), both scaled by the training set's statistics."""
    mu = X_train.mean(axis=0)
    sigma = X_train.std(axis=0)
    X_train_scaled = (X_train - mu) / sigma
    X_test_scaled = (X_test - mu) / sigma
    return X_train_scaled, X_test_scaled


# %% wrong: one mean and one std for the whole array
def standardize(X_train, X_test):
    """Return (scaled X_train, scaled X_test), both scaled by the training set's statistics."""
    mean = np.mean(X_train)
    std = np.std(X_train)
    if std < 1e-12:
        std = 1
    return (X_train - mean) / std, (X_test - mean) / std


# %% wrong: an if on the whole array of standard deviations
def standardize(X_train, X_test):
    """Return (scaled X_train, scaled X_test), both scaled by the training set's statistics."""
    mean = np.mean(X_train, axis=0)
    std = np.std(X_train, axis=0)
    if std < 1e-12:
        return X_train - mean, X_test - mean
    else:
        return (X_train - mean) / std, (X_test - mean) / std


# %% wrong: writes into copies that keep an integer type
def standardize(X_train, X_test):
    """Return (scaled X_train, scaled X_test), both scaled by the training set's statistics."""
    new_train = X_train.copy()
    new_test = X_test.copy()
    for col in range(X_train.shape[1]):
        mean = X_train[:, col].mean()
        std = X_train[:, col].std()
        if std < 1e-12:
            std = 1
        new_train[:, col] = (X_train[:, col] - mean) / std
        new_test[:, col] = (X_test[:, col] - mean) / std
    return new_train, new_test


# %% wrong: tests for a std of exactly zero
def standardize(X_train, X_test):
    """Return (scaled X_train, scaled X_test), both scaled by the training set's statistics."""
    means = X_train.mean(axis=0)
    stds = X_train.std(axis=0)
    stds[stds == 0] = 1.0
    return (X_train - means) / stds, (X_test - means) / stds


# %% wrong: clips the std at 1e-12, so a constant column blows up in the test set
def standardize(X_train, X_test):
    """Return (scaled X_train, scaled X_test), both scaled by the training set's statistics."""
    mean = X_train.mean(axis=0)
    std = np.maximum(X_train.std(axis=0), 1e-12)
    return (X_train - mean) / std, (X_test - mean) / std


# %% wrong: overwrites X_train, then takes the test set's scaling from the scaled data
def standardize(X_train, X_test):
    """Return (scaled X_train, scaled X_test), both scaled by the training set's statistics."""
    std = X_train.std(axis=0)
    std[std < 1e-12] = 1
    X_train = (X_train - X_train.mean(axis=0)) / std
    X_test = (X_test - X_train.mean(axis=0)) / std
    return X_train, X_test
