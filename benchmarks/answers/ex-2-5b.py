# %% wrong: The zero is put at [1, 1], counting from one, so the second weight goes free instead of the intercept.
def ridge_free_intercept(X, y, lam):
    """Return the ridge weights with no penalty on the first one, as an array of shape (d,)."""
    Ip = np.eye(X.shape[1]);
    Ip[1,1] = 0;
    return np.linalg.solve(X.T @ X + lam*Ip, X.T @ y)
# %% wrong: The 3 by 3 example matrix is hard-coded, so it only works for three columns.
def ridge_free_intercept(X, y, lam):
    """Return the ridge weights with no penalty on the first one, as an array of shape (d,)."""
    I_prime = np.array([[0, 0, 0],
                        [0, 1, 0],
                        [0, 0, 1]])
    return np.linalg.solve(X.T @ X + lam * I_prime, X.T @ y)
# %% right: zero the whole first row of the identity
def ridge_free_intercept(X, y, lam):
    I = np.eye(X.shape[1])
    I[0] = 0
    return np.linalg.inv(X.T@X + lam*I) @ X.T @ y
# %% wrong: The top left entry of the whole matrix X.T @ X + lam I is zeroed, instead of only the penalty's.
def ridge_free_intercept(X, y, lam):
    """Return the ridge weights with no penalty on the first one, as an array of shape (d,)."""
    A = X.T @ X + lam * np.eye(X.shape[1])
    A[0][0] = 0
    return np.linalg.solve(A, X.T @ y)
# %% wrong: It penalises every weight and then overwrites the intercept with the mean of y.
def ridge_free_intercept(X, y, lam):
    """Return the ridge weights with no penalty on the first one, as an array of shape (d,)."""
    w = np.linalg.solve(X.T @ X + lam * np.eye(X.shape[1]), X.T @ y)
    w[0] = y.mean()  # the intercept only sets the overall level
    return w
# %% wrong: It drops the column of ones, so there is no intercept and only d - 1 weights come back.
def ridge_free_intercept(X, y, lam):
    """Return the ridge weights with no penalty on the first one, as an array of shape (d,)."""
    Z = X[:, 1:]  # free of intercept
    return np.linalg.solve(Z.T @ Z + lam * np.eye(Z.shape[1]), Z.T @ y)
# %% right: centre the data, then recover the intercept
def ridge_free_intercept(X, y, lam):
    """Return the ridge weights with no penalty on the first one, as an array of shape (d,)."""
    xbar = X[:, 1:].mean(axis=0)
    ybar = np.mean(y)
    Z = X[:, 1:] - xbar
    beta = np.linalg.solve(Z.T @ Z + lam * np.eye(Z.shape[1]), Z.T @ (y - ybar))
    beta0 = ybar - xbar @ beta
    return np.append(beta0, beta)
# %% wrong: It writes == instead of =, so the identity is unchanged and the intercept is still penalised.
def ridge_free_intercept(X, y, lam):
    n, d = X.shape
    I = np.identity(d)
    I[0, 0] == 0
    return np.linalg.solve(X.T @ X + lam * I, X.T @ y)
# %% wrong: The loop stops one short, so the last weight is also left without a penalty.
def ridge_free_intercept(X, y, lam):
    """Return the ridge weights with no penalty on the first one, as an array of shape (d,)."""
    d = len(X[0])
    M = np.zeros((d, d))
    for i in range(1, d - 1):
        M[i][i] = 1
    return np.linalg.solve(X.T @ X + lam * M, X.T @ y)
# %% wrong: The penalty is left as a vector, which broadcasts onto every row instead of the diagonal.
def ridge_free_intercept(X, y, lam):
    """Return the ridge weights with no penalty on the first one, as an array of shape (d,)."""
    pen = np.ones(X.shape[1])
    pen[0] = 0
    return np.linalg.solve(X.T @ X + lam * pen, X.T @ y)
# %% wrong: It uses scikit-learn's ready-made Ridge, which the exercise forbids.
from sklearn.linear_model import Ridge

def ridge_free_intercept(X, y, lam):
    # the text says this is what Ridge does by default
    m = Ridge(alpha=lam).fit(X[:, 1:], y)
    return np.r_[m.intercept_, m.coef_]
# %% wrong: lam is left out, so the strength is always 1, and the zero is at the bottom right instead of the top left.
def ridge_free_intercept(X, y, lam):
    I2 = np.eye(X.shape[1])
    I2[-1,-1] = 0
    return np.linalg.solve(X.T@X + I2, X.T@y)
# %% right: loop adding lam to a float diagonal from the second entry
def ridge_free_intercept(X, y, lam):
    """Return the ridge weights with no penalty on the first one, as an array of shape (d,)."""
    left = (X.T @ X).astype(float)
    right = X.T @ y
    for j in range(1, len(left)):
        left[j, j] += lam
    return np.linalg.solve(left, right)
