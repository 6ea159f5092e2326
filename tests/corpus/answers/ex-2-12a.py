# %% right: one line
def decay_step(W, X, Y, rate, lam):
    return W - rate * (2 * X.T @ (X @ W - Y) + 2 * lam * W)

# %% right: decay first
def decay_step(W, X, Y, rate, lam):
    return (1 - 2 * rate * lam) * W - 2 * rate * X.T.dot(X.dot(W) - Y)

# %% right: multiplied out
def decay_step(W, X, Y, rate, lam):
    A = X.T @ X + lam * np.eye(X.shape[1])
    return W - 2 * rate * (A @ W - X.T @ Y)

# %% right: a sum over the images, backwards
def decay_step(W, X, Y, rate, lam):
    G = 2 * lam * W
    for x, y in zip(X[::-1], Y[::-1]):
        G = G + 2 * np.outer(x, x @ W - y)
    return W - rate * G

# %% right: einsum on a copy
def decay_step(W, X, Y, rate, lam):
    new = W.copy()
    new -= 2 * rate * (np.einsum("ni,nk->ik", X, X @ W - Y) + lam * W)
    return new

# %% right: single precision
def decay_step(W, X, Y, rate, lam):
    G = (2 * X.T @ (X @ W - Y) + 2 * lam * W).astype(np.float32)
    return W - rate * G

# %% mistake: Not attempted
def decay_step(W, X, Y, rate, lam):
    # YOUR CODE HERE
    raise NotImplementedError()

# %% mistake: No return
def decay_step(W, X, Y, rate, lam):
    G = 2 * X.T @ (X @ W - Y) + 2 * lam * W
    W = W - rate * G

# %% mistake: Changes its inputs
def decay_step(W, X, Y, rate, lam):
    W -= rate * (2 * X.T @ (X @ W - Y) + 2 * lam * W)
    return W

# %% mistake: Steps uphill
def decay_step(W, X, Y, rate, lam):
    G = 2 * X.T @ (X @ W - Y) + 2 * lam * W
    return W + rate * G

# %% mistake: The first term has the wrong sign
def decay_step(W, X, Y, rate, lam):
    G = 2 * X.T @ (Y - X @ W) + 2 * lam * W
    return W - rate * G

# %% mistake: The penalty has the wrong sign
def decay_step(W, X, Y, rate, lam):
    return W - rate * 2 * X.T @ (X @ W - Y) + rate * 2 * lam * W

# %% mistake: No penalty
def decay_step(W, X, Y, rate, lam):
    return W - rate * 2 * X.T @ (X @ W - Y)

# %% mistake: A factor of 2 is missing
def decay_step(W, X, Y, rate, lam):
    return W - rate * (X.T @ (X @ W - Y) + lam * W)

# %% mistake: A factor of 2 is missing
def decay_step(W, X, Y, rate, lam):
    return W - rate * (2 * X.T @ (X @ W - Y) + lam * W)

# %% mistake: The penalty counts twice
def decay_step(W, X, Y, rate, lam):
    G = 2 * (X.T @ (X @ W - Y) + 2 * lam * W)
    return W - rate * G

# %% mistake: Mean in place of sum
def decay_step(W, X, Y, rate, lam):
    G = 2 / len(X) * X.T @ (X @ W - Y) + 2 * lam * W
    return W - rate * G

# %% mistake: The rate misses a term
def decay_step(W, X, Y, rate, lam):
    return W - rate * 2 * X.T @ (X @ W - Y) + 2 * lam * W

# %% mistake: The rate misses a term
def decay_step(W, X, Y, rate, lam):
    return (1 - 2 * lam) * W - 2 * rate * X.T @ (X @ W - Y)

# %% mistake: The rate is not used
def decay_step(W, X, Y, rate, lam):
    return W - (2 * X.T @ (X @ W - Y) + 2 * lam * W)

