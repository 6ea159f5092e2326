# %% right: adds the exponents and uses r / (r + s)
def coin_map(heads, tails, a, b):
    """Return the MAP estimate of the chance of heads, under a Beta(a, b) prior."""
    r = heads + a - 1
    s = tails + b - 1
    return r / (r + s)


# %% right: the peak of the log posterior on a fine grid
def coin_map(heads, tails, a, b):
    """Return the MAP estimate of the chance of heads, under a Beta(a, b) prior."""
    theta = np.linspace(0.00001, 0.99999, 20001)
    log_likelihood = heads * np.log(theta) + tails * np.log(1 - theta)
    log_prior = (a - 1) * np.log(theta) + (b - 1) * np.log(1 - theta)
    return theta[np.argmax(log_likelihood + log_prior)]


# %% wrong: forgets the minus ones, giving the posterior mean
def coin_map(heads, tails, a, b):
    """Return the MAP estimate of the chance of heads, under a Beta(a, b) prior."""
    return (heads + a) / (heads + tails + a + b)


# %% wrong: subtracts 1 in the denominator, not 2
def coin_map(heads, tails, a, b):
    """Return the MAP estimate of the chance of heads, under a Beta(a, b) prior."""
    top = heads + a - 1
    bottom = heads + tails + a + b - 1
    return top / bottom


# %% wrong: multiplies the exponents
def coin_map(heads, tails, a, b):
    """Return the MAP estimate of the chance of heads, under a Beta(a, b) prior."""
    r = heads * (a - 1)
    s = tails * (b - 1)
    return r / (r + s)


# %% wrong: no parentheses around the denominator
def coin_map(heads, tails, a, b):
    """Return the MAP estimate of the chance of heads, under a Beta(a, b) prior."""
    r = a - 1 + heads
    s = b - 1 + tails
    return r / r + s


# %% wrong: returns the height of the peak, not its place
def coin_map(heads, tails, a, b):
    """Return the MAP estimate of the chance of heads, under a Beta(a, b) prior."""
    theta = np.linspace(0, 1, 1001)
    likelihood = theta**heads * (1 - theta)**tails
    prior = theta**(a - 1) * (1 - theta)**(b - 1)
    posterior = likelihood * prior
    return posterior.max()
