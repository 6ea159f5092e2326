# %% wrong: returns the number of weights, not the degree
def interpolating_degree(n_points):
    """Return the lowest degree that is sure to hit all n_points points."""
    # one equation for every point
    degree = len(range(0, n_points))
    return degree
# %% right: counts up until there are enough weights
def interpolating_degree(n_points):
    deg = 0
    while (deg + 1 < n_points):
        deg = deg + 1
    return deg
# %% wrong: gives degree 1 for a single point
def interpolating_degree(n_points):
    """Return the lowest degree that is sure to hit all n_points points."""
    if n_points <= 2:
        return 1   # a line
    else:
        return n_points-1
# %% wrong: covers only 5 to 10 points AND each degree is one too high
def interpolating_degree(n_points):
    # from the slider
    found = {5:5, 6:6, 7:7, 8:8, 9:9, 10:10}
    return found.get(n_points)
# %% right: n minus one, with a guard
def interpolating_degree(n_points):
    """Return the lowest degree that is sure to hit all n_points points."""
    # 5->4, 6->5, 7->6 ...
    if n_points < 1:
        raise ValueError("need points!")
    elif n_points == 1:
        return 0
    n_points -= 1
    return int(n_points)
# %% wrong: uses --n as a decrement, which changes nothing
def interpolating_degree(n_points):
    p = n_points;
    return --p;
# %% wrong: caps the degree at 9 AND never goes below degree 1
def interpolating_degree(n_points):
    """Return the lowest degree that is sure to hit all n_points points."""
    best = 9
    for d in range(1, 10):
        if d >= n_points - 1:
            best = d
            break
    return best
# %% right: one-line rule
def interpolating_degree(n_points): return max(0,n_points-1)
print([interpolating_degree(i) for i in range(5,11)])
