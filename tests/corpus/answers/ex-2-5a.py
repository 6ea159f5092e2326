# %% right: solve
def ridge(X, y, lam):
    return np.linalg.solve(X.T @ X + lam * np.eye(X.shape[1]), X.T @ y)


# %% right: inv
def ridge(X, y, lam):
    return np.linalg.inv(X.T @ X + lam * np.eye(X.shape[1])) @ X.T @ y


# %% right: pinv and dot
def ridge(X, y, lam):
    return np.linalg.pinv(X.T.dot(X) + lam * np.eye(X.shape[1])).dot(X.T).dot(y)


# %% right: Cholesky
def ridge(X, y, lam):
    L = np.linalg.cholesky(X.T @ X + lam * np.eye(X.shape[1]))
    return np.linalg.solve(L.T, np.linalg.solve(L, X.T @ y))


# %% right: stacked least squares
def ridge(X, y, lam):
    tall = np.vstack([X, np.sqrt(lam) * np.eye(X.shape[1])])
    return np.linalg.lstsq(tall, np.r_[y, np.zeros(X.shape[1])], rcond=None)[0]


# %% right: a list
def ridge(X, y, lam):
    return list(np.linalg.solve(X.T @ X + lam * np.eye(X.shape[1]), X.T @ y))


# %% right: prints and warns as well
def ridge(X, y, lam):
    import warnings

    warnings.warn('checking')
    print(X.shape)
    return np.linalg.solve(X.T @ X + lam * np.eye(X.shape[1]), X.T @ y)


# %% right: SciPy's minimiser
def ridge(X, y, lam):
    from scipy.optimize import minimize

    def loss(w):
        return np.sum((X @ w - y) ** 2) + lam * w @ np.eye(X.shape[1]) @ w

    return minimize(loss, np.zeros(X.shape[1])).x


# %% right: gradient descent to convergence
def ridge(X, y, lam):
    rate = 1 / (np.linalg.norm(X, 2) ** 2 + lam)
    w = np.zeros(X.shape[1])
    while True:
        gradient = X.T @ (X @ w - y) + lam * np.eye(X.shape[1]) @ w
        if np.linalg.norm(gradient) < 1e-7:
            return w
        w = w - rate * gradient


# %% mistake: Not attempted
def ridge(X, y, lam):
    # YOUR CODE HERE
    raise NotImplementedError()


# %% mistake: No return
def ridge(X, y, lam):
    w = np.linalg.solve(X.T @ X + lam * np.eye(X.shape[1]), X.T @ y)


# %% mistake: Prints instead of returning
def ridge(X, y, lam):
    print(np.linalg.solve(X.T @ X + lam * np.eye(X.shape[1]), X.T @ y))


# %% mistake: Returns more than was asked
def ridge(X, y, lam):
    w = np.linalg.solve(X.T @ X + lam * np.eye(X.shape[1]), X.T @ y)
    return w, np.mean((X @ w - y) ** 2)


# %% mistake: Wrong length
def ridge(X, y, lam):
    w = np.linalg.solve(X.T @ X + lam * np.eye(X.shape[1]), X.T @ y)
    return w[0], w[1]


# %% mistake: Wrong shape
def ridge(X, y, lam):
    return np.linalg.solve(X.T @ X + lam * np.eye(X.shape[1]), X.T @ y.reshape(-1, 1))


# %% mistake: Predictions for weights
def ridge(X, y, lam):
    return X @ np.linalg.solve(X.T @ X + lam * np.eye(X.shape[1]), X.T @ y)


# %% mistake: Changes its inputs
def ridge(X, y, lam):
    w = np.linalg.solve(X.T @ X + lam * np.eye(X.shape[1]), X.T @ y)
    y -= X @ w
    return w


# %% mistake: λ ignored
def ridge(X, y, lam):
    return least_squares(X, y)


# %% mistake: λ subtracted
def ridge(X, y, lam):
    return np.linalg.solve(X.T @ X - lam * np.eye(X.shape[1]), X.T @ y)


# %% mistake: λ squared
def ridge(X, y, lam):
    return np.linalg.solve(X.T @ X + lam**2 * np.eye(X.shape[1]), X.T @ y)


# %% mistake: λ halved or doubled
def ridge(X, y, lam):
    return np.linalg.solve(X.T @ X + 0.5 * lam * np.eye(X.shape[1]), X.T @ y)


# %% mistake: λ halved or doubled
def ridge(X, y, lam):
    return np.linalg.solve(X.T @ X + 2 * lam * np.eye(X.shape[1]), X.T @ y)


# %% mistake: λ scaled by n
def ridge(X, y, lam):
    return np.linalg.solve(X.T @ X / len(y) + lam * np.eye(X.shape[1]), X.T @ y / len(y))


