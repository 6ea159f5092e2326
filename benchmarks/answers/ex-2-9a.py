# %% wrong: puts all the leftover rows in the last fold
def k_folds(n, k):
    """Return a list of k arrays of row numbers, which share out the rows 0, 1, ..., n - 1."""
    size = n // k
    folds = []
    for i in range(k-1):
        folds.append(np.arange(i*size, (i+1)*size))
    folds.append(np.arange((k-1)*size, n))
    return folds
# %% right: deals the rows out like cards
def k_folds(n, k):
    piles = [[] for i in range(k)]
    turn = 0
    for row in range(n):
        piles[turn].append(row)
        turn += 1
        if turn == k: turn = 0
    return list(map(np.array, piles))
# %% wrong: all folds share one list, so each holds every row
def k_folds(n, k):
    folds = [[]] * k
    for i in range(n):
        folds[i % k].append(i)
    return [np.array(f) for f in folds]
# %% wrong: numbers the rows from one AND drops the leftover rows
def k_folds(n, k):
    """Return a list of k arrays of row numbers, which share out the rows 0, 1, ..., n - 1."""
    idx = np.arange(1, n+1);
    foldSize = int(n/k);
    result = [];
    for f in range(0, k):
        result.append(idx[f*foldSize : f*foldSize + foldSize]);
    return result;
# %% wrong: draws the rows with replacement
def k_folds(n, k):
    rng = np.random.default_rng(42)
    # shuffle first
    rows = rng.choice(n, size=n)
    return np.array_split(rows, k)
# %% right: shuffles, then array_split
def k_folds(n, k):
    """Return a list of k arrays of row numbers, which share out the rows 0, 1, ..., n - 1."""
    rows = list(range(n))
    np.random.shuffle(rows)
    # return np.split(rows, k)
    return np.array_split(rows, k)
k_folds(7,3)
# %% wrong: appends to empty arrays, so the row numbers are floats
def k_folds(n, k):
    out = []
    for i in range(k):
        out.append(np.array([]))
    for r in range(n):
        out[r%k] = np.append(out[r%k], r)
    return out
# %% wrong: cuts chunks of the rounded-up size AND leaves out the last row
import math
def k_folds(n, k):
    rows = np.arange(0, n - 1)
    step = math.ceil(n / k)
    return [rows[i*step:(i+1)*step] for i in range(k)]
# %% wrong: does not move the start on by the extra row, so folds overlap
def k_folds(n, k):
    """Return a list of k arrays of row numbers, which share out the rows 0, 1, ..., n - 1."""
    base, extra = divmod(n, k)
    folds = []
    start = 0
    for i in range(k):
        if i < extra:
            folds.append(np.arange(start, start + base + 1))
        else:
            folds.append(np.arange(start, start + base))
        start += base
    return folds
# %% right: picks rows by their remainder
def k_folds(n,k):
    which=np.arange(n)%k
    return [np.where(which==i)[0] for i in range(k)]
