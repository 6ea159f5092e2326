# %% wrong: returns the posterior mean, not its peak
def coin_map(heads, tails, a, b):
    """Return the MAP estimate of the chance of heads, under a Beta(a, b) prior."""
    new_a = a + heads
    new_b = b + tails
    return new_a / (new_a + new_b)
# %% right: adds the exponents
def coin_map(heads, tails, a, b):
    # theta^(h+a-1) * (1-theta)^(t+b-1)
    r = heads+a-1; s = tails+b-1
    return float(r)/float(r+s)
print(coin_map(1,0,2,2)) # 2/3
# %% wrong: leaves out the brackets around the denominator
def coin_map(heads, tails, a, b):
    r = heads + (a - 1)
    s = tails + (b - 1)
    theta = r / r+s
    return theta
# %% wrong: uses a for both sides of the prior AND rounds to two decimals
def coin_map(heads, tails, a, b):
    """Return the MAP estimate of the chance of heads, under a Beta(a, b) prior."""
    top = heads + a - 1
    bottom = (heads + a - 1) + (tails + a - 1)
    return round(top / bottom, 2)
# %% wrong: searches a grid of only 101 values
def coin_map(heads, tails, a, b):
    theta = np.linspace(0, 1, 101)
    likelihood = theta**heads * (1-theta)**tails
    prior = theta**(a-1) * (1-theta)**(b-1)
    posterior = likelihood * prior
    return theta[posterior.argmax()]
# %% right: fine grid on the log posterior
def coin_map(heads, tails, a, b):
    """Return the MAP estimate of the chance of heads, under a Beta(a, b) prior."""
    th = np.linspace(0.000001, 0.999999, 20001)
    # post = th**heads * (1-th)**tails * th**(a-1) * (1-th)**(b-1)
    logpost = (heads+a-1)*np.log(th) + (tails+b-1)*np.log(1-th)
    return th[np.argmax(logpost)]
# %% wrong: multiplies the exponents instead of adding them
def coin_map(heads, tails, a, b):
    # likelihood x prior
    R = heads*(a-1)
    S = tails*(b-1)
    if R + S == 0:
        return 0.5
    return R/(R+S)
# %% wrong: hard-codes the Beta(2, 2) prior
def coin_map(heads, tails, a, b):
    """Return the MAP estimate of the chance of heads, under a Beta(a, b) prior."""
    # YOUR CODE HERE
    total = heads + tails
    return (heads + 1) / (total + 2)
# %% wrong: swaps a and b AND subtracts only one in the denominator
def coin_map(heads, tails, a, b):
    numerator = heads + b - 1
    denominator = heads + tails + a + b - 1
    MAP = numerator / denominator
    return MAP
# %% right: closed form with a special case for the flat prior
def coin_map(heads, tails, a, b):
    n = heads + tails
    if (a == 1 and b == 1):
        result = heads / n
    else:
        result = (heads + a - 1) / (n + a + b - 2)
    return result
