# %% wrong: adds lam to every entry instead of the diagonal
def ridge(X, y, lam):
    """Return the weights of equation (1), as an array of shape (d,)."""
    d = X.shape[1]
    I = np.ones((d,d))
    return np.linalg.solve(X.T @ X + lam*I, X.T @ y)
# %% wrong: adds lam in place to the diagonal, which is cut to a whole number when X holds integers
def ridge(X, y, lam):
    """Return the weights of equation (1), as an array of shape (d,)."""
    # YOUR CODE HERE
    A = np.dot(X.T, X)
    b = np.dot(X.T, y)
    for i in range(0, len(A)):
        A[i][i] = A[i][i] + lam
    w = np.linalg.solve(A, b)
    return w
# %% wrong: takes the reciprocal of each entry instead of the matrix inverse
def ridge(X, y, lam):
    Xt = np.transpose(X)
    I = np.identity(len(X[0]))
    w = (Xt @ X + lam * I)**-1 @ Xt @ y
    return w
# %% wrong: the identity is fixed at 2 by 2
def ridge(X, y, lam):
    """Return the weights of equation (1), as an array of shape (d,)."""
    #I = np.eye(len(X))
    I = np.array([[1, 0],
                  [0, 1]])
    left = X.T @ X + lam * I
    right = X.T @ y
    return np.linalg.solve(left, right)
print(ridge(X, y, lam))
# %% wrong: adds the penalty after inverting
def ridge(X, y, lam):
    """Return the weights of equation (1), as an array of shape (d,)."""
    n, d = X.shape
    step1 = X.T.dot(X)
    step2 = np.linalg.pinv(step1) + lam * np.eye(d)
    step3 = step2.dot(X.T)
    step4 = step3.dot(y)
    return step4
# %% wrong: squares lam AND returns a column of shape (d, 1)
def ridge(X, y, lam):
    Y = y.reshape(-1,1);
    [n, d] = np.shape(X);
    W = np.linalg.inv(X.T@X + lam**2*np.eye(d)) @ X.T@Y;
    return W
# %% wrong: adds another column of ones AND rounds the weights to 2 places
def ridge(X, y, lam):
    """Return the weights of equation (1), as an array of shape (d,)."""
    X = np.column_stack([np.ones(len(X)), X])
    penalty = lam*np.eye(X.shape[1])
    weights = np.linalg.solve(X.T @ X + penalty, X.T @ y).round(2)
    print("weights:", weights)
    return weights
# %% right: explicit inverse, step by step
def ridge(X, y, lam):
    """Return the weights of equation (1), as an array of shape (d,)."""
    from numpy.linalg import inv
    rows, cols = X.shape
    XT = X.transpose()
    XTX = np.matmul(XT, X)
    lamI = np.diag([lam] * cols)
    #print(XTX.shape, lamI.shape)
    inverse = inv(np.add(XTX, lamI))
    return np.matmul(np.matmul(inverse, XT), y)
# %% right: builds the matrix with loops, in floats
def ridge(X, y, lam):
    d = len(X[0])
    A = np.zeros((d, d))
    for i in range(d):
        for j in range(d):
            A[i, j] = sum(X[:, i] * X[:, j])
            if (i == j):
                A[i, j] += lam
    return np.linalg.solve(A, y @ X)
# %% right: np.matrix with .I, flattened at the end
def ridge(X, y, lam):
    M = np.matrix(X, dtype=float); Y = np.matrix(y).T;
    w = (M.T*M + lam*np.eye(M.shape[1])).I * M.T * Y;
    return np.array(w).flatten()
