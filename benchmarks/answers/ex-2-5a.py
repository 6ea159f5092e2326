# %% wrong: adds lambda to every entry of the matrix
def ridge(X, y, lam):
    """Return the weights of equation (1), as an array of shape (d,)."""
    d = X.shape[1]
    I = np.ones((d,d))
    return np.linalg.solve(X.T @ X + lam*I, X.T @ y)
# %% wrong: adds lambda in place to an integer matrix, which cuts off its fraction
def ridge(X, y, lam):
    A = X.T @ X
    b = X.T @ y
    for i in range(len(A)):
        A[i][i] = A[i][i] + lam
    w = np.linalg.solve(A, b)
    return w
# %% right: explicit inverse, step by step
def ridge(X, y, lam):
    """Return the weights of equation (1), as an array of shape (d,)."""
    Xt = np.transpose(X)
    step1 = np.matmul(Xt, X)
    step2 = step1 + np.identity(len(Xt)) * lam
    step3 = np.linalg.inv(step2)
    #print(step3.shape)
    step4 = np.matmul(step3, Xt)
    return np.matmul(step4, y)
# %% wrong: identity fixed at size 2 AND returns a column of shape (d, 1)
def ridge(X, y, lam):
    """Return the weights of equation (1), as an array of shape (d,)."""
    I = np.array([[1, 0],
                  [0, 1]])
    y = y.reshape(-1, 1)
    w = np.linalg.inv(X.T.dot(X) + lam * I).dot(X.T).dot(y)
    return w
# %% wrong: inverts entry by entry with ** -1
def ridge(X, y, lam):
    n,d = X.shape
    w = (X.T@X + float(lam)*np.eye(d))**-1 @ X.T @ y
    return w
# %% right: least squares with extra rows
def ridge(X, y, lam):
    d = np.size(X, 1)
    bigX = np.vstack([X, lam**0.5 * np.eye(d)])
    bigy = np.append(y, [0]*d)
    return np.linalg.lstsq(bigX, bigy, rcond=None)[0]
# %% wrong: sizes the identity by the number of rows AND leaves lambda out
def ridge(X, y, lam):
    """Return the weights of equation (1), as an array of shape (d,)."""
    # YOUR CODE HERE
    lamI = np.eye(len(X))
    return np.linalg.solve(X.T @ X + lamI, X.T @ y)
# %% wrong: adds the penalty after inverting
def ridge(X, y, lam):
    from numpy.linalg import inv, pinv
    # first = inv(X.T @ X) + lam * np.eye(X.shape[1])
    first = pinv(X.T @ X) + lam * np.eye(X.shape[1])
    second = X.T @ y
    return first @ second
# %% wrong: misnames the parameter, so the notebook's global lam is used
def ridge(X, y, lamda):
    """Return the weights of equation (1), as an array of shape (d,)."""
    rows, cols = np.shape(X)
    penalty = lam * np.eye(cols)
    return np.linalg.solve(X.T @ X + penalty, X.T @ y)
# %% right: solve with a diagonal built from a list
def ridge(X, y, lam):
    # return np.linalg.solve(X.T @ X, X.T @ y)
    L = np.diag([lam for col in X[0]])
    W = np.linalg.solve(L + X.T.dot(X), y.dot(X))
    return W.flatten()

ridge(X, y, lam)
