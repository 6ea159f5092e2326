# %% right: array_split of shuffled rows
def k_folds(n, k):
    """Return a list of k arrays of row numbers, which share out the rows 0, 1, ..., n - 1."""
    rows = np.random.permutation(n)
    return np.array_split(rows, k)


# %% right: deals the rows out like cards
def k_folds(n, k):
    """Return a list of k arrays of row numbers, which share out the rows 0, 1, ..., n - 1."""
    folds = [[] for _ in range(k)]
    for row in range(n):
        folds[row % k].append(row)
    return [np.array(f) for f in folds]


# %% right: the test rows of KFold
def k_folds(n, k):
    """Return a list of k arrays of row numbers, which share out the rows 0, 1, ..., n - 1."""
    from sklearn.model_selection import KFold
    folds = []
    for train_index, test_index in KFold(n_splits=k).split(np.zeros(n)):
        folds.append(test_index)
    return folds


# %% wrong: drops the leftover rows
def k_folds(n, k):
    """Return a list of k arrays of row numbers, which share out the rows 0, 1, ..., n - 1."""
    size = n // k
    folds = []
    for i in range(k):
        folds.append(np.arange(i * size, (i + 1) * size))
    return folds


# %% wrong: puts all the leftover rows in the last fold
def k_folds(n, k):
    """Return a list of k arrays of row numbers, which share out the rows 0, 1, ..., n - 1."""
    rows = np.arange(n)
    size = int(n / k)
    folds = [rows[i * size:(i + 1) * size] for i in range(k - 1)]
    folds.append(rows[(k - 1) * size:])
    return folds


# %% wrong: np.split needs equal sizes
def k_folds(n, k):
    """Return a list of k arrays of row numbers, which share out the rows 0, 1, ..., n - 1."""
    indices = np.arange(n)
    np.random.shuffle(indices)
    return np.split(indices, k)


# %% wrong: returns KFold's pairs of training and test rows
def k_folds(n, k):
    """Return a list of k arrays of row numbers, which share out the rows 0, 1, ..., n - 1."""
    from sklearn.model_selection import KFold
    kf = KFold(n_splits=k, shuffle=True, random_state=42)
    return list(kf.split(np.arange(n)))


# %% wrong: stops one row early
def k_folds(n, k):
    """Return a list of k arrays of row numbers, which share out the rows 0, 1, ..., n - 1."""
    rows = np.arange(0, n - 1)
    return np.array_split(rows, k)


# %% wrong: all the folds are one shared list
def k_folds(n, k):
    """Return a list of k arrays of row numbers, which share out the rows 0, 1, ..., n - 1."""
    folds = [[]] * k
    for i in range(n):
        folds[i % k].append(i)
    return [np.array(fold) for fold in folds]
