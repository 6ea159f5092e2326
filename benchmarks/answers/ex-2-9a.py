# %% right: deal the rows out like cards
def k_folds(n, k):
    """Return a list of k arrays of row numbers, which share out the rows 0, 1, ..., n - 1."""
    piles = [[] for _ in range(k)]
    for row in range(n):
        piles[row % k].append(row)
    return [np.array(p) for p in piles]
# %% wrong: Every fold has n // k rows, so the leftover rows are in no fold.
def k_folds(n, k):
    """Return a list of k arrays of row numbers, which share out the rows 0, 1, ..., n - 1."""
    size = int(n / k)
    return [np.arange(i * size, (i + 1) * size) for i in range(k)]
# %% wrong: All the leftover rows go to the last fold, so sizes can differ by more than one.
def k_folds(n, k):
    """Return a list of k arrays of row numbers, which share out the rows 0, 1, ..., n - 1."""
    rows = np.arange(n)
    size = n // k
    folds = []
    for i in range(k - 1):
        folds.append(rows[:size])
        rows = rows[size:]
    folds.append(rows)  # whatever is left
    return folds
# %% wrong: The rows are numbered from 1 to n instead of from 0 to n - 1.
def k_folds(n, k):
    idx = np.arange(1, n+1);  # 1:n
    return [idx[i::k] for i in range(k)]
# %% wrong: np.split raises an error when k does not divide n.
def k_folds(n, k):
    return np.split(np.arange(n), k)
# %% wrong: Each row gets a random fold independently, so the sizes are not balanced.
def k_folds(n, k):
    """Return a list of k arrays of row numbers, which share out the rows 0, 1, ..., n - 1."""
    rng = np.random.default_rng(123)
    fold_id = rng.choice(k, size=n, replace=True)
    return [np.where(fold_id == j)[0] for j in range(k)]
# %% right: shuffle, then array_split
def k_folds(n, k):
    """Return a list of k arrays of row numbers, which share out the rows 0, 1, ..., n - 1."""
    shuffled = np.random.permutation(n)
    return np.array_split(shuffled, k)
# %% wrong: [[]] * k makes k names for one list, so every fold holds every row.
def k_folds(n, k):
    """Return a list of k arrays of row numbers, which share out the rows 0, 1, ..., n - 1."""
    folds = [[]] * k
    which = 0
    for i in range(n):
        folds[which].append(i)
        which += 1
        if which == k:
            which = 0
    return [np.array(f) for f in folds]
# %% wrong: k is taken as the size of each fold instead of the number of folds.
def k_folds(n, k):
    """Return a list of k arrays of row numbers, which share out the rows 0, 1, ..., n - 1."""
    rows = np.arange(n)
    return [rows[start:start + k] for start in range(0, n, k)]
# %% wrong: linspace makes the row numbers floats instead of integers.
def k_folds(n, k):
    rows = np.linspace(0, n-1, n)
    return np.array_split(rows, k)
# %% wrong: np.random.shuffle returns None, which is then split and raises an error.
def k_folds(n, k):
    """Return a list of k arrays of row numbers, which share out the rows 0, 1, ..., n - 1."""
    rows = np.random.shuffle(np.arange(n))
    folds = np.array_split(rows, k)
    return folds
# %% wrong: Each fold is sampled afresh from all the rows, so some rows repeat and others are missed.
def k_folds(n, k):
    """Return a list of k arrays of row numbers, which share out the rows 0, 1, ..., n - 1."""
    rng = np.random.default_rng(0)
    result = []
    for i in range(k):
        size = n // k + (1 if i < n % k else 0)
        result.append(rng.choice(n, size, replace=False))
    return result
# %% right: blocks between evenly spread integer edges
def k_folds(n, k):
    """Return a list of k arrays of row numbers, which share out the rows 0, 1, ..., n - 1."""
    edges = [i * n // k for i in range(k + 1)]
    return [np.arange(edges[i], edges[i + 1]) for i in range(k)]
