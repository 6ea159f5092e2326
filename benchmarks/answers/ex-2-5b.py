# %% wrong: zeroes entry 1,1 as in a language that counts from 1
def ridge_free_intercept(X, y, lam):
    """Return the ridge weights with no penalty on the first one, as an array of shape (d,)."""
    d = X.shape[1];
    Ip = np.eye(d);
    Ip[1,1] = 0;
    w = np.linalg.solve(X.T@X + lam*Ip, X.T@y);
    return w

# %% wrong: writes == where it should assign the zero
def ridge_free_intercept(X, y, lam):
    """Return the ridge weights with no penalty on the first one, as an array of shape (d,)."""
    I = np.identity(X.shape[1])
    I[0][0] == 0
    return np.linalg.solve(X.T @ X + lam * I, X.T @ y)

# %% wrong: takes the intercept from least squares and the rest from plain ridge
def ridge_free_intercept(X, y, lam):
    """Return the ridge weights with no penalty on the first one, as an array of shape (d,)."""
    w = np.linalg.solve(X.T @ X + lam*np.eye(X.shape[1]), X.T @ y)
    w0 = np.linalg.lstsq(X, y, rcond=None)[0]
    w[0] = w0[0]
    return w

# %% wrong: adds a vector to the matrix, not a diagonal matrix
def ridge_free_intercept(X, y, lam):
    """Return the ridge weights with no penalty on the first one, as an array of shape (d,)."""
    pen = np.ones(X.shape[1])
    pen[0] = 0
    A = X.T.dot(X) + lam*pen
    return np.linalg.solve(A, X.T.dot(y))

# %% wrong: copies the three by three matrix from the text
def ridge_free_intercept(X, y, lam):
    """Return the ridge weights with no penalty on the first one, as an array of shape (d,)."""
    I_prime = np.array([[0, 0, 0],
                        [0, 1, 0],
                        [0, 0, 1]])
    return np.linalg.solve(X.T @ X + lam * I_prime, X.T @ y)

# %% wrong: frees the last weight AND leaves lam out
def ridge_free_intercept(X, y, lam):
    """Return the ridge weights with no penalty on the first one, as an array of shape (d,)."""
    I = np.eye(X.shape[1])
    I[-1,-1] = 0
    return np.linalg.inv(X.T @ X + I) @ X.T @ y

# %% wrong: zeroes the corner of the whole sum AND multiplies lam by the number of rows
def ridge_free_intercept(X, y, lam):
    """Return the ridge weights with no penalty on the first one, as an array of shape (d,)."""
    n, d = np.shape(X)
    M = X.T @ X + n * lam * np.eye(d)
    M[0, 0] = 0
    b = X.T @ y
    return np.linalg.solve(M, b)

# %% right: zeroes the first row of the identity
def ridge_free_intercept(X, y, lam):
    """Return the ridge weights with no penalty on the first one, as an array of shape (d,)."""
    I = np.eye(X.shape[1]); I[0] = 0
    return np.linalg.inv(X.T@X + lam*I) @ (X.T@y)

# %% right: adds the whole penalty and takes it off the corner
def ridge_free_intercept(X, y, lam):
    """Return the ridge weights with no penalty on the first one, as an array of shape (d,)."""
    A = X.T @ X + lam * np.eye(len(X[0]))
    #A[0,0] = 0
    A[0,0] = A[0,0] - lam
    return np.linalg.solve(A, X.T @ y)

# %% right: builds I prime with nested loops
def ridge_free_intercept(X, y, lam):
    """Return the ridge weights with no penalty on the first one, as an array of shape (d,)."""
    cols = X.shape[1]
    Iprime = np.zeros((cols, cols))
    for r in range(cols):
        for c in range(cols):
            if r == c and r != 0:
                Iprime[r][c] = 1
    answer = np.linalg.solve(np.dot(X.T, X) + lam*Iprime, np.dot(X.T, y))
    return answer
