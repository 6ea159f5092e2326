# %% wrong: puts all the leftover rows in the last fold
def k_folds(n, k):
    """Return a list of k arrays of row numbers, which share out the rows 0, 1, ..., n - 1."""
    size = int(n/k)
    folds = []
    for i in range(k-1):
        folds.append(np.arange(i*size, (i+1)*size))
    folds.append(np.arange((k-1)*size, n))
    return folds

# %% wrong: all folds are one shared list
def k_folds(n, k):
    """Return a list of k arrays of row numbers, which share out the rows 0, 1, ..., n - 1."""
    folds = [[]] * k
    for row in range(n):
        folds[row % k].append(row)
    return [np.array(f) for f in folds]

# %% wrong: appending to empty arrays gives floats
def k_folds(n, k):
    """Return a list of k arrays of row numbers, which share out the rows 0, 1, ..., n - 1."""
    folds = [np.array([]) for _ in range(k)]
    for i in range(n):
        folds[i%k] = np.append(folds[i%k], i)
    return folds

# %% wrong: draws the rows with replacement
def k_folds(n, k):
    """Return a list of k arrays of row numbers, which share out the rows 0, 1, ..., n - 1."""
    idx = np.random.choice(n, n)
    return np.array_split(idx, k)

# %% wrong: the starts ignore the extra rows of earlier folds
def k_folds(n, k):
    """Return a list of k arrays of row numbers, which share out the rows 0, 1, ..., n - 1."""
    base, extra = n // k, n % k
    res = []
    for i in range(k):
        start = i * base
        length = base + 1 if i < extra else base
        res.append(np.arange(start, start + length))
    return res

# %% wrong: numbers the rows from 1 AND drops the leftover rows
def k_folds(n, k):
    """Return a list of k arrays of row numbers, which share out the rows 0, 1, ..., n - 1."""
    rows = np.arange(1, n+1)
    m = n // k
    return [rows[i*m:(i+1)*m] for i in range(k)]

# %% wrong: makes folds of size k in place of k folds AND returns plain lists
def k_folds(n, k):
    """Return a list of k arrays of row numbers, which share out the rows 0, 1, ..., n - 1."""
    rows = list(range(n))
    out = []
    while len(rows) > 0:
        out.append(rows[:k])
        rows = rows[k:]
    return out

# %% right: shuffles and deals the rows out
def k_folds(n, k):
    """Return a list of k arrays of row numbers, which share out the rows 0, 1, ..., n - 1."""
    r = np.arange(n)
    np.random.shuffle(r)
    return [r[i::k] for i in range(k)]

# %% right: each fold takes its share of what is left
def k_folds(n, k):
    """Return a list of k arrays of row numbers, which share out the rows 0, 1, ..., n - 1."""
    folds = []
    start = 0
    for left in range(k, 0, -1):
        size = (n - start) // left
        folds += [np.array(range(start, start+size))]
        start += size
    return folds

# %% right: labels the rows by remainder
def k_folds(n, k):
    """Return a list of k arrays of row numbers, which share out the rows 0, 1, ..., n - 1."""
    which = np.arange(n) % k
    # return np.split(np.arange(n), k)
    return list(np.where(which == f)[0] for f in range(k))
