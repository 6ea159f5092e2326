# %% right: keeps lists of all weights and errors, and uses argmin
def stop_early(W, step, error, patience):
    """Train until `patience` steps in a row bring no new best error. Return the best weights."""
    weights = [W]
    errors = [error(W)]
    while len(errors) - 1 - np.argmin(errors) < patience:
        weights.append(step(weights[-1]))
        errors.append(error(weights[-1]))
    return weights[np.argmin(errors)]


# %% right: while True with a budget that counts down and is refilled
def stop_early(W, step, error, patience):
    """Train until `patience` steps in a row bring no new best error. Return the best weights."""
    best_W = W.copy()
    lowest = error(W)
    tries_left = patience
    while True:
        W = step(W)
        e = error(W)
        if e >= lowest:
            tries_left -= 1
            if tries_left == 0:
                break
        else:
            lowest = e
            best_W = W.copy()
            tries_left = patience
    return best_W


# %% right: starts from infinity, judges before stepping, and remembers the number of the best step
def stop_early(W, step, error, patience):
    """Train until `patience` steps in a row bring no new best error. Return the best weights."""
    best_error = float("inf")
    best_k = 0
    k = 0
    while True:
        err = error(W)
        if err < best_error:
            best_error, best_k, best = err, k, W
        if k - best_k == patience:
            return best
        W = step(W)
        k += 1


# %% right: looks up to patience steps ahead of the best in an inner loop, measuring the best again each time
def stop_early(W, step, error, patience):
    """Train until `patience` steps in a row bring no new best error. Return the best weights."""
    best = W
    improved = True
    while improved:
        improved = False
        for i in range(patience):
            W = step(W)
            if error(W) < error(best):
                best = W
                improved = True
                break
    return best


# %% wrong: does not reset the counter at a new best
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


# %% wrong: returns the last weights, not the best
def stop_early(W, step, error, patience):
    """Train until `patience` steps in a row bring no new best error. Return the best weights."""
    best = error(W)
    waited = 0
    while waited < patience:
        W = step(W)
        if error(W) < best:
            best = error(W)
            waited = 0
        else:
            waited = waited + 1
    return W


# %% wrong: the starting weights are never judged
def stop_early(W, step, error, patience):
    """Train until `patience` steps in a row bring no new best error. Return the best weights."""
    best_error = np.inf
    best_weights = W
    since_best = 0
    while since_best < patience:
        W = step(W)
        val_error = error(W)
        if val_error < best_error:
            best_error = val_error
            best_weights = W
            since_best = 0
        else:
            since_best += 1
    return best_weights


# %% wrong: an equal error counts as a new best
def stop_early(W, step, error, patience):
    """Train until `patience` steps in a row bring no new best error. Return the best weights."""
    best_W, best_err = W, error(W)
    bad_steps = 0
    while bad_steps < patience:
        W = step(W)
        err = error(W)
        if err > best_err:
            bad_steps += 1
        else:
            best_W, best_err = W, err
            bad_steps = 0
    return best_W


# %% wrong: waits one step too long
def stop_early(W, step, error, patience):
    """Train until `patience` steps in a row bring no new best error. Return the best weights."""
    bestW = W
    bestE = error(W)
    counter = 0
    while True:
        W = step(W)
        E = error(W)
        if E < bestE:
            bestE = E
            bestW = W
            counter = 0
        else:
            counter += 1
        if counter > patience:
            return bestW


# %% wrong: compares with the previous step's error, not with the best
def stop_early(W, step, error, patience):
    """Train until `patience` steps in a row bring no new best error. Return the best weights."""
    best_W = W
    last_error = error(W)
    count = 0
    while count < patience:
        W = step(W)
        new_error = error(W)
        if new_error < last_error:
            best_W = W
            count = 0
        else:
            count += 1
        last_error = new_error
    return best_W


# %% wrong: always steps from the best weights, so it never gets past a bad step
def stop_early(W, step, error, patience):
    """Train until `patience` steps in a row bring no new best error. Return the best weights."""
    best_error = error(W)
    n = 0
    while n < patience:
        new_W = step(W)
        new_error = error(new_W)
        if new_error < best_error:
            W = new_W
            best_error = new_error
            n = 0
        else:
            n += 1
    return W


# %% wrong: overwrites the function error with a number
def stop_early(W, step, error, patience):
    """Train until `patience` steps in a row bring no new best error. Return the best weights."""
    best_W = W
    best_error = error(W)
    wait = 0
    while wait < patience:
        W = step(W)
        error = error(W)
        if error < best_error:
            best_W = W
            best_error = error
            wait = 0
        else:
            wait += 1
    return best_W
