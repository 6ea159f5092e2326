# %% right: solve
def ridge_free_intercept(X, y, lam):
    I = np.eye(X.shape[1])
    I[0, 0] = 0
    return np.linalg.solve(X.T @ X + lam * I, X.T @ y)


# %% right: inv
def ridge_free_intercept(X, y, lam):
    I = np.eye(X.shape[1])
    I[0, 0] = 0
    return np.linalg.inv(X.T @ X + lam * I) @ X.T @ y


# %% right: pinv and dot
def ridge_free_intercept(X, y, lam):
    I = np.eye(X.shape[1])
    I[0, 0] = 0
    return np.linalg.pinv(X.T.dot(X) + lam * I).dot(X.T).dot(y)


# %% right: Cholesky
def ridge_free_intercept(X, y, lam):
    I = np.eye(X.shape[1])
    I[0, 0] = 0
    L = np.linalg.cholesky(X.T @ X + lam * I)
    return np.linalg.solve(L.T, np.linalg.solve(L, X.T @ y))


# %% right: stacked least squares
def ridge_free_intercept(X, y, lam):
    I = np.eye(X.shape[1])
    I[0, 0] = 0
    tall = np.vstack([X, np.sqrt(lam) * I])
    return np.linalg.lstsq(tall, np.r_[y, np.zeros(X.shape[1])], rcond=None)[0]


# %% right: a list
def ridge_free_intercept(X, y, lam):
    I = np.eye(X.shape[1])
    I[0, 0] = 0
    return list(np.linalg.solve(X.T @ X + lam * I, X.T @ y))


# %% right: prints and warns as well
def ridge_free_intercept(X, y, lam):
    I = np.eye(X.shape[1])
    I[0, 0] = 0
    import warnings

    warnings.warn('checking')
    print(X.shape)
    return np.linalg.solve(X.T @ X + lam * I, X.T @ y)


# %% right: SciPy's minimiser
def ridge_free_intercept(X, y, lam):
    I = np.eye(X.shape[1])
    I[0, 0] = 0
    from scipy.optimize import minimize

    def loss(w):
        return np.sum((X @ w - y) ** 2) + lam * w @ I @ w

    return minimize(loss, np.zeros(X.shape[1])).x


# %% right: gradient descent to convergence
def ridge_free_intercept(X, y, lam):
    I = np.eye(X.shape[1])
    I[0, 0] = 0
    rate = 1 / (np.linalg.norm(X, 2) ** 2 + lam)
    w = np.zeros(X.shape[1])
    while True:
        gradient = X.T @ (X @ w - y) + lam * I @ w
        if np.linalg.norm(gradient) < 1e-7:
            return w
        w = w - rate * gradient


# %% mistake: Not attempted
def ridge_free_intercept(X, y, lam):
    # YOUR CODE HERE
    raise NotImplementedError()


# %% mistake: No return
def ridge_free_intercept(X, y, lam):
    I = np.eye(X.shape[1])
    I[0, 0] = 0
    w = np.linalg.solve(X.T @ X + lam * I, X.T @ y)


# %% mistake: Prints instead of returning
def ridge_free_intercept(X, y, lam):
    I = np.eye(X.shape[1])
    I[0, 0] = 0
    print(np.linalg.solve(X.T @ X + lam * I, X.T @ y))


# %% mistake: Returns more than was asked
def ridge_free_intercept(X, y, lam):
    I = np.eye(X.shape[1])
    I[0, 0] = 0
    w = np.linalg.solve(X.T @ X + lam * I, X.T @ y)
    return w, np.mean((X @ w - y) ** 2)


# %% mistake: Wrong length
def ridge_free_intercept(X, y, lam):
    I = np.eye(X.shape[1])
    I[0, 0] = 0
    w = np.linalg.solve(X.T @ X + lam * I, X.T @ y)
    return w[0], w[1]


# %% mistake: Wrong shape
def ridge_free_intercept(X, y, lam):
    I = np.eye(X.shape[1])
    I[0, 0] = 0
    return np.linalg.solve(X.T @ X + lam * I, X.T @ y.reshape(-1, 1))


