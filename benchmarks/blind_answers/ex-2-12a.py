# %% right: shrinks the weights first, then subtracts the data term, with np.dot
def decay_step(W, X, Y, rate, lam):
    """Return the weights after one step of gradient descent."""
    shrunk = (1 - 2 * rate * lam) * W
    errors = np.dot(X, W) - Y
    return shrunk - 2 * rate * np.dot(np.transpose(X), errors)


# %% right: sums the gradient image by image with outer products
def decay_step(W, X, Y, rate, lam):
    """Return the weights after one step of gradient descent."""
    G = 2.0 * lam * W
    for i in range(len(X)):
        diff = X[i] @ W - Y[i]
        G = G + 2 * np.outer(X[i], diff)
    new_W = W - rate * G
    return new_W


# %% wrong: updates W in place with -=
def decay_step(W, X, Y, rate, lam):
    """Return the weights after one step of gradient descent."""
    G = 2 * X.T @ (X @ W - Y) + 2 * lam * W
    W -= rate * G
    return W


# %% wrong: leaves out the factor 2 of the penalty term
def decay_step(W, X, Y, rate, lam):
    """Return the weights after one step of gradient descent."""
    gradient = 2 * X.T @ (X @ W - Y) + lam * W
    return W - rate * gradient


# %% wrong: missing brackets, so the rate multiplies only the data term and the penalty is added
def decay_step(W, X, Y, rate, lam):
    """Return the weights after one step of gradient descent."""
    return W - rate * 2 * X.T @ (X @ W - Y) + 2 * lam * W


# %% wrong: uses * for the matrix products
def decay_step(W, X, Y, rate, lam):
    """Return the weights after one step of gradient descent."""
    G = 2 * X.T * (X * W - Y) + 2 * lam * W
    W_new = W - rate * G
    return W_new


# %% wrong: residual is Y minus the prediction, so the data term has the wrong sign
def decay_step(W, X, Y, rate, lam):
    """Return the weights after one step of gradient descent."""
    pred = X @ W
    residual = Y - pred
    G = 2 * X.T @ residual + 2 * lam * W
    return W - rate * G


# %% wrong: averages the data term over the images
def decay_step(W, X, Y, rate, lam):
    """Return the weights after one step of gradient descent."""
    n = X.shape[0]
    grad = (2 / n) * X.T.dot(X.dot(W) - Y) + 2 * lam * W
    return W - rate * grad
