# %% wrong: divides the variance by one less than the number of models
import statistics
def bias_variance(predictions, truth):
    """Return (bias², variance), each a mean over the points."""
    bs = []
    vs = []
    for j in range(len(truth)):
        col = [float(v) for v in predictions[:, j]]
        bs.append((statistics.mean(col) - truth[j])**2)
        vs.append(statistics.variance(col))
    return np.mean(bs), np.mean(vs)
# %% right: column means and np.var
def bias_variance(predictions, truth):
    avg=predictions.mean(0)
    return np.square(truth-avg).mean(),np.var(predictions,0).mean()
# %% wrong: stores the averages in an array like truth, so integers cut off the fractions
def bias_variance(predictions, truth):
    """Return (bias², variance), each a mean over the points."""
    avg = np.zeros_like(truth)
    for j in range(predictions.shape[1]):
        avg[j] = predictions[:, j].mean()
    bias2 = np.mean((avg - truth)**2)
    variance = np.mean((predictions - avg)**2)
    return bias2, variance
# %% wrong: squares after averaging over the points AND takes the variance of all entries together
def bias_variance(predictions, truth):
    average_prediction = np.mean(predictions, axis=0)
    bias = np.mean(average_prediction - truth)
    var = np.var(predictions)
    return bias**2, var
# %% wrong: measures the spread around the truth, not around the average
def bias_variance(predictions, truth):
    """Return (bias², variance), each a mean over the points."""
    m = predictions.mean(axis=0)
    b = ((m - truth) ** 2).mean()
    # v = predictions.var()
    v = ((predictions - truth) ** 2).mean(axis=0).mean()
    return b, v
# %% right: nested loops following the table
def bias_variance(predictions, truth):
    M = len(predictions)
    P = len(truth)
    biasSum = 0.0
    varSum = 0.0
    for p in range(P):
        s = 0.0
        for m in range(M):
            s += predictions[m][p]
        avg = s / M
        biasSum += (avg - truth[p]) ** 2
        for m in range(M):
            varSum += (predictions[m][p] - avg) ** 2 / M
    return (biasSum / P, varSum / P)
# %% wrong: sums the squared bias over the points AND uses the standard deviation as the variance
def bias_variance(predictions, truth):
    # YOUR CODE HERE
    mean_pred = sum(predictions)/len(predictions)
    bias_sq = sum((mean_pred-truth)**2)
    spread = np.std(predictions, axis=0)
    return bias_sq, np.mean(spread)
# %% wrong: takes the variance along each model's row
def bias_variance(predictions, truth):
    """Return (bias², variance), each a mean over the points."""
    bias2 = np.mean((np.mean(predictions, axis=0) - truth)**2)
    variances = [np.var(p) for p in predictions]
    return bias2, np.mean(variances)
# %% wrong: returns from inside the loop after the first point AND returns the variance first
def bias_variance(predictions, truth):
    B, V = [], []
    for col, t in zip(predictions.T, truth):
        V.append(col.var())
        B.append((col.mean() - t)**2)
        return np.mean(V), np.mean(B)
# %% right: variance as total error minus bias squared
def bias_variance(predictions, truth):
    """Return (bias², variance), each a mean over the points."""
    err = np.array(predictions, dtype=float) - truth
    total = np.average(err**2)
    b2 = np.average(np.average(err, axis=0)**2)
    return float(b2), float(total - b2)

print(bias_variance(np.array([[1,2],[1,5],[4,8]]), np.array([3,2])))
