# %% wrong: It returns the number of weights, which is one more than the degree.
def interpolating_degree(n_points):
    """Return the lowest degree that is sure to hit all n_points points."""
    # n equations need n unknowns
    degree = n_points
    return degree
# %% right: count up until there are enough weights
def interpolating_degree(n_points):
    """Return the lowest degree that is sure to hit all n_points points."""
    d = 0
    while d + 1 < n_points:
        d = d + 1
    return d
# %% wrong: It only covers the 5 to 10 points of the explorer and returns None for the rest.
def interpolating_degree(n_points):
    if n_points == 5:
        return 4
    elif n_points == 6:
        return 5
    elif n_points == 7:
        return 6
    elif n_points == 8:
        return 7
    elif n_points == 9:
        return 8
    elif n_points == 10:
        return 9
# %% wrong: A single point is given degree 1, although a flat line of degree 0 hits it.
def interpolating_degree(n_points):
    """Return the lowest degree that is sure to hit all n_points points."""
    if n_points <= 2:
        return 1   # need at least a line
    return n_points - 1
# %% wrong: The degree is capped at 9, so it is too low for more than ten points.
def interpolating_degree(n_points):
    """Return the lowest degree that is sure to hit all n_points points."""
    return int(np.clip(n_points - 1, 0, 9))
# %% wrong: It adds one instead of subtracting one, copying degree + 1 from fit_polynomial.
def interpolating_degree(n_points):
    return n_points+1
# %% right: n minus one
def interpolating_degree(n_points):
    return n_points-1
# %% wrong: It treats n_points as a list of points and calls len on an integer.
def interpolating_degree(n_points):
    """Return the lowest degree that is sure to hit all n_points points."""
    n = len(n_points)
    return n - 1
# %% wrong: The degree is printed and not returned.
def interpolating_degree(n_points):
    """Return the lowest degree that is sure to hit all n_points points."""
    print("the lowest degree is", n_points - 1)
# %% wrong: R's arrow is a comparison in Python, so p is never assigned and a NameError follows.
def interpolating_degree(n_points):
    """Return the lowest degree that is sure to hit all n_points points."""
    p <- n_points - 1
    return(p)
# %% wrong: It searches for a degree that nearly fits one smooth sine, which stops far too early for many points.
def interpolating_degree(n_points):
    """Return the lowest degree that is sure to hit all n_points points."""
    xs = np.linspace(-1, 1, n_points)
    ys = np.sin(np.pi * xs)
    for degree in range(n_points):
        w = fit_polynomial(xs, ys, degree)
        if np.mean((predict_polynomial(w, xs) - ys) ** 2) < 0.0001:
            return degree
# %% wrong: It returns the cubic, the degree with the best test error, whatever the number of points.
def interpolating_degree(n_points):
    """Return the lowest degree that is sure to hit all n_points points."""
    best = 3  # lowest test MSE in the explorer, higher overfits
    return best
# %% right: n minus one, with a separate branch for one point
def interpolating_degree(n_points):
    """Return the lowest degree that is sure to hit all n_points points."""
    if n_points == 1:
        return 0  # flat line
    else:
        n_weights = n_points
        return n_weights - 1

print(interpolating_degree(100))
