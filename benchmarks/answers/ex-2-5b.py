# %% wrong: puts the zero at the bottom right
def ridge_free_intercept(X, y, lam):
    """Return the ridge weights with no penalty on the first one, as an array of shape (d,)."""
    d = X.shape[1]
    Iprime = np.diag([1]*(d-1) + [0])
    return np.linalg.solve(X.T @ X + lam * Iprime, X.T @ y)
# %% right: zeroes the first row of the identity
def ridge_free_intercept(X, y, lam):
    I2 = np.identity(len(X[0]))
    I2[0] = 0
    #print(I2)
    return np.linalg.inv(X.T@X+lam*I2)@(X.T@y)
# %% wrong: compares with == instead of assigning, so the intercept is still penalised
def ridge_free_intercept(X, y, lam):
    """Return the ridge weights with no penalty on the first one, as an array of shape (d,)."""
    n, d = X.shape
    I = np.eye(d)
    I[0][0] == 0
    left = X.T @ X + lam * I
    right = X.T @ y
    return np.linalg.solve(left, right)
# %% wrong: zeroes the corner of the whole matrix, not of the penalty
def ridge_free_intercept(X, y, lam):
    A = np.dot(X.T, X) + lam*np.eye(X.shape[1])
    A[0,0] = 0   # free intercept
    return np.linalg.solve(A, np.dot(X.T, y))
# %% wrong: zeroes entry [1, 1] as if counting from one AND applies lambda twice
def ridge_free_intercept(X, y, lam):
    d = np.size(X, 1);
    P = lam * np.eye(d);
    P[1, 1] = 0;
    w = np.linalg.solve(X.T @ X + lam * P, X.T @ y);
    return w
# %% right: fills the diagonal from the second entry on
def ridge_free_intercept(X, y, lam):
    """Return the ridge weights with no penalty on the first one, as an array of shape (d,)."""
    numCols = X.shape[1]
    M = np.zeros((numCols, numCols))
    for r in range(numCols):
        for c in range(numCols):
            if r == c and r != 0:
                M[r][c] = lam
    answer = np.linalg.solve(X.T @ X + M, X.T @ y)
    return answer
# %% wrong: sets the intercept to the mean of y without centring the features
def ridge_free_intercept(X, y, lam):
    Z = X[:, 1:]
    b = y.mean()
    w = np.linalg.solve(Z.T @ Z + lam * np.eye(Z.shape[1]), Z.T @ (y - b))
    return np.concatenate([[b], w])
# %% wrong: copies the 3 by 3 matrix from the text AND multiplies by the inverse entry by entry
def ridge_free_intercept(X, y, lam):
    """Return the ridge weights with no penalty on the first one, as an array of shape (d,)."""
    I_p = np.array([[0,0,0],[0,1,0],[0,0,1]])
    inverse = np.linalg.inv(X.T @ X + lam*I_p)
    w = inverse * (X.T @ y)
    return w
# %% wrong: adds a second column of ones AND solves with the plain identity
def ridge_free_intercept(X, y, lam):
    X = np.column_stack([np.ones(len(X)), X])
    I = np.eye(X.shape[1])
    I_prime = I.copy()
    I_prime[0, 0] = 0
    return np.linalg.solve(X.T @ X + lam * I, X.T @ y)
# %% right: adds the full penalty, then takes it off the corner
def ridge_free_intercept(X, y, lam):
    # same as 2.5a then undo the first one
    A = X.T @ X + lam * np.eye(X.shape[1])
    A[0, 0] -= lam
    w = np.linalg.solve(A, X.T @ y)
    return w
