# %% right: a for loop that feeds a copy of W through decay_step
def descend(W, X, Y, rate, lam, steps):
    """Return the weights after this many steps, starting from W."""
    weights = W.copy()
    for i in range(1, steps + 1):
        weights = decay_step(weights, X, Y, rate=rate, lam=lam)
    return weights


# %% right: takes the first step outside, then counts down in a while loop
def descend(W, X, Y, rate, lam, steps):
    """Return the weights after this many steps, starting from W."""
    new = decay_step(W, X, Y, rate, lam)
    left = steps - 1
    while left > 0:
        new = decay_step(new, X, Y, rate, lam)
        left -= 1
    return new


# %% right: keeps every set of weights in a list, and returns the last
def descend(W, X, Y, rate, lam, steps):
    """Return the weights after this many steps, starting from W."""
    history = [W]
    while len(history) <= steps:
        history.append(decay_step(history[-1], X, Y, rate, lam))
    return history[-1]


# %% wrong: every step starts again from the original W, so only one step is taken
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


# %% wrong: starts from zeros instead of from W
def descend(W, X, Y, rate, lam, steps):
    """Return the weights after this many steps, starting from W."""
    weights = np.zeros(W.shape)  # the weights start at zero
    for _ in range(steps):
        weights = decay_step(weights, X, Y, rate, lam)
    return weights


# %% wrong: passes lam and rate to decay_step in the wrong order
def descend(W, X, Y, rate, lam, steps):
    """Return the weights after this many steps, starting from W."""
    for k in range(steps):
        W = decay_step(W, X, Y, lam, rate)
    return W


# %% wrong: treats the result of decay_step as the change, and subtracts it from W
def descend(W, X, Y, rate, lam, steps):
    """Return the weights after this many steps, starting from W."""
    for i in range(steps):
        change = decay_step(W, X, Y, rate, lam)
        W = W - change
    return W


# %% wrong: counts from 0 with <=, so it takes one step too many
def descend(W, X, Y, rate, lam, steps):
    """Return the weights after this many steps, starting from W."""
    count = 0
    while count <= steps:
        W = decay_step(W, X, Y, rate, lam)
        count = count + 1
    return W


# %% wrong: thinks that weight decay also shrinks the learning rate, and lowers it after every step
def descend(W, X, Y, rate, lam, steps):
    """Return the weights after this many steps, starting from W."""
    for i in range(steps):
        W = decay_step(W, X, Y, rate, lam)
        rate = rate * (1 - 2 * rate * lam)  # decay
    return W
