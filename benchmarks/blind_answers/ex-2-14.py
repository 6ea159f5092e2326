# %% right: ReLU by assigning through a boolean mask
def hidden_layer(X, X_train, V):
    """Return the units' outputs: a row for each image in X, and a column for each unit."""
    means = np.mean(X_train, axis=0)
    Z = np.dot(X - means, V)
    Z[Z < 0] = 0
    return Z / len(V[0]) ** 0.5


# %% right: multiplies first and subtracts the projected mean, with np.where
def hidden_layer(X, X_train, V):
    """Return the units' outputs: a row for each image in X, and a column for each unit."""
    pixels, width = V.shape
    sums = X @ V - X_train.mean(axis=0) @ V
    return np.where(sums > 0, sums, 0) / np.sqrt(width)


# %% right: mean as sum over count, scales before the ReLU, with clip
def hidden_layer(X, X_train, V):
    """Return the units' outputs: a row for each image in X, and a column for each unit."""
    import math
    mean = X_train.sum(axis=0, keepdims=True) / X_train.shape[0]
    centred = X - mean
    out = np.matmul(centred, V) / math.sqrt(V.shape[1])
    return out.clip(min=0)


# %% wrong: centres with the mean of X, not of X_train
def hidden_layer(X, X_train, V):
    """Return the units' outputs: a row for each image in X, and a column for each unit."""
    X_centred = X - X.mean(axis=0)
    H = np.maximum(0, X_centred @ V)
    return H / np.sqrt(V.shape[1])


# %% wrong: subtracts one overall mean, with no axis
def hidden_layer(X, X_train, V):
    """Return the units' outputs: a row for each image in X, and a column for each unit."""
    centered = X - np.mean(X_train)
    z = centered @ V
    relu = np.maximum(z, 0)
    width = V.shape[1]
    return relu / np.sqrt(width)


# %% wrong: takes len(V), the number of pixels, as the width
def hidden_layer(X, X_train, V):
    """Return the units' outputs: a row for each image in X, and a column for each unit."""
    width = len(V)
    Xc = X - X_train.mean(axis=0)
    return np.maximum(Xc @ V, 0) / np.sqrt(width)


# %% wrong: np.max in place of np.maximum
def hidden_layer(X, X_train, V):
    """Return the units' outputs: a row for each image in X, and a column for each unit."""
    Xc = X - X_train.mean(axis=0)
    H = np.max(Xc @ V, 0)
    return H / np.sqrt(V.shape[1])


# %% wrong: centres X in place
def hidden_layer(X, X_train, V):
    """Return the units' outputs: a row for each image in X, and a column for each unit."""
    X -= X_train.mean(axis=0)
    H = X @ V
    H[H < 0] = 0
    H /= np.sqrt(H.shape[1])
    return H


# %% wrong: Python's max on an array
def hidden_layer(X, X_train, V):
    """Return the units' outputs: a row for each image in X, and a column for each unit."""
    mu = X_train.mean(axis=0)
    sums = (X - mu) @ V
    outputs = max(0, sums)
    return outputs / np.sqrt(V.shape[1])


# %% wrong: ** 1/2 without brackets divides by the width and by 2
def hidden_layer(X, X_train, V):
    """Return the units' outputs: a row for each image in X, and a column for each unit."""
    width = V.shape[1]
    H = (X - X_train.mean(axis=0)) @ V
    H = np.maximum(H, 0)
    return H / width ** 1/2
