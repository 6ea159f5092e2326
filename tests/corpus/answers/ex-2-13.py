# %% right: with copies
def stop_early(W, step, error, patience):
    best, lowest, bad = W, error(W), 0
    while bad < patience:
        W = step(W)
        e = error(W)
        if e < lowest:
            best, lowest, bad = W.copy(), e, 0
        else:
            bad += 1
    return best

# %% right: while True
def stop_early(W, step, error, patience):
    best, lowest, bad = W, error(W), 0
    while True:
        W = step(W)
        e = error(W)
        if e < lowest:
            best, lowest, bad = W, e, 0
        else:
            bad += 1
            if bad == patience:
                break
    return best

# %% right: a generous limit
def stop_early(W, step, error, patience):
    best, lowest, bad = W, error(W), 0
    for _ in range(100_000):
        W = step(W)
        e = error(W)
        if e < lowest:
            best, lowest, bad = W, e, 0
        else:
            bad += 1
            if bad >= patience:
                return best
    return best

# %% right: judges first, and takes a spare step
def stop_early(W, step, error, patience):
    best, lowest, bad = None, np.inf, 0
    while bad < patience:
        e = error(W)
        if e < lowest:
            best, lowest, bad = W, e, 0
        else:
            bad += 1
        W = step(W)
    return best

# %% right: a history
def stop_early(W, step, error, patience):
    path, errors = [W], [error(W)]
    while len(errors) - 1 - np.argmin(errors) < patience:
        path.append(step(path[-1]))
        errors.append(error(path[-1]))
    return path[np.argmin(errors)]

# %% right: counts down, and measures the best again
def stop_early(W, step, error, patience):
    best, left = W, patience
    while left:
        W = step(W)
        left -= 1
        if error(W) < error(best):
            best, left = W, patience
    return best

# %% mistake: Not attempted
def stop_early(W, step, error, patience):
    # YOUR CODE HERE
    raise NotImplementedError()

# %% mistake: No return
def stop_early(W, step, error, patience):
    best, lowest, bad = W, error(W), 0
    while bad < patience:
        W = step(W)
        e = error(W)
        if e < lowest:
            best, lowest, bad = W, e, 0
        else:
            bad += 1

# %% mistake: Returns the last weights
def stop_early(W, step, error, patience):
    best, lowest, bad = W, error(W), 0
    while bad < patience:
        W = step(W)
        e = error(W)
        if e < lowest:
            best, lowest, bad = W, e, 0
        else:
            bad += 1
    return W

# %% mistake: Returns the last weights
def stop_early(W, step, error, patience):
    best, lowest, bad = W, error(W), 0
    while bad < patience:
        W[:] = step(W)
        e = error(W)
        if e < lowest:
            best, lowest, bad = W, e, 0
        else:
            bad += 1
    return best

# %% mistake: Returns the starting weights
def stop_early(W, step, error, patience):
    best, lowest, bad = W, error(W), 0
    while bad < patience:
        W = step(W)
        e = error(W)
        if e < lowest:
            lowest, bad = e, 0
        else:
            bad += 1
    return best

# %% mistake: Keeps the weights of a neighbouring step
def stop_early(W, step, error, patience):
    best, lowest, bad = W, error(W), 0
    while bad < patience:
        old = W
        W = step(W)
        e = error(W)
        if e < lowest:
            best, lowest, bad = old, e, 0
        else:
            bad += 1
    return best

# %% mistake: Returns a number, not the weights
def stop_early(W, step, error, patience):
    best, lowest, bad = W, error(W), 0
    while bad < patience:
        W = step(W)
        e = error(W)
        if e < lowest:
            best, lowest, bad = W, e, 0
        else:
            bad += 1
    return lowest

# %% mistake: Returns more than was asked
def stop_early(W, step, error, patience):
    best, lowest, bad = W, error(W), 0
    while bad < patience:
        W = step(W)
        e = error(W)
        if e < lowest:
            best, lowest, bad = W, e, 0
        else:
            bad += 1
    return best, lowest

# %% mistake: Waits one step too long
def stop_early(W, step, error, patience):
    best, lowest, bad = W, error(W), 0
    while bad <= patience:
        W = step(W)
        e = error(W)
        if e < lowest:
            best, lowest, bad = W, e, 0
        else:
            bad += 1
    return best

