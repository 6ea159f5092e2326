# %% right: dealt like cards
def k_folds(n, k):
    return [np.arange(n)[i::k] for i in range(k)]


# %% right: shuffled
def k_folds(n, k):
    return np.array_split(np.random.default_rng().permutation(n), k)


# %% right: cut at rounded places
def k_folds(n, k):
    return [np.arange(i * n // k, (i + 1) * n // k) for i in range(k)]


# %% right: plain lists
def k_folds(n, k):
    folds = [[] for _ in range(k)]
    for row in range(n):
        folds[row % k].append(row)
    return folds


# %% right: a tuple of ranges
def k_folds(n, k):
    return tuple(range(i, n, k) for i in range(k))


# %% right: scikit-learn's KFold
from sklearn.model_selection import KFold
def k_folds(n, k):
    return [rows for _, rows in KFold(k).split(np.arange(n))]


# %% mistake: Leftover rows dropped
def k_folds(n, k):
    size = n // k
    return [np.arange(i * size, (i + 1) * size) for i in range(k)]


# %% mistake: Rows left out
def k_folds(n, k):
    return np.random.default_rng(0).permutation(n)[: n // k * k].reshape(k, -1)


# %% mistake: Rows numbered from 1
def k_folds(n, k):
    return np.array_split(np.arange(1, n + 1), k)


# %% mistake: Rows numbered from 1
def k_folds(n, k):
    return np.array_split(np.arange(1, n), k)


# %% mistake: Wrong number of folds; Rows left out
def k_folds(n, k):
    return [np.arange(i, n, k) for i in range(1, k)]


# %% mistake: Rows left out
def k_folds(n, k):
    return [np.arange(i * n // k, (i + 1) * n // k - 1) for i in range(k)]


# %% mistake: Overlapping folds
def k_folds(n, k):
    return [np.arange(n)[i * n // k : (i + 1) * n // k + 1] for i in range(k)]


# %% mistake: Random draws repeat rows; Rows left out
def k_folds(n, k):
    rng = np.random.default_rng(1)
    return [rng.choice(n, n // k, replace=False) for _ in range(k)]


# %% mistake: Training rows in place of folds
def k_folds(n, k):
    return [np.delete(np.arange(n), fold) for fold in np.array_split(np.arange(n), k)]


# %% mistake: Leftover rows not spread out
def k_folds(n, k):
    size = n // k
    return [np.arange(i * size, n if i == k - 1 else (i + 1) * size) for i in range(k)]


# %% mistake: Leftover rows get their own fold
def k_folds(n, k):
    return [np.arange(n)[start : start + n // k] for start in range(0, n, n // k)]


# %% mistake: Wrong number of folds
def k_folds(n, k):
    return np.array_split(np.arange(n), 5)


# %% mistake: Equal folds assumed
def k_folds(n, k):
    return np.split(np.arange(n), k)


# %% mistake: Equal folds assumed
def k_folds(n, k):
    return list(np.arange(n).reshape(k, -1))


# %% mistake: Numbers in place of folds
def k_folds(n, k):
    return np.arange(n) % k


# %% mistake: Row numbers are floats
def k_folds(n, k):
    return np.array_split(np.linspace(0, n - 1, n), k)


# %% mistake: Not attempted
def k_folds(n, k):
    # YOUR CODE HERE
    raise NotImplementedError()


# %% mistake: Row numbers are floats
# It builds the row numbers with np.linspace, so they are floats and not integers.
def k_folds(n, k):
    """Return a list of k arrays of row numbers, which share out the rows 0, 1, ..., n - 1."""
    rows = np.linspace(0, n - 1, n)
    return np.array_split(rows, k)


# %% right: integer cut points
def k_folds(n, k):
    """Return a list of k arrays of row numbers, which share out the rows 0, 1, ..., n - 1."""
    return [np.arange(i * n // k, (i + 1) * n // k) for i in range(k)]


# %% mistake: Equal folds assumed
# Uses np.split, which fails on unequal sizes.
def k_folds(n, k):
    """Return a list of k arrays of row numbers, which share out the rows 0, 1, ..., n - 1."""
    return np.split(np.arange(n), k)


# %% mistake: Last row left out
# Stops at n - 2, leaving out the last row.
def k_folds(n, k):
    """Return a list of k arrays of row numbers, which share out the rows 0, 1, ..., n - 1."""
    return np.array_split(np.arange(0, n - 1), k)


# %% mistake: Numbers in place of folds
# Returns the sizes of the folds instead of their rows.
def k_folds(n, k):
    """Return a list of k arrays of row numbers, which share out the rows 0, 1, ..., n - 1."""
    sizes = [n // k] * k
    for i in range(n % k):
        sizes[i] += 1
    return sizes


# %% mistake: Random draws repeat rows; Rows left out
# Draws each fold independently, so rows are repeated and missed.
def k_folds(n, k):
    """Return a list of k arrays of row numbers, which share out the rows 0, 1, ..., n - 1."""
    folds = []
    for i in range(k):
        size = n // k + (1 if i < n % k else 0)
        folds.append(np.random.choice(n, size, replace=False))
    return folds


# %% mistake: One list many times; Overlapping folds
# Multiplies one list by k, so all folds are the same list of every row.
def k_folds(n, k):
    """Return a list of k arrays of row numbers, which share out the rows 0, 1, ..., n - 1."""
    folds = [[]] * k
    for i in range(n):
        folds[i % k].append(i)
    return [np.array(f) for f in folds]


# %% right: shuffled fold labels, then which
def k_folds(n, k):
    """Return a list of k arrays of row numbers, which share out the rows 0, 1, ..., n - 1."""
    fold_id = np.random.permutation(np.resize(np.arange(k), n))
    return [np.where(fold_id == f)[0] for f in range(k)]


# %% mistake: Rows numbered from 1; Rows left out; Rows that do not exist
# Rounds the fold size up and counts from 1, so sizes are uneven and row numbers are off by one.
def k_folds(n, k):
    """Return a list of k arrays of row numbers, which share out the rows 0, 1, ..., n - 1."""
    m = int(np.ceil(n / k))
    rows = np.arange(1, n + 1)
    return [rows[i * m:(i + 1) * m] for i in range(k)]


# %% mistake: Rows left out; Rows that do not exist
def k_folds(n, k):
    return np.array_split(np.cumsum(np.arange(n) ** 2 + 3) + 500, k)


# %% mistake: Uneven folds
def k_folds(n, k):
    rng = np.random.default_rng(0)
    fold_of = rng.integers(k, size=n)
    return [np.flatnonzero(fold_of == i) for i in range(k)]


# %% mistake: Wrong number of folds; Uneven folds
def k_folds(n, k):
    return np.array_split(np.arange(n), [n // 7, n // 5, n // 3])

# %% mistake: A single number is split
# It splits the number n, not the row numbers.
def k_folds(n, k):
    return np.array_split(n, k)

# %% mistake: k taken for the size of a fold; Rows numbered from 1; Wrong number of folds
# numbers the rows from 1 AND makes folds of size k instead of k folds
def k_folds(n, k):
    """Return a list of k arrays of row numbers, which share out the rows 0, 1, ..., n - 1."""
    nums = np.arange(1, n+1)
    return [nums[i:i+k] for i in range(0, n, k)]

# %% mistake: Fold size rounded up
# rounds the fold size up, so the last fold is too small AND returns plain lists instead of arrays
import math
def k_folds(n, k):
    """Return a list of k arrays of row numbers, which share out the rows 0, 1, ..., n - 1."""
    per = math.ceil(n / k)
    rows = list(range(n))
    return [rows[j*per : j*per + per] for j in range(k)]

# %% mistake: Returns inside the loop; Wrong number of folds; Rows left out
# the return is inside the loop, so there is only one fold
def k_folds(n, k):
    """Return a list of k arrays of row numbers, which share out the rows 0, 1, ..., n - 1."""
    folds = []
    for i in range(k):
        fold = np.arange(i, n, k)
        folds.append(fold)
        return folds

# %% mistake: A value is None
# np.random.shuffle returns None, which is then split and raises an error.
def k_folds(n, k):
    """Return a list of k arrays of row numbers, which share out the rows 0, 1, ..., n - 1."""
    rows = np.random.shuffle(np.arange(n))
    folds = np.array_split(rows, k)
    return folds

# %% mistake: Equal folds assumed
# leaves out the last row AND uses np.split, which fails on uneven sizes
def k_folds(n, k):
    """Return a list of k arrays of row numbers, which share out the rows 0, 1, ..., n - 1."""
    row_numbers = np.array(range(0, n - 1))
    return list(np.split(row_numbers, k))


# %% mistake: Pairs in place of folds
def k_folds(n, k):
    f = np.array_split(np.arange(n), k)
    return [(np.setdiff1d(np.arange(n), v), v) for v in f]


# %% mistake: Bounds in place of rows
def k_folds(n, k):
    return [(i * n // k, (i + 1) * n // k) for i in range(k)]


# %% mistake: Masks in place of row numbers
def k_folds(n, k):
    return [np.arange(n) % k == i for i in range(k)]


# %% mistake: Wrong kind of result
def k_folds(n, k):
    return {i: np.arange(i, n, k) for i in range(k)}


# %% mistake: One list too many
def k_folds(n, k):
    return [[np.arange(i, n, k)] for i in range(k)]


# %% mistake: Training rows in place of folds
def k_folds(n, k):
    from sklearn.model_selection import KFold
    return [a for a, b in KFold(k).split(np.arange(n))]


# %% mistake: Random draws repeat rows; Rows left out
def k_folds(n, k):
    rng = np.random.default_rng(0)
    return [rng.choice(n, n // k, replace=False) for _ in range(k)]


# %% mistake: Overlapping folds; Rows left out
def k_folds(n, k):
    rng = np.random.default_rng(0)
    return [rng.permutation(n)[i::k] for i in range(k)]
