# %% right: follows the four steps, with a boolean assignment for the ReLU
def hidden_layer(X, X_train, V):
    """Return the units' outputs: a row for each image in X, and a column for each unit."""
    centred = X - np.mean(X_train, axis=0)
    sums = np.dot(centred, V)
    sums[sums < 0] = 0
    return sums / len(V[0]) ** 0.5


# %% right: multiplies first and subtracts the units' training means as a bias, then clips
def hidden_layer(X, X_train, V):
    """Return the units' outputs: a row for each image in X, and a column for each unit."""
    bias = (X_train @ V).mean(axis=0)
    return np.clip(X @ V - bias, 0, None) / np.sqrt(V.shape[1])


# %% right: centres with StandardScaler, scales V beforehand, and writes the ReLU as (z + |z|) / 2
def hidden_layer(X, X_train, V):
    """Return the units' outputs: a row for each image in X, and a column for each unit."""
    from sklearn.preprocessing import StandardScaler

    scaler = StandardScaler(with_std=False).fit(X_train)
    pixels, width = V.shape
    Z = scaler.transform(X) @ (V / np.sqrt(width))
    return (Z + np.abs(Z)) / 2


# %% wrong: centres with the means of X instead of those of X_train
def hidden_layer(X, X_train, V):
    """Return the units' outputs: a row for each image in X, and a column for each unit."""
    Xc = X - X.mean(axis=0)
    return np.maximum(Xc @ V, 0) / np.sqrt(V.shape[1])


# %% wrong: subtracts one overall mean, not each pixel's mean (no axis)
def hidden_layer(X, X_train, V):
    """Return the units' outputs: a row for each image in X, and a column for each unit."""
    mean = X_train.mean()
    H = (X - mean) @ V
    H = np.where(H > 0, H, 0)
    return H / np.sqrt(H.shape[1])


# %% wrong: takes len(V), the number of pixels, as the width
def hidden_layer(X, X_train, V):
    """Return the units' outputs: a row for each image in X, and a column for each unit."""
    width = len(V)
    Z = (X - X_train.mean(axis=0)) @ V
    return np.maximum(0, Z) / np.sqrt(width)


# %% wrong: centres X in place with -=, which changes the argument
def hidden_layer(X, X_train, V):
    """Return the units' outputs: a row for each image in X, and a column for each unit."""
    X -= X_train.mean(axis=0)
    H = np.maximum(X @ V, 0)
    return H / np.sqrt(V.shape[1])


# %% wrong: applies the ReLU to the centred pixels, before multiplying by V
def hidden_layer(X, X_train, V):
    """Return the units' outputs: a row for each image in X, and a column for each unit."""
    centred = X - X_train.mean(axis=0)
    centred[centred < 0] = 0
    return centred @ V / np.sqrt(V.shape[1])


# %% wrong: the ReLU returns the 0/1 mask instead of the positive sums
def hidden_layer(X, X_train, V):
    """Return the units' outputs: a row for each image in X, and a column for each unit."""
    Z = (X - X_train.mean(0)) @ V
    relu = (Z > 0).astype(float)
    return relu / np.sqrt(Z.shape[1])


# %% wrong: standardizes the pixels (also divides by their standard deviation) instead of only centring
def hidden_layer(X, X_train, V):
    """Return the units' outputs: a row for each image in X, and a column for each unit."""
    from sklearn.preprocessing import StandardScaler

    X_centred = StandardScaler().fit(X_train).transform(X)
    H = np.maximum(X_centred @ V, 0)
    return H / np.sqrt(V.shape[1])
