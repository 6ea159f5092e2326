# %% right: shrinks the weights first, then subtracts the data term (the weight-decay form)
def decay_step(W, X, Y, rate, lam):
    """Return the weights after one step of gradient descent."""
    shrunk = (1 - 2 * rate * lam) * W
    return shrunk - 2 * rate * np.dot(X.T, np.dot(X, W) - Y)


# %% right: adds up the gradient one image at a time, with outer products
def decay_step(W, X, Y, rate, lam):
    """Return the weights after one step of gradient descent."""
    G = 2.0 * lam * W
    for i in range(len(X)):
        miss = X[i] @ W - Y[i]
        G = G + 2 * np.outer(X[i], miss)
    return W - rate * G


# %% right: multiplies out the bracket, and uses the ridge matrix X'X + lam I
def decay_step(W, X, Y, rate, lam):
    """Return the weights after one step of gradient descent."""
    A = X.T @ X + lam * np.eye(X.shape[1])
    b = X.T @ Y
    new_W = W + 2 * rate * (b - A @ W)
    return new_W


# %% wrong: updates W in place with -=, so the caller's W changes (copying afterwards is too late)
def decay_step(W, X, Y, rate, lam):
    """Return the weights after one step of gradient descent."""
    G = 2 * X.T @ (X @ W - Y) + 2 * lam * W
    W -= rate * G
    return W.copy()


# %% wrong: missing brackets, so the rate multiplies only the data term and the penalty is added
def decay_step(W, X, Y, rate, lam):
    """Return the weights after one step of gradient descent."""
    return W - rate * 2 * X.T @ (X @ W - Y) + 2 * lam * W


# %% wrong: divides the data term by the number of images, as for a mean squared error
def decay_step(W, X, Y, rate, lam):
    """Return the weights after one step of gradient descent."""
    n = X.shape[0]
    predictions = X @ W
    gradient = (2 / n) * X.T @ (predictions - Y) + 2 * lam * W
    return W - rate * gradient


# %% wrong: takes the residual as Y - XW, so the data term has the wrong sign
def decay_step(W, X, Y, rate, lam):
    """Return the weights after one step of gradient descent."""
    residuals = Y - X.dot(W)
    G = 2 * X.T.dot(residuals) + 2 * lam * W
    return W - rate * G


# %% wrong: the penalty's gradient is lam * W, without its factor 2
def decay_step(W, X, Y, rate, lam):
    """Return the weights after one step of gradient descent."""
    G = 2 * (X.T @ (X @ W - Y)) + lam * W
    W_new = W - rate * G
    return W_new


# %% wrong: computes the data term at the already shrunk weights instead of at W
def decay_step(W, X, Y, rate, lam):
    """Return the weights after one step of gradient descent."""
    # first the decay
    W = W * (1 - 2 * rate * lam)
    # then the step
    W = W - 2 * rate * X.T @ (X @ W - Y)
    return W


# %% wrong: puts the penalty itself (the sum of squared weights) in the gradient instead of W
def decay_step(W, X, Y, rate, lam):
    """Return the weights after one step of gradient descent."""
    penalty = np.sum(W ** 2)
    G = 2 * X.T @ (X @ W - Y) + 2 * lam * penalty
    return W - rate * G
