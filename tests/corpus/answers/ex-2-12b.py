# %% right: while
def descend(W, X, Y, rate, lam, steps):
    while steps > 0:
        W = decay_step(W, X, Y, rate, lam)
        steps -= 1
    return W

# %% right: a list of all the weights
def descend(W, X, Y, rate, lam, steps):
    path = [W]
    for k in range(1, steps + 1):
        path.append(decay_step(path[-1], X, Y, rate, lam))
    return path[-1]

# %% right: written out
def descend(W, X, Y, rate, lam, steps):
    W = W.copy()
    for _ in range(steps):
        W -= 2 * rate * (X.T @ (X @ W - Y) + lam * W)
    return W

# %% right: recursion
def descend(W, X, Y, rate, lam, steps):
    if steps == 0:
        return W
    return descend(decay_step(W, X, Y, rate, lam), X, Y, rate, lam, steps - 1)

# %% mistake: Not attempted
def descend(W, X, Y, rate, lam, steps):
    # YOUR CODE HERE
    raise NotImplementedError()

# %% mistake: No return
def descend(W, X, Y, rate, lam, steps):
    for _ in range(steps):
        W = decay_step(W, X, Y, rate, lam)

# %% mistake: Only one step counts
def descend(W, X, Y, rate, lam, steps):
    for _ in range(steps):
        new = decay_step(W, X, Y, rate, lam)
    return new

# %% mistake: Only one step counts
def descend(W, X, Y, rate, lam, steps):
    for _ in range(steps):
        W = decay_step(W, X, Y, rate, lam)
        return W

# %% mistake: The weights never change
def descend(W, X, Y, rate, lam, steps):
    for _ in range(steps):
        decay_step(W, X, Y, rate, lam)
    return W

# %% mistake: One step too few
def descend(W, X, Y, rate, lam, steps):
    for _ in range(1, steps):
        W = decay_step(W, X, Y, rate, lam)
    return W

# %% mistake: One step too many
def descend(W, X, Y, rate, lam, steps):
    k = 0
    while k <= steps:
        W = decay_step(W, X, Y, rate, lam)
        k += 1
    return W

# %% mistake: The number of steps is not `steps`
def descend(W, X, Y, rate, lam, steps):
    for _ in range(100):
        W = decay_step(W, X, Y, rate, lam)
    return W

# %% mistake: The number of steps is not `steps`
def descend(W, X, Y, rate, lam, steps):
    for _ in range(1000):
        W = decay_step(W, X, Y, rate, lam)
    return W

# %% mistake: Starts from zero
def descend(W, X, Y, rate, lam, steps):
    W = np.zeros((X.shape[1], Y.shape[1]))
    for _ in range(steps):
        W = decay_step(W, X, Y, rate, lam)
    return W

# %% mistake: New weights treated as a change
def descend(W, X, Y, rate, lam, steps):
    for _ in range(steps):
        W -= decay_step(W, X, Y, rate, lam)
    return W

# %% mistake: No penalty
def descend(W, X, Y, rate, lam, steps):
    for _ in range(steps):
        W = decay_step(W, X, Y, rate, 0)
    return W

# %% mistake: Rate and λ exchanged
def descend(W, X, Y, rate, lam, steps):
    for _ in range(steps):
        W = decay_step(W, X, Y, lam, rate)
    return W

# %% mistake: One long step
def descend(W, X, Y, rate, lam, steps):
    return decay_step(W, X, Y, steps * rate, lam)

# %% mistake: Returns the weights of every step
def descend(W, X, Y, rate, lam, steps):
    path = []
    for _ in range(steps):
        W = decay_step(W, X, Y, rate, lam)
        path.append(W)
    return path

# %% mistake: Not a collection
def descend(W, X, Y, rate, lam, steps):
    for _ in steps:
        W = decay_step(W, X, Y, rate, lam)
    return W

# %% mistake: Wrong number of arguments
def descend(W, X, Y, rate, lam, steps):
    for _ in range(steps):
        W = decay_step(W, X, Y, rate, lam, steps)
    return W

# %% mistake: Stops before the last step
def descend(W, X, Y, rate, lam, steps):
    for _ in range(steps):
        old, W = W, decay_step(W, X, Y, rate, lam)
        if np.abs(W - old).max() < 0.001:
            break
    return W
