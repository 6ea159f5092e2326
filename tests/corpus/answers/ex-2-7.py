# %% right: by the definition
def bias_variance(predictions, truth):
    average = np.mean(predictions, axis=0)
    return np.mean((truth - average) ** 2), np.mean((predictions - average) ** 2)


# %% right: a loop over the points, returning a list
def bias_variance(predictions, truth):
    models, points = predictions.shape
    bias2 = variance = 0
    for j in range(points):
        average = sum(predictions[:, j]) / models
        bias2 += (average - truth[j]) ** 2 / points
        variance += sum((predictions[:, j] - average) ** 2) / models / points
    return [bias2, variance]


# %% right: variance as what is left of the MSE
def bias_variance(predictions, truth):
    bias2 = np.mean((predictions.mean(axis=0) - truth) ** 2)
    return bias2, np.mean((predictions - truth) ** 2) - bias2


# %% right: an array of two
def bias_variance(predictions, truth):
    return np.array([np.mean((predictions.mean(axis=0) - truth) ** 2), np.mean(predictions.std(0) ** 2)])


# %% mistake: Wrong axis
def bias_variance(predictions, truth):
    return np.mean((predictions.mean(axis=1) - truth) ** 2), predictions.var(axis=1).mean()


# %% mistake: Wrong axis
def bias_variance(predictions, truth):
    return np.mean((predictions.mean(axis=0) - truth) ** 2), predictions.var(axis=1).mean()


# %% mistake: Wrong axis
def bias_variance(predictions, truth):
    return np.mean((predictions.mean(axis=0) - truth) ** 2), np.var(predictions)


# %% mistake: Averaged before squaring
def bias_variance(predictions, truth):
    return np.mean(predictions.mean(axis=0) - truth) ** 2, predictions.var(axis=0).mean()


# %% mistake: Variance always zero
def bias_variance(predictions, truth):
    return np.mean((predictions.mean(axis=0) - truth) ** 2), np.mean(predictions - predictions.mean(axis=0)) ** 2


# %% mistake: Bias not squared
def bias_variance(predictions, truth):
    return np.mean(predictions.mean(axis=0) - truth), predictions.var(axis=0).mean()


# %% mistake: Bias not squared; Standard deviation for variance
def bias_variance(predictions, truth):
    return np.mean(abs(predictions.mean(axis=0) - truth)), predictions.std(axis=0).mean()


# %% mistake: Standard deviation for variance
def bias_variance(predictions, truth):
    return np.mean((predictions.mean(axis=0) - truth) ** 2), predictions.std(axis=0).mean()


# %% mistake: MSE as bias²
def bias_variance(predictions, truth):
    return np.mean((predictions - truth) ** 2), predictions.var(axis=0).mean()


# %% mistake: Variance measured around the truth
def bias_variance(predictions, truth):
    return np.mean((predictions.mean(axis=0) - truth) ** 2), np.mean((predictions - truth) ** 2)


# %% mistake: Variance of the average curve
def bias_variance(predictions, truth):
    return np.mean((predictions.mean(axis=0) - truth) ** 2), np.var(predictions.mean(axis=0))


# %% mistake: Divides by one model too few
def bias_variance(predictions, truth):
    return np.mean((predictions.mean(axis=0) - truth) ** 2), predictions.var(axis=0, ddof=1).mean()


# %% mistake: Sum for mean
def bias_variance(predictions, truth):
    return np.sum((predictions.mean(axis=0) - truth) ** 2), predictions.var(axis=0).sum()


# %% mistake: Bias² and variance swapped
def bias_variance(predictions, truth):
    return predictions.var(axis=0).mean(), np.mean((predictions.mean(axis=0) - truth) ** 2)


# %% mistake: Mean over the points not taken
def bias_variance(predictions, truth):
    return (predictions.mean(axis=0) - truth) ** 2, predictions.var(axis=0)


# %% mistake: Changes its inputs
def bias_variance(predictions, truth):
    predictions -= truth
    return np.mean(predictions.mean(axis=0) ** 2), predictions.var(axis=0).mean()


# %% mistake: Uses a notebook variable
def bias_variance(predictions, truth):
    return np.mean((predictions.mean(axis=0) - sine_truth) ** 2), predictions.var(axis=0).mean()


# %% mistake: Fixed size
def bias_variance(predictions, truth):
    average = predictions.mean(axis=0)
    return np.sum((average - truth) ** 2) / 2, predictions.var(axis=0).mean()


