# %% wrong: gives the posterior mean, without the minus ones
def coin_map(heads, tails, a, b):
    """Return the MAP estimate of the chance of heads, under a Beta(a, b) prior."""
    r = heads + a
    s = tails + b
    return r/(r+s)
# %% wrong: no brackets round the denominator
def coin_map(heads, tails, a, b):
    """Return the MAP estimate of the chance of heads, under a Beta(a, b) prior."""
    # theta^(h+a-1) (1-theta)^(t+b-1)
    r=heads+a-1
    s=tails+b-1
    theta=r/r+s
    return theta
# %% wrong: multiplies the exponents instead of adding them
def coin_map(heads, tails, a, b):
    # likelihood x prior
    top = heads * (a - 1)
    other = tails * (b - 1)
    if top + other == 0:
        return heads / (heads + tails)
    return top / (top + other)
# %% wrong: grid search on a grid too coarse for 0.001
def coin_map(heads, tails, a, b):
    """Return the MAP estimate of the chance of heads, under a Beta(a, b) prior."""
    theta = np.linspace(0, 1, 101)
    likelihood = theta**heads * (1-theta)**tails
    prior = theta**(a-1) * (1-theta)**(b-1)
    posterior = likelihood * prior
    return theta[posterior.argmax()]
# %% wrong: always uses the Beta(2, 2) prior, ignoring a and b
def coin_map(heads, tails, a, b):
    """Return the MAP estimate of the chance of heads, under a Beta(a, b) prior."""
    # YOUR CODE HERE
    total = heads + tails
    return float(heads + 1) / float(total + 2)

print(coin_map(1,0,2,2))  # 2/3 yay
# %% wrong: swaps a and b AND rounds to 2 places
def coin_map(heads, tails, a, b):
    numerator = heads + (b - 1);
    denominator = heads + (b - 1) + tails + (a - 1);
    mapEstimate = numerator / denominator;
    return round(mapEstimate, 2);
# %% wrong: returns the height of the peak instead of its position AND uses a and b as exponents without the minus one
def coin_map(heads, tails, a, b):
    """Return the MAP estimate of the chance of heads, under a Beta(a, b) prior."""
    values = []
    for i in range(10001):
        th = i/10000
        values.append(th**heads * (1-th)**tails * th**a * (1-th)**b)
    return max(values)
# %% right: closed form through r and s
def coin_map(heads, tails, a, b):
    """Return the MAP estimate of the chance of heads, under a Beta(a, b) prior."""
    #return (heads+a)/(heads+tails+a+b)
    heads += a-1
    tails += b-1
    return heads/(heads+tails)
# %% right: fine grid on the log of the posterior
def coin_map(heads, tails, a, b):
    th = np.linspace(0.00001, 0.99999, 50000)
    loglik = heads*np.log(th) + tails*np.log(1-th)
    logprior = (a-1)*np.log(th) + (b-1)*np.log(1-th)
    best = np.argmax(loglik + logprior)
    return th[best]
# %% right: mode of the updated Beta, rounded to 4 places
def coin_map(heads, tails, a, b):
    newA = a + heads; newB = b + tails;
    mode = (newA - 1.0) / (newA + newB - 2.0);
    print("MAP =", mode)
    return round(mode, 4)
