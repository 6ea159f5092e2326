# %% wrong: The variance divides by the number of models minus one, as R's var does.
def bias_variance(predictions, truth):
    """Return (bias², variance), each a mean over the points."""
    col_means = np.apply_along_axis(np.mean, 0, predictions)
    col_vars = np.var(predictions, axis=0, ddof=1)
    return np.mean((col_means - truth)**2), np.mean(col_vars)
# %% wrong: The variance is taken over the whole array instead of down each column.
def bias_variance(predictions, truth):
    """Return (bias², variance), each a mean over the points."""
    bias2 = np.mean((np.mean(predictions, 0) - truth)**2);
    v = np.mean(np.var(predictions));
    return bias2, v
# %% right: nested loops that follow the table
def bias_variance(predictions, truth):
    """Return (bias², variance), each a mean over the points."""
    M = len(predictions)
    P = len(truth)
    b = 0
    v = 0
    for j in range(P):
        avg = sum(predictions[i][j] for i in range(M)) / M
        b += (avg - truth[j]) ** 2
        for i in range(M):
            v += (predictions[i][j] - avg) ** 2 / M
    return b / P, v / P
# %% wrong: The gaps are averaged over the points before they are squared, so they cancel.
def bias_variance(predictions, truth):
    """Return (bias², variance), each a mean over the points."""
    average = predictions.mean(axis=0)
    bias = (average - truth).mean()
    variance = ((predictions - average) ** 2).mean()
    return bias ** 2, variance
# %% wrong: The variance is measured around the truth instead of around the average prediction.
def bias_variance(predictions, truth):
    """Return (bias², variance), each a mean over the points."""
    avg = np.mean(predictions, axis=0)
    return np.mean((avg - truth) ** 2), np.mean((predictions - truth) ** 2)
# %% wrong: It returns one value for each point, without the final mean over the points.
def bias_variance(predictions, truth):
    m = predictions.mean(0)
    return (m-truth)**2, predictions.var(0)
# %% right: variance as the total error minus bias squared
def bias_variance(predictions, truth):
    """Return (bias², variance), each a mean over the points."""
    errors = predictions - truth
    total = np.mean(errors ** 2)
    bias_sq = np.mean(errors.mean(axis=0) ** 2)
    return bias_sq, total - bias_sq
# %% wrong: It averages along axis 1, across the points, instead of down the models.
def bias_variance(predictions, truth):
    """Return (bias², variance), each a mean over the points."""
    avg = np.mean(predictions, 1)  # dim 1 = down the columns
    B = np.mean((avg - truth)**2)
    V = np.mean(np.var(predictions, 1))
    return B, V
# %% wrong: The variance always divides by 3, the number of models in the example.
def bias_variance(predictions, truth):
    """Return (bias², variance), each a mean over the points."""
    biases = []
    variances = []
    for j in range(len(truth)):
        column = predictions[:, j]
        biases.append((column.mean() - truth[j]) ** 2)
        variances.append(sum((column - column.mean()) ** 2) / 3)
    return np.mean(biases), np.mean(variances)
# %% wrong: The return is inside the loop, so only the first point counts.
def bias_variance(predictions, truth):
    """Return (bias², variance), each a mean over the points."""
    b_list, v_list = [], []
    for col, t in zip(predictions.T, truth):
        b_list.append((np.mean(col) - t) ** 2)
        v_list.append(np.var(col))
        return np.mean(b_list), np.mean(v_list)
# %% wrong: It averages the absolute gap and the standard deviation, so neither part is squared.
def bias_variance(predictions, truth):
    bias = abs(predictions.mean(axis=0) - truth).mean()
    spread = predictions.std(axis=0).mean()
    return bias, spread
# %% wrong: The superscript in the variable name bias² is a syntax error.
def bias_variance(predictions, truth):
    """Return (bias², variance), each a mean over the points."""
    average = predictions.mean(axis=0)
    bias² = np.mean((average - truth) ** 2)
    variance = np.mean((predictions - average) ** 2)
    return (bias², variance)
# %% right: mean and var along axis 0
def bias_variance(predictions, truth):
    return float(np.square(predictions.mean(0) - truth).mean()), float(predictions.var(0).mean())
