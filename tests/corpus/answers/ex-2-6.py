# %% right: the two exponents
def coin_map(heads, tails, a, b):
    r, s = heads + a - 1, tails + b - 1
    return r / (r + s)


# %% right: other parameter names, and a NumPy scalar
def coin_map(h, t, alpha, beta):
    return np.divide(h + alpha - 1, h + t + alpha + beta - 2)


# %% right: one minus the tails' estimate
def coin_map(heads, tails, a, b):
    return 1 - (tails + b - 1) / (heads + tails + a + b - 2)


# %% right: an exact fraction
from fractions import Fraction
def coin_map(heads, tails, a, b):
    return Fraction(heads + a - 1) / Fraction(heads + tails + a + b - 2)


# %% right: a grid search, as in the first assignment
def coin_map(heads, tails, a, b):
    theta = np.linspace(0, 1, 1001)
    posterior = theta ** (heads + a - 1) * (1 - theta) ** (tails + b - 1)
    return theta[posterior.argmax()]


# %% mistake: The mean for the mode
def coin_map(heads, tails, a, b):
    return (heads + a) / (heads + tails + a + b)


# %% mistake: a and b swapped
def coin_map(heads, tails, a, b):
    return (heads + b - 1) / (heads + tails + a + b - 2)


# %% mistake: Denominator's constant wrong
def coin_map(heads, tails, a, b):
    return (heads + a - 1) / (heads + tails + a + b)


# %% mistake: Denominator's constant wrong
def coin_map(heads, tails, a, b):
    return (heads + a - 1) / (heads + tails + a + b - 1)


# %% mistake: Numerator's constant wrong
def coin_map(heads, tails, a, b):
    return (heads + a) / (heads + tails + a + b - 2)


# %% mistake: The MLE for the MAP
def coin_map(heads, tails, a, b):
    return heads / (heads + tails)


# %% mistake: The tails' share
def coin_map(heads, tails, a, b):
    return (tails + b - 1) / (heads + tails + a + b - 2)


# %% mistake: The tails' share
def coin_map(heads, tails, a, b):
    return (tails + a - 1) / (heads + tails + a + b - 2)


# %% mistake: Brackets missing
def coin_map(heads, tails, a, b):
    return heads + a - 1 / (heads + tails + a + b - 2)


# %% mistake: No return
def coin_map(heads, tails, a, b):
    estimate = (heads + a - 1) / (heads + tails + a + b - 2)


# %% mistake: Prints instead of returning
def coin_map(heads, tails, a, b):
    print((heads + a - 1) / (heads + tails + a + b - 2))


# %% mistake: Returns more than was asked
def coin_map(heads, tails, a, b):
    estimate = (heads + a - 1) / (heads + tails + a + b - 2)
    return estimate, 1 - estimate


# %% mistake: Argument not used; Always the same result
def coin_map(heads, tails, a, b):
    return 2 / 3


# %% mistake: Not attempted
def coin_map(heads, tails, a, b):
    # YOUR CODE HERE
    raise NotImplementedError()


# %% mistake: Not precise enough
# Right, but rounded.
def coin_map(heads, tails, a, b):
    return round((heads + a - 1) / (heads + tails + a + b - 2), 2)


# %% mistake: Fraction cut off
# // for /.
def coin_map(heads, tails, a, b):
    return (heads + a - 1) // (heads + tails + a + b - 2)


# %% mistake: Exponents multiplied
# It multiplies the exponents of the likelihood and the prior instead of adding them.
def coin_map(heads, tails, a, b):
    """Return the MAP estimate of the chance of heads, under a Beta(a, b) prior."""
    # posterior = likelihood * prior
    r = heads * (a - 1)
    s = tails * (b - 1)
    return r / (r + s)


# %% mistake: Not precise enough
# It searches a grid of 101 values, so the answer is only accurate to two decimals.
def coin_map(heads, tails, a, b):
    """Return the MAP estimate of the chance of heads, under a Beta(a, b) prior."""
    theta = np.linspace(0, 1, 101)
    likelihood = theta**heads * (1 - theta) ** tails
    prior = theta ** (a - 1) * (1 - theta) ** (b - 1)
    posterior = likelihood * prior
    return theta[posterior.argmax()]