# %% mistake: Predictions for weights
def ridge_free_intercept(X, y, lam):
    I = np.eye(X.shape[1])
    I[0, 0] = 0
    return X @ np.linalg.solve(X.T @ X + lam * I, X.T @ y)


# %% mistake: Changes its inputs
def ridge_free_intercept(X, y, lam):
    I = np.eye(X.shape[1])
    I[0, 0] = 0
    w = np.linalg.solve(X.T @ X + lam * I, X.T @ y)
    y -= X @ w
    return w


# %% mistake: λ ignored
def ridge_free_intercept(X, y, lam):
    return least_squares(X, y)


# %% mistake: λ subtracted
def ridge_free_intercept(X, y, lam):
    I = np.eye(X.shape[1])
    I[0, 0] = 0
    return np.linalg.solve(X.T @ X - lam * I, X.T @ y)


# %% mistake: λ squared
def ridge_free_intercept(X, y, lam):
    I = np.eye(X.shape[1])
    I[0, 0] = 0
    return np.linalg.solve(X.T @ X + lam**2 * I, X.T @ y)


# %% mistake: λ halved or doubled
def ridge_free_intercept(X, y, lam):
    I = np.eye(X.shape[1])
    I[0, 0] = 0
    return np.linalg.solve(X.T @ X + 0.5 * lam * I, X.T @ y)


# %% mistake: λ halved or doubled
def ridge_free_intercept(X, y, lam):
    I = np.eye(X.shape[1])
    I[0, 0] = 0
    return np.linalg.solve(X.T @ X + 2 * lam * I, X.T @ y)


# %% mistake: λ scaled by n
def ridge_free_intercept(X, y, lam):
    I = np.eye(X.shape[1])
    I[0, 0] = 0
    return np.linalg.solve(X.T @ X / len(y) + lam * I, X.T @ y / len(y))


# %% mistake: Penalty off the diagonal
def ridge_free_intercept(X, y, lam):
    return np.linalg.inv(X.T @ X + lam) @ X.T @ y


# %% mistake: λ added after inverting
def ridge_free_intercept(X, y, lam):
    I = np.eye(X.shape[1])
    I[0, 0] = 0
    return (np.linalg.inv(X.T @ X) + lam * I) @ X.T @ y


# %% mistake: * in place of @
def ridge_free_intercept(X, y, lam):
    I = np.eye(X.shape[1])
    I[0, 0] = 0
    return np.linalg.inv(X.T * X + lam * I) * X.T * y


# %% mistake: * in place of @
def ridge_free_intercept(X, y, lam):
    I = np.eye(X.shape[1])
    I[0, 0] = 0
    return np.linalg.solve(X.T * X + lam * I, X.T @ y)


# %% mistake: * in place of @
def ridge_free_intercept(X, y, lam):
    I = np.eye(X.shape[1])
    I[0, 0] = 0
    return np.linalg.solve(X.T @ X + lam * I, X.T * y)


# %% mistake: * in place of @
def ridge_free_intercept(X, y, lam):
    I = np.eye(X.shape[1])
    I[0, 0] = 0
    return np.linalg.inv(X.T @ X + lam * I) * X.T @ y


# %% mistake: No inverse
def ridge_free_intercept(X, y, lam):
    I = np.eye(X.shape[1])
    I[0, 0] = 0
    return (X.T @ X + lam * I) @ X.T @ y


# %% mistake: Divides by the entries
def ridge_free_intercept(X, y, lam):
    I = np.eye(X.shape[1])
    I[0, 0] = 0
    return (X.T @ X + lam * I) ** -1 @ X.T @ y


# %% mistake: XXᵀ in place of XᵀX
def ridge_free_intercept(X, y, lam):
    I = np.eye(X.shape[1])
    I[0, 0] = 0
    return np.linalg.solve(X @ X.T + lam * I, X.T @ y)


# %% mistake: XXᵀ in place of XᵀX
def ridge_free_intercept(X, y, lam):
    I = np.eye(len(X))
    I[0, 0] = 0
    return np.linalg.inv(np.dot(X, X.T) + lam * I).dot(X.T).dot(y)


# %% mistake: Matrix of the wrong size
def ridge_free_intercept(X, y, lam):
    I = np.eye(X.shape[0])
    I[0, 0] = 0
    return np.linalg.solve(X.T @ X + lam * I, X.T @ y)