# %% mistake: Nothing worked out yet
def bias_variance(predictions, truth):
    return 5, 4


# %% mistake: Not attempted
def bias_variance(predictions, truth):
    # YOUR CODE HERE
    raise NotImplementedError()


# %% mistake: Mean over the points not taken
# It returns an array with a value for each point instead of taking the mean over the points.
def bias_variance(predictions, truth):
    """Return (bias², variance), each a mean over the points."""
    average = np.mean(predictions, axis=0)
    bias_squared = (average - truth) ** 2
    variance = np.mean((predictions - average) ** 2, axis=0)
    return bias_squared, variance


# %% right: transposes, and uses mean of squares minus squared mean
def bias_variance(predictions, truth):
    """Return (bias², variance), each a mean over the points."""
    P = predictions.T
    avg = P.mean(1)
    print(avg.shape)
    return np.linalg.norm(avg - truth) ** 2 / len(P), np.mean((P**2).mean(1) - avg**2)


# %% mistake: Averaged before squaring
# Squares after averaging the gaps, so they cancel in the bias.
def bias_variance(predictions, truth):
    """Return (bias², variance), each a mean over the points."""
    avg = predictions.mean(axis=0)
    return np.mean(avg - truth) ** 2, np.mean((predictions - avg) ** 2)


# %% mistake: Divides by one model too few
# Divides the variance by the number of models minus one.
def bias_variance(predictions, truth):
    """Return (bias², variance), each a mean over the points."""
    m = len(predictions)
    avg = predictions.sum(0) / m
    var = ((predictions - avg) ** 2).sum(0) / (m - 1)
    return ((avg - truth) ** 2).mean(), var.mean()


# %% mistake: Wrong axis
# Averages along the wrong axis, over points rather than models.
def bias_variance(predictions, truth):
    """Return (bias², variance), each a mean over the points."""
    avg = predictions.mean(axis=1)
    return np.mean((avg - truth) ** 2), np.mean((predictions - avg) ** 2)


# %% mistake: Squared once too often
# Squares the bias a second time on returning it.
def bias_variance(predictions, truth):
    """Return (bias², variance), each a mean over the points."""
    avg = predictions.mean(0)
    bias = np.mean((avg - truth) ** 2)
    return bias**2, predictions.var(0).mean()


# %% mistake: Bias not squared; Standard deviation for variance
# Leaves the bias unsquared and uses the standard deviation for the variance.
def bias_variance(predictions, truth):
    """Return (bias², variance), each a mean over the points."""
    avg = predictions.mean(axis=0)
    return np.abs(avg - truth).mean(), predictions.std(axis=0).mean()


# %% right: variance as total error minus squared bias
def bias_variance(predictions, truth):
    """Return (bias², variance), each a mean over the points."""
    E = predictions - truth;
    b2 = np.mean(np.mean(E, 0)**2);
    return b2, np.mean(E**2) - b2


# %% mistake: Mean size squared
def bias_variance(predictions, truth):
    """Return (bias², variance), each a mean over the points."""
    gap = predictions.mean(0) - truth
    spread = predictions.std(0).mean()
    return (gap ** 2).mean(), spread ** 2

# %% mistake: Fixed size
# It assumes three models.
def bias_variance(predictions, truth):
    average = (predictions[0] + predictions[1] + predictions[2]) / 3
    return np.mean((average - truth) ** 2), np.mean((predictions - average) ** 2)

# %% mistake: Returns inside the loop
# the return is inside the loop, so only the first point counts
def bias_variance(predictions, truth):
    """Return (bias², variance), each a mean over the points."""
    biases, variances = [], []
    for col, t in zip(predictions.T, truth):
        biases.append((col.mean() - t)**2)
        variances.append(col.var())
        return np.mean(biases), np.mean(variances)


# %% mistake: Fractions lost in an integer array
# stores the averages in an array like truth, which truncates for integer inputs
def bias_variance(predictions, truth):
    """Return (bias², variance), each a mean over the points."""
    average = np.zeros_like(truth)
    for j in range(len(truth)):
        average[j] = predictions[:, j].mean()
    bias = np.mean((average - truth) ** 2)
    variance = np.mean((predictions - average) ** 2)
    return bias, variance


# %% mistake: Wrong number of values
def bias_variance(predictions, truth):
    return (predictions.mean(0) - truth) ** 2


# %% mistake: Variance of the truth
def bias_variance(predictions, truth):
    return np.mean((predictions.mean(0) - truth) ** 2), truth.var()