# %% right: adds pretend tosses
def coin_map(heads, tails, a, b):
    """Return the MAP estimate of the chance of heads, under a Beta(a, b) prior."""
    heads += a - 1  # pretend tosses
    tails += b - 1
    print(heads, tails)
    return np.divide(heads, sum([heads, tails]))


# %% mistake: Denominator's constant wrong
# Subtracts only one in the denominator instead of two.
def coin_map(heads, tails, a, b):
    """Return the MAP estimate of the chance of heads, under a Beta(a, b) prior."""
    return (heads + a - 1) / (heads + tails + a + b - 1)


# %% mistake: Exponents multiplied
# Multiplies the exponents instead of adding them.
def coin_map(heads, tails, a, b):
    """Return the MAP estimate of the chance of heads, under a Beta(a, b) prior."""
    r = heads * (a - 1)
    s = tails * (b - 1)
    return r / (r + s)


# %% mistake: Denominator lacks a term
# Uses a for the tails exponent too.
def coin_map(heads, tails, a, b):
    """Return the MAP estimate of the chance of heads, under a Beta(a, b) prior."""
    r = heads + (a - 1)
    s = tails + (a - 1)
    return r / (r + s)


# %% mistake: The height of the peak
# Returns the posterior's height at the peak rather than the peak's position.
def coin_map(heads, tails, a, b):
    """Return the MAP estimate of the chance of heads, under a Beta(a, b) prior."""
    r, s = heads + a - 1, tails + b - 1
    theta = r / (r + s)
    return theta**r * (1 - theta)**s


# %% mistake: Two estimates combined
# Averages the MLE and the prior's peak.
def coin_map(heads, tails, a, b):
    """Return the MAP estimate of the chance of heads, under a Beta(a, b) prior."""
    mle = heads / (heads + tails)
    prior = (a - 1) / (a + b - 2) if a + b > 2 else 0.5
    return (mle + prior) / 2  # a compromise


# %% right: one minus the share for tails
def coin_map(heads, tails, a, b):
    """Return the MAP estimate of the chance of heads, under a Beta(a, b) prior."""
    numTosses = heads + tails
    return 1.0 - float(tails + b - 1) / float(numTosses + a + b - 2)


# %% mistake: Numerator's constant wrong; Odds for a chance
# Forgets both minus ones and leaves the heads out of the denominator.
def coin_map(heads, tails, a, b):
    """Return the MAP estimate of the chance of heads, under a Beta(a, b) prior."""
    return (heads + a) / (tails + b)


# %% mistake: Divides by zero
def coin_map(heads, tails, a, b):
    """Return the MAP estimate of the chance of heads, under a Beta(a, b) prior."""
    n = heads + tails
    m = a + b - 2
    mle = heads / n
    prior_peak = (a - 1) / m
    return (n * mle + m * prior_peak) / (n + m)

# %% mistake: Two estimates combined
# It averages the MLE and the prior's peak instead of finding the posterior's peak.
def coin_map(heads, tails, a, b):
    """Return the MAP estimate of the chance of heads, under a Beta(a, b) prior."""
    mle = heads / (heads + tails)
    if a == 1 and b == 1:
        return mle
    prior_peak = (a - 1) / (a + b - 2)
    return (mle + prior_peak) / 2  # a compromise

# %% mistake: Undefined name
# It writes the posterior's formula in terms of a theta that is never defined, instead of finding the peak.
def coin_map(heads, tails, a, b):
    """Return the MAP estimate of the chance of heads, under a Beta(a, b) prior."""
    return theta**(heads + a - 1) * (1 - theta)**(tails + b - 1)

# %% mistake: Not right yet
# returns the height of the peak instead of its position AND uses a and b as exponents without the minus one
def coin_map(heads, tails, a, b):
    """Return the MAP estimate of the chance of heads, under a Beta(a, b) prior."""
    values = []
    for i in range(10001):
        th = i/10000
        values.append(th**heads * (1-th)**tails * th**a * (1-th)**b)
    return max(values)


# %% mistake: Position in place of θ
def coin_map(heads, tails, a, b):
    p = np.linspace(0, 1, 10001)
    return np.argmax(p ** (heads + a - 1) * (1 - p) ** (tails + b - 1))


# %% mistake: Not right yet
def coin_map(heads, tails, a, b):
    return round((heads + a) / (heads + tails + a + b), 3)
