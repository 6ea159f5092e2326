# %% wrong: scales the test set by its own statistics
def scale_one(A):
    m = A.mean(axis=0)
    s = A.std(axis=0)
    s[s < 1e-12] = 1
    return (A - m) / s

def standardize(X_train, X_test):
    """Return (scaled X_train, scaled X_test), both scaled by the training set's statistics."""
    return scale_one(X_train), scale_one(X_test)
# %% wrong: tests for a standard deviation of exactly zero
def standardize(X_train, X_test):
    """Return (scaled X_train, scaled X_test), both scaled by the training set's statistics."""
    mean = np.mean(X_train, axis=0)
    std = np.std(X_train, axis=0)
    for i in range(len(std)):
        if std[i] == 0:
            std[i] = 1
    a = (X_train - mean)/std
    b = (X_test - mean)/std
    return a, b
# %% wrong: skips constant columns without centring them
def standardize(X_train, X_test):
    tr = X_train.astype(float)
    te = X_test.astype(float)
    for c in range(tr.shape[1]):
        mu = np.mean(X_train[:,c]); sd = np.std(X_train[:,c])
        if sd < 1e-12:
            continue
        tr[:,c] = (tr[:,c]-mu)/sd
        te[:,c] = (te[:,c]-mu)/sd
    return tr, te
# %% wrong: clamps the standard deviation to 1e-12 rather than leaving a constant column undivided
def standardize(X_train, X_test):
    """Return (scaled X_train, scaled X_test), both scaled by the training set's statistics."""
    # YOUR CODE HERE
    mu=X_train.mean(0)
    #sigma=X_train.std(0)
    sigma=np.maximum(X_train.std(0),1e-12)
    return (X_train-mu)/sigma,(X_test-mu)/sigma
# %% wrong: overwrites X_train first, so the test set is scaled with the already scaled statistics
def standardize(X_train, X_test):
    def spread(A):
        return np.where(np.std(A, axis=0) < 1e-12, 1.0, np.std(A, axis=0))
    X_train = (X_train - np.mean(X_train, axis=0)) / spread(X_train)
    X_test = (X_test - np.mean(X_train, axis=0)) / spread(X_train)
    return X_train, X_test
# %% wrong: changes the inputs in place AND uses ddof=1
def standardize(X_train, X_test):
    """Return (scaled X_train, scaled X_test), both scaled by the training set's statistics."""
    newTrain = X_train
    newTest = X_test
    for j in range(len(X_train[0])):
        m = np.mean(X_train[:, j])
        s = np.std(X_train[:, j], ddof=1)
        newTrain[:, j] -= m
        newTest[:, j] -= m
        if (s >= 1e-12):
            newTrain[:, j] /= s
            newTest[:, j] /= s
    return newTrain, newTest
# %% wrong: takes the statistics from both sets together AND divides by the variance
def standardize(X_train, X_test):
    everything = np.concatenate([X_train, X_test])
    avg = everything.mean(axis=0)
    sd = everything.var(axis=0)
    sd[sd<1e-12] = 1.
    print(avg.shape)
    return (X_train-avg)/sd, (X_test-avg)/sd
# %% right: column by column, stacked at the end
def standardize(X_train, X_test):
    """Return (scaled X_train, scaled X_test), both scaled by the training set's statistics."""
    trainCols = []
    testCols = []
    for j in range(X_train.shape[1]):
        m = np.mean(X_train[:, j])
        s = np.std(X_train[:, j])
        if s < 1e-12:
            trainCols.append(X_train[:, j] - m)
            testCols.append(X_test[:, j] - m)
        else:
            trainCols.append((X_train[:, j] - m) / s)
            testCols.append((X_test[:, j] - m) / s)
    return np.array(trainCols).T, np.array(testCols).T
# %% right: centres, then divides the masked columns
def standardize(X_train, X_test):
    # from sklearn.preprocessing import StandardScaler
    A = X_train - X_train.mean(0); B = X_test - X_train.mean(0)
    sd = X_train.std(0); ok = sd >= 1e-12
    A[:,ok] /= sd[ok]; B[:,ok] /= sd[ok]
    return A,B
# %% right: standard deviation by hand, and a lambda
def standardize(X_train, X_test):
    n = len(X_train)
    means = np.sum(X_train, axis=0)/n
    sds = np.sqrt(np.sum((X_train-means)**2, axis=0)/n)
    sds = np.array([1 if s < 10**-12 else s for s in sds])
    scaler = lambda M: (M-means)/sds
    return (scaler(X_train), scaler(X_test))
