# %% wrong: uses a matrix of ones as the identity
def ridge(X, y, lam):
    """Return the weights of equation (1), as an array of shape (d,)."""
    n, d = X.shape
    I = np.ones((d, d))
    return np.linalg.solve(X.T @ X + lam * I, X.T @ y)

# %% wrong: takes the inverse entry by entry with ** -1
def ridge(X, y, lam):
    """Return the weights of equation (1), as an array of shape (d,)."""
    A = X.T @ X + lam*np.identity(X.shape[1])
    w = A**-1 @ X.T @ y
    return w

# %% wrong: adds lam into an integer matrix, losing its fraction
def ridge(X, y, lam):
    """Return the weights of equation (1), as an array of shape (d,)."""
    XtX = np.dot(X.T, X)
    for i in range(len(XtX)):
        XtX[i][i] = XtX[i][i] + lam
    return np.linalg.solve(XtX, np.dot(X.T, y))

# %% wrong: adds the penalty outside the inverse
def ridge(X, y, lam):
    """Return the weights of equation (1), as an array of shape (d,)."""
    I = np.eye(len(X[0]))
    w = (np.linalg.inv(X.T @ X) + lam * I) @ X.T @ y
    return w

# %% wrong: stacks lam times I under X, in place of its square root
def ridge(X, y, lam):
    """Return the weights of equation (1), as an array of shape (d,)."""
    d = X.shape[1]
    X2 = np.vstack([X, lam*np.eye(d)])
    y2 = np.append(y, np.zeros(d))
    return least_squares(X2, y2)

# %% wrong: adds lam to every entry AND returns a column
def ridge(X, y, lam):
    """Return the weights of equation (1), as an array of shape (d,)."""
    y = y.reshape(-1,1)
    left = X.T @ X + lam
    right = X.T @ y
    return np.linalg.inv(left) @ right

# %% wrong: fixes the identity at size 2 AND rounds the weights
def ridge(X, y, lam):
    """Return the weights of equation (1), as an array of shape (d,)."""
    #I = np.eye(len(X))
    I = np.array([[1,0],[0,1]])
    w = np.linalg.solve(X.T @ X + lam * I, X.T @ y)
    return w.round(2)

# %% right: explicit inverse, step by step
def ridge(X, y, lam):
    """Return the weights of equation (1), as an array of shape (d,)."""
    Xt = np.transpose(X)
    step1 = np.matmul(Xt, X)
    step2 = step1 + np.identity(step1.shape[0]) * lam
    step3 = np.linalg.inv(step2)
    step4 = np.matmul(step3, Xt)
    return np.matmul(step4, y)

# %% right: diagonal matrix from a list
def ridge(X, y, lam):
    """Return the weights of equation (1), as an array of shape (d,)."""
    return np.linalg.solve(X.T@X+np.diag([lam]*len(X.T)), y@X)

# %% right: loop over the diagonal of a float matrix
def ridge(X, y, lam):
    """Return the weights of equation (1), as an array of shape (d,)."""
    A = (X.T @ X).astype(float)
    i = 0
    while i < A.shape[0]:
        A[i, i] += lam
        i += 1
    w = np.linalg.solve(A, X.T @ y)
    print(w.shape)
    return w
