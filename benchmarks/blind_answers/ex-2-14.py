# %% right: multiplies first, then subtracts the projected mean; np.where
def hidden_layer(X, X_train, V):
    """Return the units' outputs: a row for each image in X, and a column for each unit."""
    Z = X @ V - np.mean(X_train, axis=0) @ V
    return np.where(Z > 0, Z, 0) / V.shape[1] ** 0.5


# %% right: StandardScaler without scaling, and a boolean mask
def hidden_layer(X, X_train, V):
    """Return the units' outputs: a row for each image in X, and a column for each unit."""
    from sklearn.preprocessing import StandardScaler
    scaler = StandardScaler(with_std=False).fit(X_train)
    H = scaler.transform(X).dot(V)
    H[H < 0] = 0
    return H / np.sqrt(len(V[0]))


# %% right: mean as sum over count, scales before clipping
def hidden_layer(X, X_train, V):
    """Return the units' outputs: a row for each image in X, and a column for each unit."""
    pixels, width = V.shape
    means = X_train.sum(axis=0) / len(X_train)
    return np.clip((X - means) @ (V / np.sqrt(width)), 0, None)


# %% wrong: centres with the mean of X
def hidden_layer(X, X_train, V):
    """Return the units' outputs: a row for each image in X, and a column for each unit."""
    centred = X - X.mean(axis=0)
    H = np.maximum(centred @ V, 0)
    return H / np.sqrt(V.shape[1])


# %% wrong: one mean for all pixels
def hidden_layer(X, X_train, V):
    """Return the units' outputs: a row for each image in X, and a column for each unit."""
    Xc = X - np.mean(X_train)
    Z = Xc @ V
    return np.maximum(0, Z) / np.sqrt(V.shape[1])


# %% wrong: takes the number of pixels as the width
def hidden_layer(X, X_train, V):
    """Return the units' outputs: a row for each image in X, and a column for each unit."""
    width = len(V)
    Z = (X - X_train.mean(axis=0)) @ V
    return np.maximum(Z, 0) / np.sqrt(width)


# %% wrong: np.max in place of np.maximum
def hidden_layer(X, X_train, V):
    """Return the units' outputs: a row for each image in X, and a column for each unit."""
    Z = (X - X_train.mean(axis=0)) @ V
    relu = np.max(Z, 0)
    return relu / np.sqrt(V.shape[1])


# %% wrong: centres X in place
def hidden_layer(X, X_train, V):
    """Return the units' outputs: a row for each image in X, and a column for each unit."""
    X -= X_train.mean(axis=0)
    out = X @ V
    out[out < 0] = 0
    return out / np.sqrt(out.shape[1])


# %% wrong: built-in max on an array
def hidden_layer(X, X_train, V):
    """Return the units' outputs: a row for each image in X, and a column for each unit."""
    mu = X_train.mean(axis=0)
    z = np.dot(X - mu, V)
    return max(0, z) / np.sqrt(V.shape[1])


# %% wrong: ** 1/2 without brackets divides by twice the width
def hidden_layer(X, X_train, V):
    """Return the units' outputs: a row for each image in X, and a column for each unit."""
    width = V.shape[1]
    H = np.maximum((X - X_train.mean(axis=0)) @ V, 0)
    return H / width ** 1/2
