# %% right: while loop that counts down, on a copy
def descend(W, X, Y, rate, lam, steps):
    """Return the weights after this many steps, starting from W."""
    current = W.copy()
    while steps > 0:
        current = decay_step(current, X, Y, rate, lam)
        steps -= 1
    return current


# %% right: keeps a list of all the weights and returns the last
def descend(W, X, Y, rate, lam, steps):
    """Return the weights after this many steps, starting from W."""
    history = [W]
    for i in range(steps):
        history.append(decay_step(history[i], X, Y, rate, lam))
    return history[-1]


# %% wrong: every step starts again from the first W
def descend(W, X, Y, rate, lam, steps):
    """Return the weights after this many steps, starting from W."""
    for i in range(steps):
        new_W = decay_step(W, X, Y, rate, lam)
    return new_W


# %% wrong: range(1, steps) takes one step too few
def descend(W, X, Y, rate, lam, steps):
    """Return the weights after this many steps, starting from W."""
    for step in range(1, steps):
        W = decay_step(W, X, Y, rate, lam)
    return W


# %% wrong: return is inside the loop
def descend(W, X, Y, rate, lam, steps):
    """Return the weights after this many steps, starting from W."""
    for _ in range(steps):
        W = decay_step(W, X, Y, rate, lam)
        return W


# %% wrong: treats the result of decay_step as the gradient
def descend(W, X, Y, rate, lam, steps):
    """Return the weights after this many steps, starting from W."""
    for i in range(steps):
        G = decay_step(W, X, Y, rate, lam)
        W = W - rate * G
    return W


# %% wrong: loops over the integer steps, without range
def descend(W, X, Y, rate, lam, steps):
    """Return the weights after this many steps, starting from W."""
    weights = W
    for s in steps:
        weights = decay_step(weights, X, Y, rate, lam)
    return weights
