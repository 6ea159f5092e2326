# %% wrong: It adds a and b without subtracting one, which gives the posterior's mean rather than its peak.
def coin_map(heads, tails, a, b):
    """Return the MAP estimate of the chance of heads, under a Beta(a, b) prior."""
    r = heads + a
    s = tails + b
    return r / (r + s)
# %% right: add the exponents and use r / (r + s)
def coin_map(heads, tails, a, b):
    """Return the MAP estimate of the chance of heads, under a Beta(a, b) prior."""
    r = heads + (a - 1)
    s = tails + (b - 1)
    return r / (r + s)
# %% wrong: The exponents of the likelihood and the prior are multiplied instead of added.
def coin_map(heads, tails, a, b):
    """Return the MAP estimate of the chance of heads, under a Beta(a, b) prior."""
    # likelihood times prior
    r = heads * (a - 1)
    s = tails * (b - 1)
    return r / (r + s)
# %% wrong: The denominator has no brackets, so only r is divided by and s is added afterwards.
def coin_map(heads, tails, a, b):
    r = heads+a-1
    s = tails+b-1
    return r / r+s
# %% wrong: It averages the MLE and the prior's peak instead of finding the posterior's peak.
def coin_map(heads, tails, a, b):
    """Return the MAP estimate of the chance of heads, under a Beta(a, b) prior."""
    mle = heads / (heads + tails)
    if a == 1 and b == 1:
        return mle
    prior_peak = (a - 1) / (a + b - 2)
    return (mle + prior_peak) / 2  # a compromise
# %% wrong: The grid has steps of 0.01, too coarse to be within 0.001 of the peak.
def coin_map(heads, tails, a, b):
    """Return the MAP estimate of the chance of heads, under a Beta(a, b) prior."""
    best = 0
    best_value = -1
    for i in range(101):
        theta = i / 100
        value = theta ** (heads + a - 1) * (1 - theta) ** (tails + b - 1)
        if value > best_value:
            best_value = value
            best = theta
    return best
# %% right: fine grid on the log posterior
def coin_map(heads, tails, a, b):
    """Return the MAP estimate of the chance of heads, under a Beta(a, b) prior."""
    th = np.linspace(1e-6, 1 - 1e-6, 20001)
    loglik = heads * np.log(th) + tails * np.log(1 - th)
    logprior = (a - 1) * np.log(th) + (b - 1) * np.log(1 - th)
    return th[np.argmax(loglik + logprior)]
# %% wrong: It returns the height of the posterior's peak instead of the theta where it lies.
def coin_map(heads, tails, a, b):
    theta = np.linspace(0, 1, 10001)
    likelihood = theta**heads * (1-theta)**tails
    prior = theta**(a-1) * (1-theta)**(b-1)
    posterior = likelihood * prior
    return max(posterior)
# %% wrong: It ignores a and b and always uses the Beta(2, 2) prior of the example.
def coin_map(heads, tails, a, b):
    """Return the MAP estimate of the chance of heads, under a Beta(a, b) prior."""
    # one head gives 2/3, checked
    return (heads + 1) / (heads + tails + 2)
# %% wrong: It uses a on both sides, as for Beta(a, a), and never uses b.
def coin_map(heads, tails, a, b):
    """Return the MAP estimate of the chance of heads, under a Beta(a, b) prior."""
    top = heads + a - 1
    bottom = (heads + a - 1) + (tails + a - 1)
    return top / bottom
# %% wrong: It writes the posterior's formula in terms of a theta that is never defined, instead of finding the peak.
def coin_map(heads, tails, a, b):
    """Return the MAP estimate of the chance of heads, under a Beta(a, b) prior."""
    return theta**(heads + a - 1) * (1 - theta)**(tails + b - 1)
# %% wrong: The denominator subtracts 1 instead of 2, and the result is rounded to two decimals.
def coin_map(heads, tails, a, b):
    return round((heads+a-1)/(heads+tails+a+b-1), 2)
# %% right: weighted average of the MLE and the prior's peak
def coin_map(heads, tails, a, b):
    """Return the MAP estimate of the chance of heads, under a Beta(a, b) prior."""
    n = heads + tails
    m = a + b - 2  # pretend tosses
    if m == 0:
        return heads / n
    share = n / (n + m)
    return share * heads / n + (1 - share) * (a - 1) / m
