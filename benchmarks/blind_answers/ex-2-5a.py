# %% right: solve with lam times the identity
def ridge(X, y, lam):
    """Return the weights of equation (1), as an array of shape (d,)."""
    d = X.shape[1]
    return np.linalg.solve(X.T @ X + lam * np.eye(d), X.T @ y)


# %% right: a loop over the diagonal, then an explicit inverse
def ridge(X, y, lam):
    """Return the weights of equation (1), as an array of shape (d,)."""
    A = np.dot(X.T, X).astype(float)
    for j in range(len(A)):
        A[j][j] = A[j][j] + lam
    return np.linalg.inv(A).dot(X.T).dot(y)


# %% right: least squares with extra rows
def ridge(X, y, lam):
    """Return the weights of equation (1), as an array of shape (d,)."""
    n, d = X.shape
    X_big = np.vstack([X, np.sqrt(lam) * np.identity(d)])
    y_big = np.append(y, np.zeros(d))
    return np.linalg.lstsq(X_big, y_big, rcond=None)[0]


# %% wrong: adds lam to every entry, with no identity
def ridge(X, y, lam):
    """Return the weights of equation (1), as an array of shape (d,)."""
    return np.linalg.solve(X.T @ X + lam, X.T @ y)


# %% wrong: the identity has the size of the rows
def ridge(X, y, lam):
    """Return the weights of equation (1), as an array of shape (d,)."""
    I = np.identity(len(X))
    w = np.linalg.solve(X.T @ X + lam * I, X.T @ y)
    return w


# %% wrong: the identity is always 2 by 2
def ridge(X, y, lam):
    """Return the weights of equation (1), as an array of shape (d,)."""
    I = np.array([[1, 0], [0, 1]])
    return np.linalg.solve(X.T @ X + lam * I, X.T @ y)


# %% wrong: inverts entry by entry with ** -1
def ridge(X, y, lam):
    """Return the weights of equation (1), as an array of shape (d,)."""
    I = np.eye(X.shape[1])
    return (X.T @ X + lam * I) ** -1 @ X.T @ y


# %% wrong: inverts the matrix and also solves with it
def ridge(X, y, lam):
    """Return the weights of equation (1), as an array of shape (d,)."""
    inverse = np.linalg.inv(X.T @ X + lam * np.eye(X.shape[1]))
    return np.linalg.solve(inverse, X.T @ y)


# %% wrong: I is never defined
def ridge(X, y, lam):
    """Return the weights of equation (1), as an array of shape (d,)."""
    return np.linalg.solve(X.T @ X + lam * I, X.T @ y)


# %% wrong: multiplies by the inverse with * and returns a matrix
def ridge(X, y, lam):
    """Return the weights of equation (1), as an array of shape (d,)."""
    n, d = X.shape
    left = np.linalg.inv(X.T @ X + lam * np.eye(d))
    right = X.T @ y
    return left * right


# %% wrong: adds to the diagonal of an integer matrix, which cuts off a fractional lam
def ridge(X, y, lam):
    """Return the weights of equation (1), as an array of shape (d,)."""
    A = X.T @ X
    for i in range(X.shape[1]):
        A[i, i] += lam
    return np.linalg.solve(A, X.T @ y)