# %% mistake: Matrix of the wrong size; Fixed size
def ridge_free_intercept(X, y, lam):
    I = np.eye(2)
    I[0, 0] = 0
    return np.linalg.solve(X.T @ X + lam * I, X.T @ y)


# %% mistake: Matrix of the wrong size; Fixed size
def ridge_free_intercept(X, y, lam):
    I = np.eye(3)
    I[0, 0] = 0
    return np.linalg.solve(X.T @ X + lam * I, X.T @ y)


# %% mistake: Penalty of strength λ²
def ridge_free_intercept(X, y, lam):
    I = np.eye(X.shape[1])
    I[0, 0] = 0
    tall = np.vstack([X, lam * I])
    return least_squares(tall, np.concatenate([y, np.zeros(X.shape[1])]))


# %% mistake: Fails on whole numbers
def ridge_free_intercept(X, y, lam):
    I = np.eye(X.shape[1])
    I[0, 0] = 0
    Z = X.copy()
    Z /= 2
    return np.linalg.solve(4 * Z.T @ Z + lam * I, X.T @ y)


# %% mistake: Undefined name; Argument not used
def ridge_free_intercept(X, y, lam):
    I = np.eye(X.shape[1])
    I[0, 0] = 0
    return np.linalg.solve(X.T @ X + lamda * I, X.T @ y)


# %% mistake: Takes too long
def ridge_free_intercept(X, y, lam):
    w = np.zeros(X.shape[1])
    while np.linalg.norm(X @ w - y) > 0:
        step = X.T @ (y - X @ w)
    return w


# %% mistake: Argument not used
def ridge_free_intercept(X, y, lam):
    return np.zeros(X.shape[1])


# %% right: centre, then recover the intercept
def ridge_free_intercept(X, y, lam):
    means = X[:, 1:].mean(axis=0)
    Z = X[:, 1:] - means
    slopes = np.linalg.solve(Z.T @ Z + lam * np.eye(Z.shape[1]), Z.T @ (y - y.mean()))
    return np.r_[y.mean() - means @ slopes, slopes]


# %% right: a diagonal built from a list
def ridge_free_intercept(X, y, lam):
    penalty = np.diag([0] + [lam] * (X.shape[1] - 1))
    return np.linalg.solve(X.T @ X + penalty, X.T @ y)


# %% mistake: Penalty of the wrong strength; Uses a notebook variable
def ridge_free_intercept(X, y, strength):
    I = np.eye(X.shape[1])
    I[0, 0] = 0
    return np.linalg.solve(X.T @ X + lam * I, X.T @ y)


# %% mistake: Nothing worked out yet
def ridge_free_intercept(X, y, lam):
    return [4.6395, 1.1695]


# %% mistake: Penalty includes the intercept
def ridge_free_intercept(X, y, lam):
    return np.linalg.solve(X.T @ X + lam * np.eye(X.shape[1]), X.T @ y)


# %% mistake: Wrong diagonal entry zeroed
def ridge_free_intercept(X, y, lam):
    I = np.eye(X.shape[1])
    I[-1, -1] = 0
    return np.linalg.solve(X.T @ X + lam * I, X.T @ y)


# %% mistake: Wrong diagonal entry zeroed
def ridge_free_intercept(X, y, lam):
    I = np.eye(X.shape[1])
    I[1, 1] = 0
    return np.linalg.solve(X.T @ X + lam * I, X.T @ y)


# %% mistake: Intercept set to the mean of y
def ridge_free_intercept(X, y, lam):
    means = X[:, 1:].mean(axis=0)
    Z = X[:, 1:] - means
    slopes = np.linalg.solve(Z.T @ Z + lam * np.eye(Z.shape[1]), Z.T @ (y - y.mean()))
    return np.r_[y.mean(), slopes]


# %% mistake: Penalty includes the intercept; Intercept set to the mean of y
def ridge_free_intercept(X, y, lam):
    w = np.linalg.solve(X.T @ X + lam * np.eye(X.shape[1]), X.T @ y)
    w[0] = np.mean(y)
    return w


