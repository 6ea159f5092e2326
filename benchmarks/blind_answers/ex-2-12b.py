# %% right: while loop that counts down on a copy
def descend(W, X, Y, rate, lam, steps):
    """Return the weights after this many steps, starting from W."""
    current = W.copy()
    while steps > 0:
        current = decay_step(current, X, Y, rate=rate, lam=lam)
        steps -= 1
    return current


# %% right: keeps a history and returns its last item
def descend(W, X, Y, rate, lam, steps):
    """Return the weights after this many steps, starting from W."""
    history = [W]
    for i in range(steps):
        history.append(decay_step(history[i], X, Y, rate, lam))
    return history[-1]


# %% right: first step before the loop, then the rest
def descend(W, X, Y, rate, lam, steps):
    """Return the weights after this many steps, starting from W."""
    W_new = decay_step(W, X, Y, rate, lam)
    for _ in range(1, steps):
        W_new = decay_step(W_new, X, Y, rate, lam)
    return W_new


# %% wrong: every step starts from the original W
def descend(W, X, Y, rate, lam, steps):
    """Return the weights after this many steps, starting from W."""
    for i in range(steps):
        new_W = decay_step(W, X, Y, rate, lam)
    return new_W


# %% wrong: return inside the loop
def descend(W, X, Y, rate, lam, steps):
    """Return the weights after this many steps, starting from W."""
    for i in range(steps):
        W = decay_step(W, X, Y, rate, lam)
        return W


# %% wrong: one step too few
def descend(W, X, Y, rate, lam, steps):
    """Return the weights after this many steps, starting from W."""
    for i in range(1, steps):
        W = decay_step(W, X, Y, rate, lam)
    return W


# %% wrong: starts from zeros instead of W
def descend(W, X, Y, rate, lam, steps):
    """Return the weights after this many steps, starting from W."""
    weights = np.zeros(W.shape)
    for _ in range(steps):
        weights = decay_step(weights, X, Y, rate, lam)
    return weights


# %% wrong: treats the result of decay_step as the gradient
def descend(W, X, Y, rate, lam, steps):
    """Return the weights after this many steps, starting from W."""
    for s in range(steps):
        G = decay_step(W, X, Y, rate, lam)
        W = W - rate * G
    return W
