# %% right: one less
def interpolating_degree(n_points):
    return n_points - 1


# %% right: a NumPy scalar
def interpolating_degree(n):
    return np.arange(n).max()


# %% mistake: Not attempted
def interpolating_degree(n_points):
    # YOUR CODE HERE
    raise NotImplementedError()


# %% mistake: No return; Result thrown away
def interpolating_degree(n_points):
    n_points - 1


# %% mistake: Prints instead of returning
def interpolating_degree(n_points):
    print(n_points - 1)


# %% mistake: Returns more than was asked
def interpolating_degree(n_points):
    return n_points - 1, n_points


# %% mistake: Wrong shape
def interpolating_degree(n_points):
    return [n_points - 1]


# %% mistake: Nothing worked out yet
def interpolating_degree(n_points):
    return 9


# %% mistake: Nothing worked out yet
def interpolating_degree(n_points):
    return 3


# %% mistake: Uses a notebook variable; Always the same result
points = 6


def interpolating_degree(n_points):
    return points - 1


# %% mistake: Degree higher than needed
def interpolating_degree(n_points):
    return n_points


# %% mistake: Degree higher than needed
def interpolating_degree(n_points):
    return n_points + 1


# %% mistake: Degree too low
def interpolating_degree(n_points):
    return n_points - 2


# %% mistake: Raises an error
# It searches by fitting, which fails for many points. Accept it or refuse it, but in both places.
def interpolating_degree(n_points):
    x, y = noisy_sine(n_points)
    for degree in range(n_points + 1):
        if np.allclose(predict_polynomial(fit_polynomial(x, y, degree), x), y):
            return degree


# %% mistake: Not a collection
# It takes len() of n_points, which is already a count and not a list.
def interpolating_degree(n_points):
    """Return the lowest degree that is sure to hit all n_points points."""
    return len(n_points) - 1


# %% mistake: No such key
# It looks the answer up in a table that covers only 5 to 10 points.
def interpolating_degree(n_points):
    """Return the lowest degree that is sure to hit all n_points points."""
    found = {5: 4, 6: 5, 7: 6, 8: 7, 9: 8, 10: 9}
    return found[n_points]


# %% right: special case for one point, otherwise minus one
def interpolating_degree(n_points):
    """Return the lowest degree that is sure to hit all n_points points."""
    if n_points <= 1:
        return 0
    n_points -= 1
    print("degree", n_points)
    return int(n_points)


# %% mistake: Nothing worked out yet
# Hard-codes the answer for ten points.
def interpolating_degree(n_points):
    """Return the lowest degree that is sure to hit all n_points points."""
    return 9


# %% mistake: Prints instead of returning
# Prints the degree instead of returning it.
def interpolating_degree(n_points):
    """Return the lowest degree that is sure to hit all n_points points."""
    print(n_points - 1)


# %% mistake: Only right for few points
# Caps the degree at 9, the end of the slider.
def interpolating_degree(n_points):
    """Return the lowest degree that is sure to hit all n_points points."""
    return min(n_points - 1, 9)


# %% mistake: Degree too low
# Subtracts two, counting the bends rather than the degree.
def interpolating_degree(n_points):
    """Return the lowest degree that is sure to hit all n_points points."""
    bends = n_points - 2
    return bends


# %% mistake: Wrong shape
# Returns the list of all powers rather than the highest.
def interpolating_degree(n_points):
    """Return the lowest degree that is sure to hit all n_points points."""
    return [d for d in range(n_points)]


# %% right: highest of the powers needed
def interpolating_degree(n_points):
    """Return the lowest degree that is sure to hit all n_points points."""
    return np.arange(n_points).max()


# %% mistake: Only right for few points
# Caps the degree at the slider's maximum of 9.
def interpolating_degree(n_points):
    """Return the lowest degree that is sure to hit all n_points points."""
    return min(n_points - 1, 9)


# %% mistake: Wrong for a single point
# Never goes below degree 1, although one point needs only degree 0.
def interpolating_degree(n_points):
    """Return the lowest degree that is sure to hit all n_points points."""
    if n_points <= 2:
        return 1
    else:
        return n_points - 1


# %% mistake: Searches by fitting
def interpolating_degree(n_points):
    """Return the lowest degree that is sure to hit all n_points points."""
    x = np.linspace(-1, 1, n_points)
    y = np.sin(np.pi * x)
    for d in range(n_points):
        if np.mean((predict_polynomial(fit_polynomial(x, y, d), x) - y) ** 2) < 0.001:
            return d

# %% mistake: No result for this input
# looks up only the values 5 to 10 from the explorer
def interpolating_degree(n_points):
    """Return the lowest degree that is sure to hit all n_points points."""
    found = {5:4, 6:5, 7:6, 8:7, 9:8, 10:9}
    return found.get(n_points)

# %% mistake: Not right yet
# gives degree 1 for a single point AND caps the degree at 9
def interpolating_degree(n_points):
    """Return the lowest degree that is sure to hit all n_points points."""
    d = n_points - 1
    if d < 1:
        d = 1
    elif d > 9:
        d = 9
    return d

# %% mistake: Argument overwritten; Always the same result
# overwrites the argument with 10
def interpolating_degree(n_points):
    """Return the lowest degree that is sure to hit all n_points points."""
    n_points = 10
    p = n_points - 1
    return p

# %% mistake: Undefined name
# R's arrow is a comparison in Python, so p is never assigned and a NameError follows.
def interpolating_degree(n_points):
    """Return the lowest degree that is sure to hit all n_points points."""
    p <- n_points - 1
    return(p)

# %% mistake: Argument not used; Always the same result
# It returns the cubic, the degree with the best test error, whatever the number of points.
def interpolating_degree(n_points):
    """Return the lowest degree that is sure to hit all n_points points."""
    best = 3  # lowest test MSE in the explorer, higher overfits
    return best

# %% mistake: Wrong kind of result
# adds one instead of subtracting it AND returns a sentence instead of a number
def interpolating_degree(n_points):
    """Return the lowest degree that is sure to hit all n_points points."""
    deg=n_points+1
    return f"degree {deg}"
print(interpolating_degree(5))

# %% mistake: Only right in the explorer's range
# only covers the cases 5 to 10
def interpolating_degree(n_points):
    """Return the lowest degree that is sure to hit all n_points points."""
    if n_points == 5: return 4
    elif n_points == 6: return 5
    elif n_points == 7: return 6
    elif n_points == 8: return 7
    elif n_points == 9: return 8
    else: return 9
