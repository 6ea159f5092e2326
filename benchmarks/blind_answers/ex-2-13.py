# %% right: counts down the remaining patience, and refills it at each new best
def stop_early(W, step, error, patience):
    """Train until `patience` steps in a row bring no new best error. Return the best weights."""
    best_W, best_error = W, error(W)
    left = patience
    while left:
        W = step(W)
        e = error(W)
        if e < best_error:
            best_W, best_error, left = W, e, patience
        else:
            left -= 1
    return best_W


# %% right: keeps all weights and errors in lists, and measures the distance from argmin
def stop_early(W, step, error, patience):
    """Train until `patience` steps in a row bring no new best error. Return the best weights."""
    all_W = [W]
    errors = [error(W)]
    while len(errors) - 1 - np.argmin(errors) < patience:
        all_W.append(step(all_W[-1]))
        errors.append(error(all_W[-1]))
    return all_W[int(np.argmin(errors))]


# %% right: looks up to patience steps ahead of the best weights, in nested loops with no counter
def stop_early(W, step, error, patience):
    """Train until `patience` steps in a row bring no new best error. Return the best weights."""
    best = W
    while True:
        trial = best
        for _ in range(patience):
            trial = step(trial)
            if error(trial) < error(best):
                best = trial
                break
        else:
            return best


# %% wrong: never resets the counter at a new best, so the bad steps need not be in a row
def stop_early(W, step, error, patience):
    """Train until `patience` steps in a row bring no new best error. Return the best weights."""
    best = W
    lowest = error(W)
    bad_steps = 0
    while bad_steps < patience:
        W = step(W)
        if error(W) < lowest:
            lowest = error(W)
            best = W
        else:
            bad_steps += 1
    return best


# %% wrong: uses <=, so an error that only equals the best counts as a new best
def stop_early(W, step, error, patience):
    """Train until `patience` steps in a row bring no new best error. Return the best weights."""
    best_W = W.copy()
    best_err = error(W)
    since = 0
    while since < patience:
        W = step(W)
        err = error(W)
        since += 1
        if err <= best_err:
            best_W = W.copy()
            best_err = err
            since = 0
    return best_W


# %% wrong: starts the best error at infinity and never judges the starting weights (step 0)
def stop_early(W, step, error, patience):
    """Train until `patience` steps in a row bring no new best error. Return the best weights."""
    best_error = float("inf")
    best_weights = W
    wait = 0
    while True:
        W = step(W)
        current = error(W)
        if current < best_error:
            best_error = current
            best_weights = W
            wait = 0
        else:
            wait += 1
        if wait == patience:
            return best_weights


# %% wrong: resets the counter whenever the error is below the previous step's, not only at a new best
def stop_early(W, step, error, patience):
    """Train until `patience` steps in a row bring no new best error. Return the best weights."""
    weights = [W]
    errors = [error(W)]
    count = 0
    while count < patience:
        W = step(W)
        weights.append(W)
        errors.append(error(W))
        if errors[-1] < errors[-2]:
            count = 0
        else:
            count += 1
    return weights[errors.index(min(errors))]


# %% wrong: stops only when the counter exceeds the patience, so it waits one step too long
def stop_early(W, step, error, patience):
    """Train until `patience` steps in a row bring no new best error. Return the best weights."""
    best = (error(W), W)
    k = 0
    best_k = 0
    while k - best_k <= patience:
        W = step(W)
        k += 1
        e = error(W)
        if e < best[0]:
            best = (e, W)
            best_k = k
    return best[1]


# %% wrong: always steps from the best weights, so it cannot get past a bad step
def stop_early(W, step, error, patience):
    """Train until `patience` steps in a row bring no new best error. Return the best weights."""
    best_error = error(W)
    tries = 0
    while tries < patience:
        new_W = step(W)
        new_error = error(new_W)
        if new_error < best_error:
            W = new_W
            best_error = new_error
            tries = 0
        else:
            tries += 1
    return W


# %% wrong: caps training at 100 steps with a for loop, so it stops while the error is still improving
def stop_early(W, step, error, patience):
    """Train until `patience` steps in a row bring no new best error. Return the best weights."""
    best_W = W
    best_error = error(W)
    no_gain = 0
    for i in range(100):
        W = step(W)
        e = error(W)
        if e < best_error:
            best_W, best_error = W, e
            no_gain = 0
        else:
            no_gain += 1
            if no_gain >= patience:
                break
    return best_W
