# %% wrong: squares after averaging over the points
def bias_variance(predictions, truth):
    """Return (bias², variance), each a mean over the points."""
    avg = predictions.mean(axis=0)
    bias = np.mean(avg - truth)
    var = np.mean((predictions - avg)**2)
    return bias**2, var

# %% wrong: keeps the averages in an array of truth's type, so integers lose the fractions
def bias_variance(predictions, truth):
    """Return (bias², variance), each a mean over the points."""
    avg = np.zeros_like(truth)
    for j in range(len(truth)):
        avg[j] = predictions[:, j].mean()
    b2 = ((avg - truth)**2).mean()
    v = ((predictions - avg)**2).mean()
    return b2, v

# %% wrong: pandas divides the variance by models minus one
def bias_variance(predictions, truth):
    """Return (bias², variance), each a mean over the points."""
    import pandas as pd
    df = pd.DataFrame(predictions)
    return ((df.mean() - truth)**2).mean(), df.var().mean()

# %% wrong: the return is inside the loop, so only the first point counts
def bias_variance(predictions, truth):
    """Return (bias², variance), each a mean over the points."""
    biases = []
    variances = []
    for j in range(predictions.shape[1]):
        col = predictions[:,j]
        biases.append((np.mean(col) - truth[j])**2)
        variances.append(np.var(col))
        return np.mean(biases), np.mean(variances)

# %% wrong: divides by the number of models where it should be the points
def bias_variance(predictions, truth):
    """Return (bias², variance), each a mean over the points."""
    n = len(predictions)
    mean_pred = sum(predictions) / n
    bias2 = sum((mean_pred - truth) ** 2) / n
    variance = sum(sum((predictions - mean_pred) ** 2) / n) / n
    return bias2, variance

# %% wrong: takes the whole squared error as bias AND takes the variance across the points
def bias_variance(predictions, truth):
    """Return (bias², variance), each a mean over the points."""
    bias_sq = np.mean((predictions - truth)**2)
    variance = np.mean(np.var(predictions, axis=1))
    return (bias_sq, variance)

# %% wrong: uses the standard deviation AND sums over the points in place of averaging
def bias_variance(predictions, truth):
    """Return (bias², variance), each a mean over the points."""
    m = np.average(predictions, axis=0)
    #print(m.shape)
    return np.sum((m-truth)**2), np.sum(np.std(predictions, axis=0))

# %% right: nested loops
def bias_variance(predictions, truth):
    """Return (bias², variance), each a mean over the points."""
    M = len(predictions); P = len(truth)
    B = 0; V = 0
    for j in range(P):
        s = 0
        for i in range(M):
            s += predictions[i][j]
        avg = s / M
        B += (avg - truth[j])**2
        for i in range(M):
            V += (predictions[i][j] - avg)**2 / M
    return B/P, V/P

# %% right: variance as total error minus bias squared
def bias_variance(predictions, truth):
    """Return (bias², variance), each a mean over the points."""
    err = predictions - truth
    b = np.mean(err.mean(0)**2)
    return b, np.mean(err**2) - b

# %% right: comprehensions over the transpose
def bias_variance(predictions, truth):
    """Return (bias², variance), each a mean over the points."""
    cols = predictions.T
    bs = [(c.mean()-t)**2 for c,t in zip(cols,truth)]
    vs = [c.std()**2 for c in cols]
    return (sum(bs)/len(bs), sum(vs)/len(vs))
