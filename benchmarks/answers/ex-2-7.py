# %% wrong: divides the variance by one less than the number of models
import statistics
def bias_variance(predictions, truth):
    """Return (bias², variance), each a mean over the points."""
    b=[]; v=[]
    for j in range(len(truth)):
        col=[float(p) for p in predictions[:,j]]
        b.append((statistics.mean(col)-truth[j])**2)
        v.append(statistics.variance(col))
    return sum(b)/len(b), sum(v)/len(v)
# %% wrong: takes the variance of all the predictions at once
def bias_variance(predictions, truth):
    """Return (bias², variance), each a mean over the points."""
    avg = predictions.mean(axis=0)
    bias2 = ((avg - truth)**2).mean()
    variance = np.mean(np.var(predictions))
    return bias2, variance
# %% wrong: averages the gaps before squaring
def bias_variance(predictions, truth):
    # YOUR CODE HERE
    average_prediction = np.mean(predictions, 0)
    bias = np.mean(average_prediction - truth)
    spread = np.mean((predictions - average_prediction) ** 2, 0)
    return (bias ** 2, np.mean(spread))
# %% wrong: the return is inside the loop, so only the first point counts
def bias_variance(predictions, truth):
    """Return (bias², variance), each a mean over the points."""
    nModels, nPoints = predictions.shape
    biases = []
    variances = []
    for p in range(nPoints):
        column = predictions[:, p]
        m = sum(column) / nModels
        biases.append((m - truth[p]) ** 2)
        variances.append(sum((column - m) ** 2) / nModels)
        return np.mean(biases), np.mean(variances)
# %% wrong: measures the variance around the truth AND sums over the points instead of averaging
def bias_variance(predictions, truth):
    avg = np.average(predictions, axis=0)
    row1 = (avg - truth)**2
    row2 = np.average((predictions - truth)**2, axis=0)
    #print(row1,row2)
    return row1.sum(), row2.sum()
# %% wrong: bias is each model's squared error, without averaging the models first AND the variance runs along the rows
def bias_variance(predictions, truth):
    """Return (bias², variance), each a mean over the points."""
    return np.mean((predictions-truth)**2), np.var(predictions,axis=1).mean()
# %% wrong: uses the standard deviation for the variance AND returns one value per point
def bias_variance(predictions, truth):
    """Return (bias², variance), each a mean over the points."""
    mu = predictions.mean(axis = 0)
    bias_sq = np.power(mu - truth, 2)
    var = predictions.std(axis = 0)
    return bias_sq, var
# %% right: nested loops as in the table
def bias_variance(predictions, truth):
    M = len(predictions); P = len(truth)
    B = 0; V = 0
    for j in range(P):
        avg = 0
        for i in range(M):
            avg += predictions[i][j] / M
        B += (avg - truth[j]) ** 2
        for i in range(M):
            V += (predictions[i][j] - avg) ** 2 / M
    return B / P, V / P
# %% right: total squared error minus bias squared
def bias_variance(predictions, truth):
    """Return (bias², variance), each a mean over the points."""
    total = np.mean((predictions - truth)**2)
    bias_sq = np.mean((predictions.mean(0) - truth)**2)
    # var = np.var(predictions)
    return bias_sq, total - bias_sq
# %% right: transposes and squares the standard deviation
def bias_variance(predictions, truth):
    cols = np.array(predictions).T
    b = [(c.mean()-t)**2 for c,t in zip(cols,truth)]
    v = [c.std()**2 for c in cols]
    return (float(np.mean(b)), float(np.mean(v)))