# %% mistake: Penalty off the diagonal
def ridge(X, y, lam):
    return np.linalg.inv(X.T @ X + lam) @ X.T @ y


# %% mistake: λ added after inverting
def ridge(X, y, lam):
    return (np.linalg.inv(X.T @ X) + lam * np.eye(X.shape[1])) @ X.T @ y


# %% mistake: * in place of @
def ridge(X, y, lam):
    return np.linalg.inv(X.T * X + lam * np.eye(X.shape[1])) * X.T * y


# %% mistake: * in place of @
def ridge(X, y, lam):
    return np.linalg.solve(X.T * X + lam * np.eye(X.shape[1]), X.T @ y)


# %% mistake: * in place of @
def ridge(X, y, lam):
    return np.linalg.solve(X.T @ X + lam * np.eye(X.shape[1]), X.T * y)


# %% mistake: * in place of @
def ridge(X, y, lam):
    return np.linalg.inv(X.T @ X + lam * np.eye(X.shape[1])) * X.T @ y


# %% mistake: No inverse
def ridge(X, y, lam):
    return (X.T @ X + lam * np.eye(X.shape[1])) @ X.T @ y


# %% mistake: Divides by the entries
def ridge(X, y, lam):
    return (X.T @ X + lam * np.eye(X.shape[1])) ** -1 @ X.T @ y


# %% mistake: XXᵀ in place of XᵀX
def ridge(X, y, lam):
    return np.linalg.solve(X @ X.T + lam * np.eye(X.shape[1]), X.T @ y)


# %% mistake: XXᵀ in place of XᵀX
def ridge(X, y, lam):
    return np.linalg.inv(np.dot(X, X.T) + lam * np.eye(len(X))).dot(X.T).dot(y)


# %% mistake: Matrix of the wrong size
def ridge(X, y, lam):
    return np.linalg.solve(X.T @ X + lam * np.eye(X.shape[0]), X.T @ y)


# %% mistake: Matrix of the wrong size; Fixed size
def ridge(X, y, lam):
    return np.linalg.solve(X.T @ X + lam * np.eye(2), X.T @ y)


# %% mistake: Matrix of the wrong size; Fixed size
def ridge(X, y, lam):
    return np.linalg.solve(X.T @ X + lam * np.eye(3), X.T @ y)


# %% mistake: Penalty of strength λ²
def ridge(X, y, lam):
    tall = np.vstack([X, lam * np.eye(X.shape[1])])
    return least_squares(tall, np.concatenate([y, np.zeros(X.shape[1])]))


# %% mistake: Fails on whole numbers
def ridge(X, y, lam):
    Z = X.copy()
    Z /= 2
    return np.linalg.solve(4 * Z.T @ Z + lam * np.eye(X.shape[1]), X.T @ y)


# %% mistake: Undefined name; Argument not used
def ridge(X, y, lam):
    return np.linalg.solve(X.T @ X + lamda * np.eye(X.shape[1]), X.T @ y)


# %% mistake: Takes too long
def ridge(X, y, lam):
    w = np.zeros(X.shape[1])
    while np.linalg.norm(X @ w - y) > 0:
        step = X.T @ (y - X @ w)
    return w


# %% mistake: Argument not used
def ridge(X, y, lam):
    return np.zeros(X.shape[1])


# %% right: SVD
def ridge(X, y, lam):
    U, s, Vt = np.linalg.svd(X, full_matrices=False)
    return Vt.T @ (s / (s**2 + lam) * (U.T @ y))


# %% right: the dual form
def ridge(X, y, lam):
    return X.T @ np.linalg.solve(X @ X.T + lam * np.eye(len(X)), y)


# %% right: other parameter names
def ridge(A, b, alpha):
    return np.linalg.solve(A.T @ A + alpha * np.identity(len(A.T)), A.T @ b)


# %% right: a helper named like the library's
def ridge_regression(X, lam):
    return X.T @ X + lam * np.eye(X.shape[1])


def ridge(X, y, lam):
    Ridge = ridge_regression(X, lam)
    return np.linalg.solve(Ridge, X.T @ y)


# %% right: the library imported but not used
from sklearn.linear_model import Ridge


def ridge(X, y, lam):
    return np.linalg.solve(X.T @ X + lam * np.eye(X.shape[1]), X.T @ y)


# %% mistake: Penalty of the wrong strength; Uses a notebook variable
def ridge(X, y, strength):
    return np.linalg.solve(X.T @ X + lam * np.eye(X.shape[1]), X.T @ y)


# %% mistake: Uses a notebook variable; Wrong length
def ridge(features, targets, lam):
    return np.linalg.solve(X.T @ X + lam * np.eye(X.shape[1]), X.T @ y)


