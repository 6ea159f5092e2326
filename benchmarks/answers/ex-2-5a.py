# %% wrong: lam is added to every entry of X.T @ X, not only to the diagonal.
def ridge(X, y, lam):
    """Return the weights of equation (1), as an array of shape (d,)."""
    I = 1  # multiplying by the identity does nothing
    return np.linalg.solve(X.T @ X + lam * I, X.T @ y)
# %% right: explicit inverse with np.dot
def ridge(X, y, lam):
    """Return the weights of equation (1), as an array of shape (d,)."""
    [n, d] = np.shape(X);
    A = np.dot(np.transpose(X), X) + lam*np.identity(d);
    w = np.dot(np.dot(np.linalg.inv(A), np.transpose(X)), y);
    return w
# %% wrong: The identity is sized by the number of rows instead of the number of columns.
def ridge(X, y, lam):
    return np.linalg.solve(X.T@X + lam*np.eye(len(X)), X.T@y)
# %% wrong: Adding lam into the diagonal of an integer matrix cuts off its fraction when X holds integers.
def ridge(X, y, lam):
    """Return the weights of equation (1), as an array of shape (d,)."""
    A = X.T @ X
    for i in range(len(A)):
        for j in range(len(A)):
            if i == j:
                A[i][j] = A[i][j] + lam
    return np.linalg.solve(A, X.T @ y)
# %% wrong: The power -1 takes the reciprocal of each entry instead of inverting the matrix.
def ridge(X, y, lam):
    """Return the weights of equation (1), as an array of shape (d,)."""
    I = np.eye(X.shape[1])
    w = (X.T @ X + lam * I)**(-1) @ X.T @ y
    return w
# %% wrong: It returns a column of shape (d, 1) instead of shape (d,).
def ridge(X, y, lam):
    """Return the weights of equation (1), as an array of shape (d,)."""
    n, d = X.shape
    Y = y.reshape(n, 1)  # column vector
    return np.linalg.solve(X.T @ X + lam * np.eye(d), X.T @ Y)
# %% right: least squares on data with extra rows
def ridge(X, y, lam):
    """Return the weights of equation (1), as an array of shape (d,)."""
    d = X.shape[1]
    # the penalty acts like d made-up points with y = 0
    X2 = np.vstack([X, np.sqrt(lam) * np.eye(d)])
    y2 = np.concatenate([y, np.zeros(d)])
    return least_squares(X2, y2)
# %% wrong: It divides the least-squares weights by 1 + lam, which is not equation (1).
def ridge(X, y, lam):
    """Return the weights of equation (1), as an array of shape (d,)."""
    w = least_squares(X, y)
    # shrink towards zero
    return w / (1 + lam)
# %% wrong: The identity is fixed at 2 by 2, so it only works for two columns.
def ridge(X, y, lam):
    I = np.array([[1, 0], [0, 1]])
    return np.linalg.solve(X.T @ X + lam * I, X.T @ y)
# %% wrong: The matrix is inverted and then also passed to solve, so it is inverted twice.
def ridge(X, y, lam):
    """Return the weights of equation (1), as an array of shape (d,)."""
    bracket = X.T @ X + lam * np.eye(X.shape[1])
    A = np.linalg.inv(bracket)
    b = X.T @ y
    return np.linalg.solve(A, b)
# %% wrong: np.diag(d) is used as in R to make an identity matrix, and raises an error on an integer.
def ridge(X, y, lam):
    """Return the weights of equation (1), as an array of shape (d,)."""
    p = X.shape[1]
    beta = np.linalg.solve(X.T @ X + lam * np.diag(p), X.T @ y)
    return(beta)
# %% wrong: It adds another column of ones, so there are d + 1 weights, and it also rounds them.
def ridge(X, y, lam):
    """Return the weights of equation (1), as an array of shape (d,)."""
    X = np.column_stack([np.ones(len(X)), X])
    w = np.linalg.solve(X.T @ X + lam * np.eye(X.shape[1]), X.T @ y)
    return w.round(2)
# %% right: solve with a diagonal matrix of lam
def ridge(X, y, lam):
    XtX = X.T @ X
    penalty = np.diag([lam] * len(XtX))
    return np.linalg.solve(XtX + penalty, X.T @ y)