# %% mistake: Stops one step too soon
def stop_early(W, step, error, patience):
    best, lowest, bad = W, error(W), 0
    while True:
        W = step(W)
        e = error(W)
        if e < lowest:
            best, lowest, bad = W, e, 0
        else:
            bad += 1
            if bad >= patience - 1:
                break
    return best

# %% mistake: Stops one step too soon
def stop_early(W, step, error, patience):
    best, lowest, bad = W, error(W), 0
    while bad < patience:
        W = step(W)
        e = error(W)
        if e < lowest:
            best, lowest, bad = W, e, 0
        else:
            pass
        bad += 1
    return best

# %% mistake: The count never starts again
def stop_early(W, step, error, patience):
    best, lowest, bad = W, error(W), 0
    while bad < patience:
        W = step(W)
        e = error(W)
        if e < lowest:
            best, lowest = W, e
        else:
            bad += 1
    return best

# %% mistake: Never gets past a bad step
def stop_early(W, step, error, patience):
    best, lowest, bad = W, error(W), 0
    while True:
        W = step(W)
        e = error(W)
        if e < lowest:
            best, lowest, bad = W, e, 0
        else:
            break
    return best

# %% mistake: The patience is fixed
def stop_early(W, step, error, patience):
    best, lowest, bad = W, error(W), 0
    while bad < 2:
        W = step(W)
        e = error(W)
        if e < lowest:
            best, lowest, bad = W, e, 0
        else:
            bad += 1
    return best

# %% mistake: Takes only `patience` steps
def stop_early(W, step, error, patience):
    best, lowest, bad = W, error(W), 0
    for _ in range(patience):
        W = step(W)
        e = error(W)
        if e < lowest:
            best, lowest, bad = W, e, 0
        else:
            bad += 1
    return best

# %% mistake: A limit on the number of steps
def stop_early(W, step, error, patience):
    best, lowest, bad = W, error(W), 0
    for _ in range(100):
        W = step(W)
        e = error(W)
        if e < lowest:
            best, lowest, bad = W, e, 0
        else:
            bad += 1
            if bad == patience:
                break
    return best

# %% mistake: Does not stop early
def stop_early(W, step, error, patience):
    best, lowest, bad = W, error(W), 0
    for _ in range(100):
        W = step(W)
        e = error(W)
        if e < lowest:
            best, lowest, bad = W, e, 0
        else:
            bad += 1
    return best

# %% mistake: Compares with the step before
def stop_early(W, step, error, patience):
    best, lowest, bad = W, error(W), 0
    while bad < patience:
        W = step(W)
        e = error(W)
        if e < lowest:
            best, lowest, bad = W, e, 0
        else:
            bad += 1
        lowest = e
    return best

# %% mistake: The best error is never updated
def stop_early(W, step, error, patience):
    best, lowest, bad = W, error(W), 0
    while bad < patience:
        W = step(W)
        e = error(W)
        if e < lowest:
            best, bad = W, 0
        else:
            bad += 1
    return best

# %% mistake: A tie counts as a new best
def stop_early(W, step, error, patience):
    best, lowest, bad = W, error(W), 0
    while bad < patience:
        W = step(W)
        e = error(W)
        if e <= lowest:
            best, lowest, bad = W, e, 0
        else:
            bad += 1
    return best

# %% mistake: Small gains are not counted
def stop_early(W, step, error, patience):
    best, lowest, bad = W, error(W), 0
    while bad < patience:
        W = step(W)
        e = error(W)
        if e < lowest - 1e-4:
            best, lowest, bad = W, e, 0
        else:
            bad += 1
    return best

# %% mistake: Step 0 is not judged
def stop_early(W, step, error, patience):
    best, lowest, bad = None, float("inf"), 0
    while bad < patience:
        W = step(W)
        e = error(W)
        if e < lowest:
            best, lowest, bad = W, e, 0
        else:
            bad += 1
    return best

# %% mistake: Step 0 counts as a bad step
def stop_early(W, step, error, patience):
    best, lowest, bad = W, error(W), 0
    while bad < patience:
        if error(W) < lowest:
            best, lowest, bad = W, error(W), 0
        else:
            bad += 1
        W = step(W)
    return best

# %% mistake: No step ever counts as better
def stop_early(W, step, error, patience):
    best, lowest, bad = W, 0, 0
    while bad < patience:
        W = step(W)
        e = error(W)
        if e < lowest:
            best, lowest, bad = W, e, 0
        else:
            bad += 1
    return best

