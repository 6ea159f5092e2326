# %% wrong: returns the number of weights, one too high
def interpolating_degree(n_points):
    """Return the lowest degree that is sure to hit all n_points points."""
    # one equation for every point
    degree = len(range(0, n_points))
    return degree
# %% wrong: only covers the cases 5 to 10
def interpolating_degree(n_points):
    """Return the lowest degree that is sure to hit all n_points points."""
    if n_points == 5: return 4
    elif n_points == 6: return 5
    elif n_points == 7: return 6
    elif n_points == 8: return 7
    elif n_points == 9: return 8
    else: return 9
# %% wrong: gives degree 1 for a single point
def interpolating_degree(n_points):
    # YOUR CODE HERE
    d = 1
    while d + 1 < n_points:
        d += 1
    return d
# %% wrong: adds one instead of subtracting it AND returns a sentence instead of a number
def interpolating_degree(n_points):
    """Return the lowest degree that is sure to hit all n_points points."""
    deg=n_points+1
    return f"degree {deg}"
print(interpolating_degree(5))
# %% wrong: caps the degree at 9 AND never goes below degree 1
def interpolating_degree(n_points):
    """Return the lowest degree that is sure to hit all n_points points."""
    answer = n_points - 1
    if (answer < 1):
        answer = 1
    if (answer > 9):
        answer = 9
    return answer;
# %% right: n minus one, with a needless special case
def interpolating_degree(n_points):
    """Return the lowest degree that is sure to hit all n_points points."""
    # 5->4, 6->5, 7->6 ...
    if n_points==1:
        return 0
    elif n_points>1:
        return n_points-1
    else:
        print("need at least one point!")
# %% right: counts up until there are enough weights
def interpolating_degree(n_points):
    degree = 0
    numWeights = 1
    while numWeights < n_points:
        degree += 1
        numWeights += 1
    return degree
# %% right: highest of the powers 0..n-1
def interpolating_degree(n_points):
    #return n_points
    powers_needed = np.arange(n_points)
    return powers_needed[-1]
