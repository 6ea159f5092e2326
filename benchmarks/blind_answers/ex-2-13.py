# %% right: lists of weights and errors, with argmin
def stop_early(W, step, error, patience):
    """Train until `patience` steps in a row bring no new best error. Return the best weights."""
    weights = [W]
    errors = [error(W)]
    while len(errors) - 1 - np.argmin(errors) < patience:
        weights.append(step(weights[-1]))
        errors.append(error(weights[-1]))
    return weights[np.argmin(errors)]


# %% right: a budget that counts down and is refilled
def stop_early(W, step, error, patience):
    """Train until `patience` steps in a row bring no new best error. Return the best weights."""
    best = (error(W), W.copy())
    left = patience
    while left:
        W = step(W)
        left -= 1
        e = error(W)
        if e < best[0]:
            best = (e, W.copy())
            left = patience
    return best[1]


# %% right: starts at infinity, judges first and steps afterwards
def stop_early(W, step, error, patience):
    """Train until `patience` steps in a row bring no new best error. Return the best weights."""
    lowest = float("inf")
    k = 0
    while True:
        e = error(W)
        if e < lowest:
            lowest, best_W, best_k = e, W, k
        if k - best_k == patience:
            return best_W
        W = step(W)
        k += 1


# %% wrong: the counter is not reset after a new best
def stop_early(W, step, error, patience):
    """Train until `patience` steps in a row bring no new best error. Return the best weights."""
    best_W = W
    best_error = error(W)
    count = 0
    while count < patience:
        W = step(W)
        err = error(W)
        if err < best_error:
            best_error = err
            best_W = W
        else:
            count += 1
    return best_W


# %% wrong: returns the last weights
def stop_early(W, step, error, patience):
    """Train until `patience` steps in a row bring no new best error. Return the best weights."""
    best_error = error(W)
    count = 0
    while count < patience:
        W = step(W)
        err = error(W)
        if err < best_error:
            best_error = err
            count = 0
        else:
            count += 1
    return W


# %% wrong: an equal error counts as a new best
def stop_early(W, step, error, patience):
    """Train until `patience` steps in a row bring no new best error. Return the best weights."""
    best_W = W
    best_error = error(W)
    count = 0
    while count < patience:
        W = step(W)
        err = error(W)
        if err <= best_error:
            best_error = err
            best_W = W
            count = 0
        else:
            count += 1
    return best_W


# %% wrong: the starting weights are never judged
def stop_early(W, step, error, patience):
    """Train until `patience` steps in a row bring no new best error. Return the best weights."""
    best_W = W
    best_error = np.inf
    count = 0
    while count < patience:
        W = step(W)
        err = error(W)
        if err < best_error:
            best_error = err
            best_W = W
            count = 0
        else:
            count += 1
    return best_W


# %% wrong: waits one step too long
def stop_early(W, step, error, patience):
    """Train until `patience` steps in a row bring no new best error. Return the best weights."""
    best_W = W
    best_error = error(W)
    count = 0
    while count <= patience:
        W = step(W)
        err = error(W)
        if err < best_error:
            best_error = err
            best_W = W
            count = 0
        else:
            count += 1
    return best_W


# %% wrong: the best error is never updated
def stop_early(W, step, error, patience):
    """Train until `patience` steps in a row bring no new best error. Return the best weights."""
    best_W = W
    best_error = error(W)
    count = 0
    while count < patience:
        W = step(W)
        err = error(W)
        if err < best_error:
            best_W = W
            count = 0
        else:
            count += 1
    return best_W


# %% wrong: compares with the previous error, not the best
def stop_early(W, step, error, patience):
    """Train until `patience` steps in a row bring no new best error. Return the best weights."""
    best = W
    previous = error(W)
    bad = 0
    while bad < patience:
        W = step(W)
        now = error(W)
        if now < previous:
            best = W
            bad = 0
        else:
            bad = bad + 1
        previous = now
    return best


# %% wrong: always steps from the best weights, so never gets past a bad step
def stop_early(W, step, error, patience):
    """Train until `patience` steps in a row bring no new best error. Return the best weights."""
    waited = 0
    while waited < patience:
        new_W = step(W)
        if error(new_W) < error(W):
            W = new_W
            waited = 0
        else:
            waited += 1
    return W


# %% wrong: the name error is overwritten by a number, so the second call fails
def stop_early(W, step, error, patience):
    """Train until `patience` steps in a row bring no new best error. Return the best weights."""
    best_W, best = W, error(W)
    since = 0
    while True:
        W = step(W)
        error = error(W)
        since += 1
        if error < best:
            best_W, best, since = W, error, 0
        if since >= patience:
            break
    return best_W
