# %% right: shrink the weights first, then subtract the data term
def decay_step(W, X, Y, rate, lam):
    """Return the weights after one step of gradient descent."""
    shrunk = (1 - 2 * rate * lam) * W
    return shrunk - 2 * rate * np.dot(X.T, np.dot(X, W) - Y)


# %% right: gradient summed image by image with outer products
def decay_step(W, X, Y, rate, lam):
    """Return the weights after one step of gradient descent."""
    G = 2.0 * lam * W
    for x, y in zip(X, Y):
        G = G + 2 * np.outer(x, x @ W - y)
    return W - rate * G


# %% right: Gram matrix with lam on the diagonal
def decay_step(W, X, Y, rate, lam):
    """Return the weights after one step of gradient descent."""
    A = X.T @ X + lam * np.eye(X.shape[1])
    b = X.T @ Y
    return W + 2 * rate * (b - A @ W)


# %% wrong: changes W in place
def decay_step(W, X, Y, rate, lam):
    """Return the weights after one step of gradient descent."""
    G = 2 * X.T @ (X @ W - Y) + 2 * lam * W
    W -= rate * G
    return W


# %% wrong: the penalty term lacks its factor 2
def decay_step(W, X, Y, rate, lam):
    """Return the weights after one step of gradient descent."""
    error = X @ W - Y
    grad = 2 * X.T @ error + lam * W
    return W - rate * grad


# %% wrong: missing brackets, so the penalty is added and not multiplied by the rate
def decay_step(W, X, Y, rate, lam):
    """Return the weights after one step of gradient descent."""
    return W - rate * 2 * X.T @ (X @ W - Y) + 2 * lam * W


# %% wrong: residual is Y - XW, so the data term goes uphill
def decay_step(W, X, Y, rate, lam):
    """Return the weights after one step of gradient descent."""
    pred = X @ W
    G = 2 * X.T @ (Y - pred) + 2 * lam * W
    new_W = W - rate * G
    return new_W


# %% wrong: elementwise * in place of the matrix product
def decay_step(W, X, Y, rate, lam):
    """Return the weights after one step of gradient descent."""
    G = 2 * X.T * (X * W - Y) + 2 * lam * W
    return W - rate * G


# %% wrong: averages the data term over the images
def decay_step(W, X, Y, rate, lam):
    """Return the weights after one step of gradient descent."""
    n = len(X)
    G = (2 / n) * X.T @ (X @ W - Y) + 2 * lam * W
    return W - rate * G
