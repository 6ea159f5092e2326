# %% wrong: writes into copies of the inputs, so integer arrays lose their fractions
def standardize(X_train, X_test):
    """Return (scaled X_train, scaled X_test), both scaled by the training set's statistics."""
    A = X_train.copy()
    B = X_test.copy()
    for j in range(A.shape[1]):
        m = np.mean(X_train[:,j])
        s = np.std(X_train[:,j])
        if s < 1e-12:
            s = 1
        A[:,j] = (X_train[:,j] - m)/s
        B[:,j] = (X_test[:,j] - m)/s
    return A, B
# %% right: replaces tiny deviations by one
def standardize(X_train, X_test):
    mu=X_train.mean(0); sd=X_train.std(0)
    # sd[sd==0]=1
    sd=np.array([1 if s<1e-12 else s for s in sd])
    f=lambda Z:(Z-mu)/sd
    return f(X_train),f(X_test)
# %% wrong: clamps the deviation at 1e-12, so a constant column blows up in the test set
def standardize(X_train, X_test):
    """Return (scaled X_train, scaled X_test), both scaled by the training set's statistics."""
    EPS = 1e-12
    mean = np.mean(X_train, axis=0)
    std = np.maximum(np.std(X_train, axis=0), EPS)
    return (X_train - mean) / std, (X_test - mean) / std
# %% wrong: scales the test set by its own statistics AND tests the deviation for exactly zero
def scale(M):
    means = M.mean(axis=0)
    stds = M.std(axis=0)
    stds[stds == 0] = 1
    return (M - means) / stds

def standardize(X_train, X_test):
    return scale(X_train), scale(X_test)
# %% wrong: takes the test set's shift and scale from the already scaled training set
def standardize(X_train, X_test):
    def sd(M):
        s = np.std(M, axis=0)
        return np.where(s < 1e-12, 1.0, s)
    X_train = (X_train - np.mean(X_train, axis=0)) / sd(X_train)
    X_test = (X_test - np.mean(X_train, axis=0)) / sd(X_train)
    return X_train, X_test
# %% right: column by column, then stacked
def standardize(X_train, X_test):
    """Return (scaled X_train, scaled X_test), both scaled by the training set's statistics."""
    trainCols = []
    testCols = []
    for i in range(len(X_train[0])):
        col = X_train[:, i]
        isConstant = np.std(col) < 0.000000000001
        if isConstant == True:
            trainCols.append(col - np.mean(col))
            testCols.append(X_test[:, i] - np.mean(col))
        else:
            trainCols.append((col - np.mean(col)) / np.std(col))
            testCols.append((X_test[:, i] - np.mean(col)) / np.std(col))
    return np.array(trainCols).T, np.array(testCols).T
# %% wrong: skips constant columns without centring them AND changes the inputs in place
def standardize(X_train, X_test):
    new_train = X_train
    new_test = X_test
    mu = np.mean(X_train, 0)
    sigma = np.std(X_train, 0)
    for c in range(len(mu)):
        if sigma[c] < 1e-12:
            continue
        new_train[:, c] = (new_train[:, c] - mu[c]) / sigma[c]
        new_test[:, c] = (new_test[:, c] - mu[c]) / sigma[c]
    return new_train, new_test
# %% wrong: one constant column stops every column from being divided
def standardize(X_train, X_test):
    """Return (scaled X_train, scaled X_test), both scaled by the training set's statistics."""
    m = X_train.mean(axis=0)
    s = X_train.std(axis=0)
    #if s < 1e-12:
    if (s < 1e-12).any():
        return X_train - m, X_test - m
    else:
        return (X_train - m)/s, (X_test - m)/s
# %% wrong: divides by n - 1 in the deviation AND sets constant test columns to zero
def standardize(X_train, X_test):
    n = X_train.shape[0]
    xbar = X_train.sum(axis=0) / n
    sd = np.sqrt(((X_train - xbar)**2).sum(axis=0) / (n-1))
    ok = sd >= 1e-12
    z1 = np.zeros(X_train.shape)
    z2 = np.zeros(X_test.shape)
    z1[:, ok] = (X_train - xbar)[:, ok] / sd[ok]
    z2[:, ok] = (X_test - xbar)[:, ok] / sd[ok]
    return z1, z2
# %% right: centres, then divides only the columns that vary
def standardize(X_train, X_test):
    # YOUR CODE HERE
    centre = np.mean(X_train, axis=0)
    tr = X_train - centre
    te = X_test - centre
    spread = np.std(X_train, axis=0)
    for j, s in enumerate(spread):
        if not s < 1e-12:
            tr[:, j] /= s
            te[:, j] /= s
    print(tr.shape, te.shape)
    return (tr, te)