# %% mistake: The rate is not used
def decay_step(W, X, Y, rate, lam):
    return W - 0.001 * (2 * X.T @ (X @ W - Y) + 2 * lam * W)

# %% mistake: Returns the gradient
def decay_step(W, X, Y, rate, lam):
    return 2 * X.T @ (X @ W - Y) + 2 * lam * W

# %% mistake: Returns only the change
def decay_step(W, X, Y, rate, lam):
    return -rate * (2 * X.T @ (X @ W - Y) + 2 * lam * W)

# %% mistake: The step is not subtracted from W
def decay_step(W, X, Y, rate, lam):
    G = 2 * X.T @ (X @ W - Y) + 2 * lam * W
    return rate * G - W

# %% mistake: The step is not subtracted from W
def decay_step(W, X, Y, rate, lam):
    G = 2 * X.T @ (X @ W - Y) + 2 * lam * W
    return G - rate * W

# %% mistake: The step is not subtracted from W
def decay_step(W, X, Y, rate, lam):
    G = 2 * X.T @ (X @ W - Y) + 2 * lam * W
    return W - rate * G * W

# %% mistake: The penalty's term is not 2λW
def decay_step(W, X, Y, rate, lam):
    G = 2 * X.T @ (X @ W - Y) + 2 * lam
    return W - rate * G

# %% mistake: The penalty's term is not 2λW
def decay_step(W, X, Y, rate, lam):
    G = 2 * X.T @ (X @ W - Y) + lam * np.sum(W**2)
    return W - rate * G

# %% mistake: Two steps in one
def decay_step(W, X, Y, rate, lam):
    W = (1 - 2 * rate * lam) * W
    return W - 2 * rate * X.T @ (X @ W - Y)

# %% mistake: The targets are not subtracted first
def decay_step(W, X, Y, rate, lam):
    G = 2 * X.T @ X @ W - Y + 2 * lam * W
    return W - rate * G

# %% mistake: The misses are squared
def decay_step(W, X, Y, rate, lam):
    G = 2 * X.T @ (X @ W - Y) ** 2 + 2 * lam * W
    return W - rate * G

# %% mistake: Only the penalty
def decay_step(W, X, Y, rate, lam):
    return (1 - 2 * rate * lam) * W

# %% mistake: Steps uphill; A factor of 2 is missing
def decay_step(W, X, Y, rate, lam):
    return W + rate * (2 * X.T @ (X @ W - Y) + lam * W)

# %% mistake: `*` in place of `@`
def decay_step(W, X, Y, rate, lam):
    G = 2 * X.T * (X @ W - Y) + 2 * lam * W
    return W - rate * G

# %% mistake: `*` in place of `@`
def decay_step(W, X, Y, rate, lam):
    G = 2 * X.T * (X * W - Y) + 2 * lam * W
    return W - rate * G

# %% mistake: Not multiplied by Xᵀ
def decay_step(W, X, Y, rate, lam):
    G = 2 * X @ (X @ W - Y) + 2 * lam * W
    return W - rate * G

# %% mistake: Not a function
def decay_step(W, X, Y, rate, lam):
    G = 2 * X.T(X @ W - Y) + 2 * lam * W
    return W - rate * G

# %% mistake: Undefined name; Argument not used
def decay_step(W, X, Y, rate, lam):
    G = 2 * X.T @ (X @ W - Y) + 2 * lam * W
    return W - eta * G

# %% mistake: Returns more than was asked
def decay_step(W, X, Y, rate, lam):
    G = 2 * X.T @ (X @ W - Y) + 2 * lam * W
    return W - rate * G, G

# %% mistake: The weights never change
def decay_step(W, X, Y, rate, lam):
    G = 2 * X.T @ (X @ W - Y) + 2 * lam * W
    new = W - rate * G
    return W

# %% mistake: Returns the loss
def decay_step(W, X, Y, rate, lam):
    return np.sum((X @ W - Y) ** 2) + lam * np.sum(W**2)