# %% mistake: Argument not used; Always the same result
def ridge(X, y, lam):
    return np.array([2.6837, 1.9882])


# %% mistake: Intercept not penalized
def ridge(X, y, lam):
    I = np.eye(X.shape[1])
    I[0, 0] = 0
    return np.linalg.solve(X.T @ X + lam * I, X.T @ y)


# %% mistake: Integer matrix cannot hold λ
def ridge(X, y, lam):
    A = X.T @ X
    for i in range(len(A)):
        A[i, i] += lam
    return np.linalg.solve(A, X.T @ y)


# %% mistake: Integer matrix cannot hold λ
def ridge(X, y, lam):
    A = X.T @ X
    A += lam * np.eye(len(A))
    return np.linalg.solve(A, X.T @ y)


# %% mistake: Calls a library's ridge
def ridge(X, y, lam):
    from sklearn.linear_model import Ridge

    return Ridge(alpha=lam, fit_intercept=False).fit(X, y).coef_


# %% mistake: Calls a library's ridge
from sklearn.linear_model import Ridge as Solver


def ridge(X, y, lam):
    return Solver(alpha=lam, fit_intercept=False).fit(X, y).coef_


# %% mistake: Calls a library's ridge
from sklearn import linear_model as lm


def my_solver(X, y, lam):
    return lm.ridge_regression(X, y, lam)


def ridge(X, y, lam):
    return my_solver(X, y, lam)


# %% mistake: Calls a library's ridge
import sklearn.linear_model

machine = sklearn.linear_model.Ridge(fit_intercept=False)


def ridge(X, y, lam):
    return machine.set_params(alpha=lam).fit(X, y).coef_


# %% mistake: Calls a library's ridge
from sklearn.linear_model import Ridge


class Mine:
    def __init__(self, lam):
        self.model = Ridge(lam, fit_intercept=False)

    def weights(self, X, y):
        return self.model.fit(X, y).coef_


def ridge(X, y, lam):
    return Mine(lam).weights(X, y)


# %% mistake: Crashes Python
def ridge(X, y, lam):
    raise SystemExit


# %% mistake: Undefined name
# I is never defined.
def ridge(X, y, lam):
    return np.linalg.solve(X.T @ X + lam * I, X.T @ y)


# %% mistake: Penalty of the wrong strength
# Some other multiple of λ.
def ridge(X, y, lam):
    return np.linalg.solve(X.T @ X + 3 * lam * np.eye(X.shape[1]), X.T @ y)


# %% right: least squares with extra made-up rows
def ridge(X, y, lam):
    """Return the weights of equation (1), as an array of shape (d,)."""
    d = len(X[0])
    return least_squares(np.vstack([X, lam**0.5 * np.eye(d)]), np.append(y, np.zeros(d)))


# %% mistake: Matrix of the wrong size
# Hard-codes a 2 by 2 identity.
def ridge(X, y, lam):
    """Return the weights of equation (1), as an array of shape (d,)."""
    I = np.array([[1, 0], [0, 1]])
    w = np.linalg.solve(X.T @ X + lam * I, X.T @ y)
    return w


# %% mistake: Inverse has no effect
# Inverts the matrix and then also passes it to solve.
def ridge(X, y, lam):
    """Return the weights of equation (1), as an array of shape (d,)."""
    A = np.linalg.inv(X.T @ X + lam * np.eye(X.shape[1]))
    b = X.T @ y
    return np.linalg.solve(A, b)


# %% mistake: λ added after inverting
# Adds the penalty after inverting, through a misplaced bracket.
def ridge(X, y, lam):
    """Return the weights of equation (1), as an array of shape (d,)."""
    I = np.eye(X.shape[1])
    return (np.linalg.inv(X.T @ X) + lam * I) @ X.T @ y


# %% mistake: Penalty of the wrong strength; Argument overwritten
# Overwrites the lam argument with 3.0.
def ridge(X, y, lam):
    """Return the weights of equation (1), as an array of shape (d,)."""
    lam = 3.0  # "lambda" is a reserved word in Python
    return np.linalg.solve(X.T @ X + lam * np.eye(X.shape[1]), X.T @ y)


# %% mistake: λ subtracted; Wrong shape
# Subtracts the penalty instead of adding it, and returns a column of shape (d, 1).
def ridge(X, y, lam):
    """Return the weights of equation (1), as an array of shape (d,)."""
    d = X.shape[1]
    w = np.linalg.solve(X.T @ X - lam * np.eye(d), X.T @ y)
    return w.reshape(d, 1)


# %% right: loop over the diagonal, then invert
def ridge(X, y, lam):
    """Return the weights of equation (1), as an array of shape (d,)."""
    gram = np.dot(X.T, X).astype(float)
    for i in range(len(gram)):
        gram[i][i] += lam
    return np.linalg.inv(gram).dot(X.T).dot(y)