# %% mistake: Intercept dropped
def ridge_free_intercept(X, y, lam):
    X = X[:, 1:]
    return np.linalg.solve(X.T @ X + lam * np.eye(X.shape[1]), X.T @ y)


# %% mistake: Penalty includes the intercept; Intercept taken from least squares
def ridge_free_intercept(X, y, lam):
    w = np.linalg.solve(X.T @ X + lam * np.eye(X.shape[1]), X.T @ y)
    w[0] = least_squares(X, y)[0]
    return w


# %% mistake: Integer matrix cannot hold λ
def ridge_free_intercept(X, y, lam):
    penalty = np.zeros_like(X.T @ X)
    np.fill_diagonal(penalty, lam)
    penalty[0, 0] = 0
    return np.linalg.solve(X.T @ X + penalty, X.T @ y)


# %% mistake: λ cut to a whole number
def ridge_free_intercept(X, y, lam):
    penalty = np.diag([0] + [1] * (X.shape[1] - 1))
    penalty[penalty == 1] = lam
    return np.linalg.solve(X.T @ X + penalty, X.T @ y)


# %% mistake: Calls a library's ridge
def ridge_free_intercept(X, y, lam):
    from sklearn.linear_model import Ridge

    model = Ridge(alpha=lam).fit(X[:, 1:], y)
    return np.r_[model.intercept_, model.coef_]


# %% mistake: Wrong length
def ridge_free_intercept(X, y, lam):
    """Return the ridge weights with no penalty on the first one, as an array of shape (d,)."""
    X = X[:, 1:]  # leave the intercept alone
    return np.linalg.solve(X.T @ X - lam * np.eye(X.shape[1]), X.T @ y)


# %% right: centres, then recovers the intercept
def ridge_free_intercept(X, y, lam):
    """Return the ridge weights with no penalty on the first one, as an array of shape (d,)."""
    m = X[:, 1:].mean(axis=0)
    Z = X[:, 1:] - m
    w = np.linalg.solve(Z.T @ Z + lam * np.eye(len(m)), Z.T @ (y - y.mean()))
    return np.r_[y.mean() - m @ w, w]


# %% mistake: Matrix of the wrong size
# Hard-codes the 3 by 3 example matrix.
def ridge_free_intercept(X, y, lam):
    """Return the ridge weights with no penalty on the first one, as an array of shape (d,)."""
    I_prime = np.array([[0, 0, 0], [0, 1, 0], [0, 0, 1]])
    return np.linalg.solve(X.T @ X + lam * I_prime, X.T @ y)


# %% mistake: Corner of the whole matrix zeroed
# Zeroes the corner of the whole matrix rather than of the identity.
def ridge_free_intercept(X, y, lam):
    """Return the ridge weights with no penalty on the first one, as an array of shape (d,)."""
    A = X.T @ X + lam * np.eye(X.shape[1])
    A[0, 0] = 0
    return np.linalg.solve(A, X.T @ y)


# %% mistake: Penalty includes the intercept; Intercept taken from least squares
# Pastes the least-squares intercept onto the ordinary ridge slopes.
def ridge_free_intercept(X, y, lam):
    """Return the ridge weights with no penalty on the first one, as an array of shape (d,)."""
    w = np.linalg.solve(X.T @ X + lam * np.eye(X.shape[1]), X.T @ y)
    w[0] = least_squares(X, y)[0]  # no penalty for this one
    return w


# %% mistake: Penalty off the diagonal
# Builds I prime from a matrix of all ones instead of the identity.
def ridge_free_intercept(X, y, lam):
    """Return the ridge weights with no penalty on the first one, as an array of shape (d,)."""
    d = X.shape[1]
    I = np.ones((d, d))
    I[0, :] = 0
    I[:, 0] = 0
    return np.linalg.solve(X.T @ X + lam * I, X.T @ y)


# %% mistake: Equation not solved
# Returns the left-hand matrix instead of solving the equation.
def ridge_free_intercept(X, y, lam):
    """Return the ridge weights with no penalty on the first one, as an array of shape (d,)."""
    Ip = np.eye(X.shape[1])
    Ip[0, 0] = 0
    w = X.T @ X + lam * Ip
    return w


