# %% right: the identity with its first entry set to zero
def ridge_free_intercept(X, y, lam):
    """Return the ridge weights with no penalty on the first one, as an array of shape (d,)."""
    I_prime = np.eye(X.shape[1])
    I_prime[0, 0] = 0
    return np.linalg.solve(X.T @ X + lam * I_prime, X.T @ y)


# %% right: a diagonal built from a list, and an inverse
def ridge_free_intercept(X, y, lam):
    """Return the ridge weights with no penalty on the first one, as an array of shape (d,)."""
    penalties = [0] + [lam] * (len(X[0]) - 1)
    return np.linalg.inv(X.T @ X + np.diag(penalties)) @ X.T @ y


# %% right: centres the data, then recovers the intercept
def ridge_free_intercept(X, y, lam):
    """Return the ridge weights with no penalty on the first one, as an array of shape (d,)."""
    rest = X[:, 1:]
    means = rest.mean(axis=0)
    Z = rest - means
    slopes = np.linalg.solve(Z.T @ Z + lam * np.eye(Z.shape[1]), Z.T @ (y - y.mean()))
    intercept = y.mean() - means @ slopes
    return np.concatenate([[intercept], slopes])


# %% wrong: copies the 3 by 3 matrix of the example
def ridge_free_intercept(X, y, lam):
    """Return the ridge weights with no penalty on the first one, as an array of shape (d,)."""
    I_prime = np.array([[0, 0, 0],
                        [0, 1, 0],
                        [0, 0, 1]])
    return np.linalg.solve(X.T @ X + lam * I_prime, X.T @ y)


# %% wrong: counts from 1 and frees the second weight
def ridge_free_intercept(X, y, lam):
    """Return the ridge weights with no penalty on the first one, as an array of shape (d,)."""
    I = np.identity(X.shape[1])
    I[1][1] = 0
    return np.linalg.solve(X.T @ X + lam * I, X.T @ y)


# %% wrong: == in place of =, so the intercept is still penalized
def ridge_free_intercept(X, y, lam):
    """Return the ridge weights with no penalty on the first one, as an array of shape (d,)."""
    I = np.eye(X.shape[1])
    I[0, 0] == 0
    return np.linalg.solve(X.T @ X + lam * I, X.T @ y)


# %% wrong: zeroes the corner of the whole matrix
def ridge_free_intercept(X, y, lam):
    """Return the ridge weights with no penalty on the first one, as an array of shape (d,)."""
    A = X.T @ X + lam * np.eye(X.shape[1])
    A[0, 0] = 0
    b = X.T @ y
    return np.linalg.solve(A, b)


# %% wrong: forgets to multiply by lam
def ridge_free_intercept(X, y, lam):
    """Return the ridge weights with no penalty on the first one, as an array of shape (d,)."""
    d = X.shape[1]
    Ip = np.zeros((d, d))
    for i in range(1, d):
        Ip[i, i] = 1
    return np.linalg.solve(X.T @ X + Ip, X.T @ y)


# %% wrong: adds a vector that broadcasts, with no np.diag
def ridge_free_intercept(X, y, lam):
    """Return the ridge weights with no penalty on the first one, as an array of shape (d,)."""
    diagonal = np.ones(X.shape[1])
    diagonal[0] = 0
    return np.linalg.solve(X.T @ X + lam * diagonal, X.T @ y)
