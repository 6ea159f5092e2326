# %% wrong: counts the weights, so one too high
def interpolating_degree(n_points):
    """Return the lowest degree that is sure to hit all n_points points."""
    degree = 0
    for i in range(n_points):
        degree += 1
    return degree

# %% wrong: gives degree 1 for a single point
def interpolating_degree(n_points):
    """Return the lowest degree that is sure to hit all n_points points."""
    if n_points <= 2:
        return 1   # a line
    else:
        return n_points-1

# %% wrong: looks up only the cases from 5 to 10
def interpolating_degree(n_points):
    """Return the lowest degree that is sure to hit all n_points points."""
    found = {5:4, 6:5, 7:6, 8:7, 9:8, 10:9}
    return found.get(n_points)

# %% wrong: adds one in place of subtracting AND prints in place of returning
def interpolating_degree(n_points):
    """Return the lowest degree that is sure to hit all n_points points."""
    deg = n_points + 1
    print("lowest degree is", deg)

# %% wrong: caps the degree at 9 AND returns None for a single point
def interpolating_degree(n_points):
    """Return the lowest degree that is sure to hit all n_points points."""
    if n_points > 1:
        d = n_points - 1
        if d > 9:
            d = 9
        return d

# %% right: special case for one point
def interpolating_degree(n_points):
    """Return the lowest degree that is sure to hit all n_points points."""
    if (n_points == 1):
        return 0;
    return int(n_points - 1);

# %% right: counts up until there are enough weights
def interpolating_degree(n_points):
    """Return the lowest degree that is sure to hit all n_points points."""
    d = 0
    while d + 1 < n_points:
        d = d + 1
    return d

# %% right: decrements the argument
def interpolating_degree(n_points):
    """Return the lowest degree that is sure to hit all n_points points."""
    # 5->4, 6->5, 7->6 ...
    n_points -= 1
    return max(n_points, 0)
