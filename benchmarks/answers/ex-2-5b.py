# %% wrong: puts the zero at the bottom right
def ridge_free_intercept(X, y, lam):
    """Return the ridge weights with no penalty on the first one, as an array of shape (d,)."""
    d = X.shape[1]
    Iprime = np.diag([1]*(d-1) + [0])
    return np.linalg.solve(X.T@X + lam*Iprime, X.T@y)
# %% wrong: counts from 1, so the second weight goes free
def ridge_free_intercept(X, y, lam):
    I = np.eye(np.size(X, 1));
    I[1,1] = 0;
    w = np.linalg.inv(X.T @ X + lam * I) @ X.T @ y;
    return w
# %% wrong: zeroes the corner of the whole sum instead of the identity
def ridge_free_intercept(X, y, lam):
    """Return the ridge weights with no penalty on the first one, as an array of shape (d,)."""
    # same as before
    A = X.T @ X + lam * np.identity(X.shape[1])
    A[0][0] = 0   # top left
    return np.linalg.solve(A, X.T @ y)
# %% wrong: compares with == instead of assigning, so the intercept is still penalised
def ridge_free_intercept(X, y, lam):
    """Return the ridge weights with no penalty on the first one, as an array of shape (d,)."""
    # YOUR CODE HERE
    n,d=X.shape
    I_prime=np.eye(d)
    I_prime[0,0]==0
    w=np.linalg.solve(X.T@X+lam*I_prime,X.T@y)
    return w
# %% wrong: solves ordinary ridge and then pastes in the least-squares intercept
def ridge_free_intercept(X, y, lam):
    """Return the ridge weights with no penalty on the first one, as an array of shape (d,)."""
    w_pen = np.linalg.solve(X.T @ X + lam * np.eye(X.shape[1]), X.T @ y)
    w_free = np.linalg.lstsq(X, y, rcond=None)[0]
    final = []
    final.append(w_free[0])
    for k in range(1, len(w_pen)):
        final.append(w_pen[k])
    return np.array(final)
# %% wrong: I' is typed out as 3 by 3 AND it is never multiplied by lam
def ridge_free_intercept(X, y, lam):
    """Return the ridge weights with no penalty on the first one, as an array of shape (d,)."""
    I2 = np.array([[0,0,0],[0,1,0],[0,0,1]])
    lhs = np.dot(X.T,X) + I2
    rhs = np.dot(X.T,y)
    return np.linalg.solve(lhs,rhs)
# %% wrong: the loop misses the last diagonal entry AND the penalty is subtracted
def ridge_free_intercept(X, y, lam):
    numCols = len(X[0])
    P = np.zeros([numCols, numCols])
    for i in range(1, numCols - 1):
        P[i][i] = lam
    # P[0][0] = 0
    result = np.linalg.solve(X.T @ X - P, X.T @ y)
    return result
# %% right: zeroes the whole first row of the identity
def ridge_free_intercept(X, y, lam):
    """Return the ridge weights with no penalty on the first one, as an array of shape (d,)."""
    I=np.eye(len(X.T)); I[0]=0
    return np.linalg.inv(X.T@X+I*lam)@(X.T@y)
# %% right: adds the full penalty and takes it back off the corner
def ridge_free_intercept(X, y, lam):
    # YOUR CODE HERE
    A = X.T @ X + lam * np.identity(X.shape[1])
    #A[0,0] = 0
    A[0,0] = A[0,0] - lam
    b = X.T @ y
    w = np.linalg.solve(A, b)
    print(w.shape)
    return w
# %% right: centres the data, then works out the intercept
def ridge_free_intercept(X, y, lam):
    feats = X[:, 1:]
    xbar = feats.mean(axis=0)
    ybar = np.mean(y)
    Z = feats - xbar
    slopes = np.linalg.solve(Z.T @ Z + lam * np.eye(Z.shape[1]), Z.T @ (y - ybar))
    b0 = ybar - xbar @ slopes
    return np.append(b0, slopes)
