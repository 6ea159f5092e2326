# %% wrong: no brackets round the denominator
def coin_map(heads, tails, a, b):
    """Return the MAP estimate of the chance of heads, under a Beta(a, b) prior."""
    r = heads + a - 1
    s = tails + b - 1
    return r / r + s

# %% wrong: always uses the Beta(2, 2) prior
def coin_map(heads, tails, a, b):
    """Return the MAP estimate of the chance of heads, under a Beta(a, b) prior."""
    theta = np.linspace(0, 1, 1001)
    likelihood = theta**heads * (1-theta)**tails
    prior = theta * (1 - theta)
    posterior = likelihood * prior
    return theta[posterior.argmax()]

# %% wrong: multiplies the exponents in place of adding them
def coin_map(heads, tails, a, b):
    """Return the MAP estimate of the chance of heads, under a Beta(a, b) prior."""
    r = heads*(a-1)
    s = tails*(b-1)
    if r+s == 0:
        return heads/(heads+tails)
    return r/(r+s)

# %% wrong: takes only one off the denominator
def coin_map(heads, tails, a, b):
    """Return the MAP estimate of the chance of heads, under a Beta(a, b) prior."""
    n = heads + tails
    return (heads + a - 1) / (n + a + b - 1)

# %% wrong: searches a grid that is too coarse
def coin_map(heads, tails, a, b):
    """Return the MAP estimate of the chance of heads, under a Beta(a, b) prior."""
    best = 0
    bestP = -1
    for i in range(0, 101):
        th = i/100
        p = th**(heads+a-1) * (1-th)**(tails+b-1)
        if p > bestP:
            bestP = p
            best = th
    return best

# %% wrong: gives the posterior mean AND rounds to two places
def coin_map(heads, tails, a, b):
    """Return the MAP estimate of the chance of heads, under a Beta(a, b) prior."""
    alpha = a + heads
    beta = b + tails
    MAP = alpha / (alpha + beta)
    return round(MAP, 2)

# %% wrong: swaps a and b AND returns the peak's index in place of theta
def coin_map(heads, tails, a, b):
    """Return the MAP estimate of the chance of heads, under a Beta(a, b) prior."""
    th = np.linspace(0,1,1001)
    post = th**heads * (1-th)**tails * th**(b-1) * (1-th)**(a-1)
    return np.argmax(post)

# %% right: adds imaginary tosses
def coin_map(heads, tails, a, b):
    """Return the MAP estimate of the chance of heads, under a Beta(a, b) prior."""
    heads += a-1
    tails += b-1
    return heads/(heads+tails)

# %% right: log posterior on a fine grid
def coin_map(heads, tails, a, b):
    """Return the MAP estimate of the chance of heads, under a Beta(a, b) prior."""
    th = np.linspace(1e-7, 1-1e-7, 100001)
    # post = th**heads * (1-th)**tails
    lp = (heads+a-1)*np.log(th) + (tails+b-1)*np.log(1-th)
    return th[np.argmax(lp)]

# %% right: formula rounded to four places
def coin_map(heads, tails, a, b):
    """Return the MAP estimate of the chance of heads, under a Beta(a, b) prior."""
    top = float(a + heads - 1)
    bottom = float(a + b + heads + tails - 2)
    return round(top / bottom, 4)