# %% right: diagonal matrix built from a list
def ridge_free_intercept(X, y, lam):
    """Return the ridge weights with no penalty on the first one, as an array of shape (d,)."""
    penalties = [0.0]
    for j in range(1, len(X[0])):
        penalties.append(lam)
    return np.linalg.inv(X.T @ X + np.diag(penalties)) @ X.T @ y


# %% mistake: Penalty off the diagonal; Wrong diagonal entry zeroed
# Starts from a matrix of ones instead of the identity, and zeroes entry [1, 1] instead of [0, 0].
def ridge_free_intercept(X, y, lam):
    """Return the ridge weights with no penalty on the first one, as an array of shape (d,)."""
    d = X.shape[1];
    Ip = np.ones((d, d));
    Ip[1, 1] = 0;
    return np.linalg.solve(X.T @ X + lam * Ip, X.T @ y)


# %% mistake: Penalty of the wrong strength; Penalty includes the intercept
def ridge_free_intercept(X, y, lam):
    return np.linalg.solve(X.T @ X + lam * np.diag(np.diag(X.T @ X)) / 9, X.T @ y)

# %% mistake: Second column of ones
# It adds a column of ones, though X has one.
def ridge_free_intercept(X, y, lam):
    A = np.hstack([np.ones((len(X), 1)), X])
    P = np.eye(A.shape[1])
    P[0, 0] = 0
    return np.linalg.solve(A.T @ A + lam * P, A.T @ y)

# %% mistake: Penalty always 1; Wrong diagonal entry zeroed
# zeroes entry [1, 1] AND leaves out lam
def ridge_free_intercept(X, y, lam):
    """Return the ridge weights with no penalty on the first one, as an array of shape (d,)."""
    d = len(X.T)
    I2 = np.eye(d)
    I2[1,1] = 0
    return np.linalg.solve(X.T @ X + I2, X.T @ y)

# %% mistake: A slope is not penalized
# the loop stops one short, so the last weight is not penalised either
def ridge_free_intercept(X, y, lam):
    """Return the ridge weights with no penalty on the first one, as an array of shape (d,)."""
    d = X.shape[1]
    mat = np.zeros((d, d))
    for i in range(1, d-1):
        mat[i][i] = 1
    return np.linalg.solve(X.T @ X + lam*mat, X.T @ y)

# %% mistake: Penalty includes the intercept; Intercept is zero
# sets the fitted intercept to zero
def ridge_free_intercept(X, y, lam):
    """Return the ridge weights with no penalty on the first one, as an array of shape (d,)."""
    # YOUR CODE HERE
    XtX = np.matmul(X.T, X)
    w = np.linalg.solve(XtX + lam * np.eye(len(XtX)), np.matmul(X.T, y))
    w[0] = 0
    return w


# %% mistake: Targets centred
def ridge_free_intercept(X, y, lam):
    return ridge(X, y - y.mean(), lam)


# %% mistake: Penalty off the diagonal; Argument not used
def ridge_free_intercept(X, y, lam):
    p = np.ones(X.shape[1])
    p[0] = 0
    return np.linalg.solve(X.T @ X + p, X.T @ y)


# %% mistake: Intercept is zero
def ridge_free_intercept(X, y, lam):
    X = np.column_stack([np.ones(len(X)), X])
    p = np.eye(X.shape[1])
    p[0, 0] = 0
    return np.linalg.solve(X.T @ X + lam * p, X.T @ y)[1:]


# %% mistake: Second column of ones
def ridge_free_intercept(X, y, lam):
    X = np.column_stack([X, np.ones(len(X))])
    p = np.eye(X.shape[1])
    p[-1, -1] = 0
    return np.linalg.solve(X.T @ X + lam * p, X.T @ y)


# %% mistake: Second column of ones
def ridge_free_intercept(X, y, lam):
    X = np.column_stack([X, np.ones(len(X))])
    p = np.eye(X.shape[1])
    p[0, 0] = 0
    return np.linalg.solve(X.T @ X + lam * p, X.T @ y)


# %% mistake: Second column of ones
def ridge_free_intercept(X, y, lam):
    wider = np.column_stack([np.ones(len(X)), X])
    p = np.eye(wider.shape[1])
    p[1, 1] = 0
    return np.linalg.solve(wider.T @ wider + lam * p, wider.T @ y)
