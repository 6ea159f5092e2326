# %% wrong: drops the leftover rows
def k_folds(n, k):
    """Return a list of k arrays of row numbers, which share out the rows 0, 1, ..., n - 1."""
    size = int(n/k)
    folds = []
    for i in range(k):
        folds.append(np.arange(i*size, (i+1)*size))
    return folds
# %% wrong: puts all the leftover rows in the last fold
def k_folds(n, k):
    """Return a list of k arrays of row numbers, which share out the rows 0, 1, ..., n - 1."""
    rows = np.arange(n)
    np.random.shuffle(rows)
    s = n//k
    out = [rows[i*s:i*s+s] for i in range(k-1)]
    out.append(rows[(k-1)*s:])  # the rest
    return out
# %% wrong: np.append on empty arrays makes the row numbers floats
def k_folds(n, k):
    # like dealing cards
    folds = [np.array([]) for _ in range(k)]
    for row in range(n):
        folds[row % k] = np.append(folds[row % k], row)
    return folds
# %% wrong: all the folds are one shared list
def k_folds(n, k):
    """Return a list of k arrays of row numbers, which share out the rows 0, 1, ..., n - 1."""
    # YOUR CODE HERE
    buckets = [[]] * k
    counter = 0
    for i in range(n):
        buckets[counter].append(i)
        counter += 1
        if counter == k:
            counter = 0
    return [np.array(b) for b in buckets]
# %% wrong: draws the rows with replacement
def k_folds(n, k):
    rng = np.random.default_rng(0)
    idx = rng.choice(n, size=n)
    #return np.split(idx, k)
    return np.array_split(idx, k)
# %% wrong: numbers the rows from 1 AND rounds the fold size up, so the last folds are too small or missing
import math
def k_folds(n, k):
    idx = np.arange(1, n+1);
    foldSize = math.ceil(n / k);
    result = [];
    for start in range(0, n, foldSize):
        result.append(idx[start:start+foldSize]);
    return result
# %% wrong: leaves out the last row AND uses np.split, which fails on uneven sizes
def k_folds(n, k):
    """Return a list of k arrays of row numbers, which share out the rows 0, 1, ..., n - 1."""
    row_numbers = np.array(range(0, n - 1))
    return list(np.split(row_numbers, k))
# %% right: works out each size, with the extras first
def k_folds(n, k):
    """Return a list of k arrays of row numbers, which share out the rows 0, 1, ..., n - 1."""
    base = n // k
    extra = n % k
    folds = []
    start = 0
    while len(folds) < k:
        size = base
        if extra > 0:
            size = size + 1
            extra = extra - 1
        folds.append(np.array(list(range(start, start + size))))
        start = start + size
    # print(folds)
    return folds
k_folds(7,3)
# %% right: unseeded shuffle and every k-th row
def k_folds(n, k):
    p=np.random.permutation(n)
    return [p[i::k] for i in range(k)]
# %% right: a fold label for each row, then np.where
def k_folds(n, k):
    foldId = np.mod(np.arange(n), k);
    L = list();
    for f in range(k):
        L += [np.where(foldId == f)[0]];
    return L