# %% mistake: The weights never move
def stop_early(W, step, error, patience):
    best, lowest, bad = W, error(W), 0
    while bad < patience:
        step(W)
        e = error(W)
        if e < lowest:
            best, lowest, bad = W, e, 0
        else:
            bad += 1
    return best

# %% mistake: Stays at step 1
def stop_early(W, step, error, patience):
    best, lowest, bad = W, error(W), 0
    while bad < patience:
        new = step(W)
        if error(new) < lowest:
            best, lowest, bad = new, error(new), 0
        else:
            bad += 1
    return best

# %% mistake: Stays at step 1
def stop_early(W, step, error, patience):
    best, lowest, bad = W, error(W), 0
    while bad < patience:
        W = step(W)
        e = error(W)
        if e < lowest:
            best, lowest, bad = W, e, 0
        else:
            bad += 1
        return best

# %% mistake: Never gets past a bad step
def stop_early(W, step, error, patience):
    best, lowest, bad = W, error(W), 0
    while bad < patience:
        W = step(best)
        e = error(W)
        if e < lowest:
            best, lowest, bad = W, e, 0
        else:
            bad += 1
    return best

# %% mistake: Keeps the highest error
def stop_early(W, step, error, patience):
    best, lowest, bad = W, error(W), 0
    while bad < patience:
        W = step(W)
        e = error(W)
        if e > lowest:
            best, lowest, bad = W, e, 0
        else:
            bad += 1
    return best

# %% mistake: Never stops
def stop_early(W, step, error, patience):
    best, lowest, bad = W, error(W), 0
    while bad < patience:
        W = step(W)
        e = error(W)
        if e < lowest:
            best, lowest, bad = W, e, 0
        else:
            pass
    return best

# %% mistake: Never stops
def stop_early(W, step, error, patience):
    best, lowest, bad = W, error(W), 0
    while True:
        W = step(W)
        e = error(W)
        if e < lowest:
            best, lowest, bad = W, e, 0
        else:
            bad += 1
    return best

# %% mistake: Never stops
def stop_early(W, step, error, patience):
    best, lowest, bad = W, error(W), 0
    while bad < patience:
        bad = 0
        W = step(W)
        e = error(W)
        if e < lowest:
            best, lowest, bad = W, e, 0
        else:
            bad += 1
    return best

# %% mistake: The weights never move
def stop_early(W, step, error, patience):
    best, lowest, bad = W, error(W), 0
    while bad > patience:
        W = step(W)
        e = error(W)
        if e < lowest:
            best, lowest, bad = W, e, 0
        else:
            bad += 1
    return best

# %% mistake: Waits one step too long; A tie counts as a new best
def stop_early(W, step, error, patience):
    best, lowest, bad = W, error(W), 0
    while bad <= patience:
        W = step(W)
        e = error(W)
        if e <= lowest:
            best, lowest, bad = W, e, 0
        else:
            bad += 1
    return best

# %% mistake: Returns the last weights; The count never starts again
def stop_early(W, step, error, patience):
    best, lowest, bad = W, error(W), 0
    while bad < patience:
        W = step(W)
        e = error(W)
        if e < lowest:
            best, lowest = W, e
        else:
            bad += 1
    return W

# %% mistake: Judges other weights than it keeps
def stop_early(W, step, error, patience):
    best, lowest, bad = W, error(W), 0
    while bad < patience:
        W = step(W)
        e = error(step(W))
        if e < lowest:
            best, lowest, bad = W, e, 0
        else:
            bad += 1
    return best

# %% mistake: Function not called
def stop_early(W, step, error, patience):
    best, lowest, bad = W, error, 0
    while bad < patience:
        W = step(W)
        e = error(W)
        if e < lowest:
            best, lowest, bad = W, e, 0
        else:
            bad += 1
    return best

# %% mistake: Wrong number of arguments
def stop_early(W, step, error, patience):
    best, lowest, bad = W, error(W), 0
    while bad < patience:
        W = decay_step(W)
        e = error(W)
        if e < lowest:
            best, lowest, bad = W, e, 0
        else:
            bad += 1
    return best

# %% mistake: Not a function
def stop_early(W, step, error, patience):
    best, lowest, bad = W, error(W), 0
    while bad < patience:
        W = step(W)
        error = error(W)
        if error < lowest:
            best, lowest, bad = W, error, 0
        else:
            bad += 1
    return best
