# %% right: mean and var down the columns
def bias_variance(predictions, truth):
    """Return (bias², variance), each a mean over the points."""
    average = predictions.mean(axis=0)
    return np.mean((average - truth) ** 2), predictions.var(axis=0).mean()


# %% right: loops that follow the table
def bias_variance(predictions, truth):
    """Return (bias², variance), each a mean over the points."""
    models, points = predictions.shape
    biases = []
    variances = []
    for j in range(points):
        column = [predictions[i][j] for i in range(models)]
        avg = sum(column) / models
        biases.append((avg - truth[j]) ** 2)
        variances.append(sum((p - avg) ** 2 for p in column) / models)
    return sum(biases) / points, sum(variances) / points


# %% right: variance as the total error minus bias squared
def bias_variance(predictions, truth):
    """Return (bias², variance), each a mean over the points."""
    errors = predictions - truth
    bias2 = np.square(np.average(errors, axis=0)).mean()
    total = np.square(errors).mean()
    return bias2, total - bias2


# %% wrong: the variance of all entries together
def bias_variance(predictions, truth):
    """Return (bias², variance), each a mean over the points."""
    avg = np.mean(predictions, axis=0)
    bias2 = np.mean((avg - truth) ** 2)
    variance = np.var(predictions)
    return bias2, variance


# %% wrong: averages along the rows
def bias_variance(predictions, truth):
    """Return (bias², variance), each a mean over the points."""
    avg = predictions.mean(axis=1)
    bias_sq = ((avg - truth) ** 2).mean()
    var = ((predictions - avg) ** 2).mean()
    return bias_sq, var


# %% wrong: averages the gaps before squaring
def bias_variance(predictions, truth):
    """Return (bias², variance), each a mean over the points."""
    bias = np.mean(predictions.mean(axis=0) - truth)
    variance = np.mean(np.var(predictions, axis=0))
    return bias**2, variance


# %% wrong: measures the spread around the truth
def bias_variance(predictions, truth):
    """Return (bias², variance), each a mean over the points."""
    average = np.mean(predictions, axis=0)
    bias2 = np.mean((average - truth) ** 2)
    variance = np.mean((predictions - truth) ** 2)
    return (bias2, variance)


# %% wrong: returns arrays, without the mean over the points
def bias_variance(predictions, truth):
    """Return (bias², variance), each a mean over the points."""
    average = predictions.mean(axis=0)
    bias2 = (average - truth) ** 2
    variance = ((predictions - average) ** 2).mean(axis=0)
    return bias2, variance


# %% wrong: divides the variance by one less than the number of models
def bias_variance(predictions, truth):
    """Return (bias², variance), each a mean over the points."""
    m = len(predictions)
    mean_pred = predictions.sum(axis=0) / m
    spread = ((predictions - mean_pred) ** 2).sum(axis=0) / (m - 1)
    return ((mean_pred - truth) ** 2).mean(), spread.mean()
