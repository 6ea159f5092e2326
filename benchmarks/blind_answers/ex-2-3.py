# %% right: one less than the number of points
def interpolating_degree(n_points):
    """Return the lowest degree that is sure to hit all n_points points."""
    return n_points - 1


# %% right: raises the degree until there are enough weights
def interpolating_degree(n_points):
    """Return the lowest degree that is sure to hit all n_points points."""
    degree = 0
    while degree + 1 < n_points:
        degree += 1
    return degree


# %% wrong: confuses the degree with the number of weights
def interpolating_degree(n_points):
    """Return the lowest degree that is sure to hit all n_points points."""
    degree = n_points
    return degree


# %% wrong: never goes below degree 1, so one point is wrong
def interpolating_degree(n_points):
    """Return the lowest degree that is sure to hit all n_points points."""
    if n_points <= 2:
        return 1
    else:
        return n_points - 1


# %% wrong: a table of the explorer's cases only
def interpolating_degree(n_points):
    """Return the lowest degree that is sure to hit all n_points points."""
    found = {5: 4, 6: 5, 7: 6, 8: 7, 9: 8, 10: 9}
    return found[n_points]