# %% mistake: Penalty off the diagonal
# Uses np.diag on a one-element list as R's diag(p), so lam times p is added to every entry.
def ridge(X, y, lam):
    """Return the weights of equation (1), as an array of shape (d,)."""
    p = X.shape[1]
    return np.linalg.solve(X.T @ X + lam * np.diag([p]), X.T @ y)


# %% mistake: Penalty of the wrong strength
def ridge(X, y, lam):
    return np.linalg.solve(X.T @ X + lam * np.diag(np.diag(X.T @ X)) / 9, X.T @ y)


# %% mistake: Second column of ones
def ridge(X, y, lam):
    """Return the weights of equation (1), as an array of shape (d,)."""
    X = np.column_stack([np.ones(len(X)), X])  # intercept like above
    return np.linalg.solve(X.T @ X + lam * np.eye(X.shape[1]), X.T @ y)

# %% mistake: Least squares adjusted afterwards
# The penalty is added to the weights, after solving.
def ridge(X, y, lam):
    return np.linalg.solve(X.T @ X, X.T @ y) + lam * np.eye(X.shape[1])

# %% mistake: Arguments of solve swapped
# The two arguments of `solve` are swapped.
def ridge(X, y, lam):
    return np.linalg.solve(X.T @ y, X.T @ X + lam * np.eye(X.shape[1]))

# %% mistake: Identity not given a size
# `np.eye` gets the table, not its width.
def ridge(X, y, lam):
    return np.linalg.solve(X.T @ X + lam * np.eye(X), X.T @ y)

# %% mistake: Penalty off the diagonal; * in place of @
# Two slips that are each known: `*` for `@`, and λ on every entry.
def ridge(X, y, lam):
    return np.linalg.inv(X.T @ X + lam) * (X.T @ y)

# %% mistake: Matrix of the wrong size; Not precise enough
# hard-codes a 2 by 2 identity AND rounds the weights
def ridge(X, y, lam):
    """Return the weights of equation (1), as an array of shape (d,)."""
    I = np.array([[1,0],[0,1]])
    w = np.linalg.solve(X.T @ X + lam*I, X.T @ y).round(2)
    print("intercept and slope:", w)
    return w

# %% mistake: Second column of ones; One over λ
# adds another column of ones AND uses 1/lam as the strength
def ridge(X, y, lam):
    """Return the weights of equation (1), as an array of shape (d,)."""
    X = np.column_stack([np.ones(len(X)), X])
    strength = 1 / lam
    A = X.T @ X + strength * np.eye(X.shape[1])
    b = X.T @ y
    return np.linalg.solve(A, b)

# %% mistake: Not right yet
# adds the penalty to X itself and then calls least_squares
def ridge(X, y, lam):
    """Return the weights of equation (1), as an array of shape (d,)."""
    # YOUR CODE HERE
    newX = X + lam * np.eye(X.shape[0], X.shape[1])
    return least_squares(newX, y)

# %% mistake: No penalty in the matrix
# It divides the least-squares weights by 1 + lam, which is not equation (1).
def ridge(X, y, lam):
    """Return the weights of equation (1), as an array of shape (d,)."""
    w = least_squares(X, y)
    # shrink towards zero
    return w / (1 + lam)

# %% mistake: Raises an error
# np.diag(d) is used as in R to make an identity matrix, and raises an error on an integer.
def ridge(X, y, lam):
    """Return the weights of equation (1), as an array of shape (d,)."""
    p = X.shape[1]
    beta = np.linalg.solve(X.T @ X + lam * np.diag(p), X.T @ y)
    return(beta)

# %% mistake: y in place of Xᵀy
def ridge(X, y, lam):
    return np.linalg.solve(X.T @ X + lam * np.eye(X.shape[1]), y)


# %% mistake: ^ is not a power
def ridge(X, y, lam):
    I = np.eye(X.shape[1])
    return (X.T @ X + lam * I) ^ -1 @ X.T @ y


# %% mistake: Not right yet; Changes its inputs
def ridge(X, y, lam):
    X *= 2
    return np.linalg.solve(X.T @ X + lam * np.eye(X.shape[1]) * 3.3, X.T @ y) + 1


# %% mistake: ^ is not a transpose
def ridge(X, y, lam):
    return np.linalg.inv(X ^ T @ X + lam * np.eye(X.shape[1])) @ X ^ T @ y


# %% mistake: Second column of ones
def ridge(X, y, lam):
    X = np.column_stack([X, np.ones(len(X))])
    p = np.eye(X.shape[1])
    return np.linalg.solve(X.T @ X + lam * p, X.T @ y)
