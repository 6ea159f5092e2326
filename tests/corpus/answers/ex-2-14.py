# %% right: where
def hidden_layer(X, X_train, V):
    Z = X - X_train.mean(axis=0)
    return np.where(Z @ V > 0, Z @ V, 0) * len(V[0]) ** -0.5

# %% right: clip
def hidden_layer(X, X_train, V):
    Z = X - np.mean(X_train, 0, keepdims=True)
    return Z.dot(V).clip(min=0) / np.sqrt(V.shape[1])

# %% right: centres the sums
def hidden_layer(X, X_train, V):
    S = X @ V - (X_train @ V).mean(axis=0)
    S[S < 0] = 0
    return S / np.sqrt(S.shape[1])

# %% right: scales first
def hidden_layer(X, X_train, V):
    S = (X - X_train.sum(axis=0) / len(X_train)) @ (V / V.shape[1] ** 0.5)
    return (S + abs(S)) / 2

# %% right: loops
def hidden_layer(X, X_train, V):
    mean = X_train.mean(axis=0)
    return [[max(0, sum((x - mean) * v)) / len(V.T) ** 0.5 for v in V.T] for x in X]

# %% mistake: Not attempted
def hidden_layer(X, X_train, V):
    # YOUR CODE HERE
    raise NotImplementedError()

# %% mistake: Changes its inputs
def hidden_layer(X, X_train, V):
    X -= X_train.mean(axis=0)
    return np.maximum(0, X @ V) / np.sqrt(V.shape[1])

# %% mistake: Not centred
def hidden_layer(X, X_train, V):
    Z = X
    return np.maximum(0, Z @ V) / np.sqrt(V.shape[1])

# %% mistake: Not centred
def hidden_layer(X, X_train, V):
    Z = X - X_train.mean(axis=0)
    return np.maximum(0, X @ V) / np.sqrt(V.shape[1])

# %% mistake: Centred on the wrong images
def hidden_layer(X, X_train, V):
    Z = X - X.mean(axis=0)
    return np.maximum(0, Z @ V) / np.sqrt(V.shape[1])

# %% mistake: One mean for all pixels
def hidden_layer(X, X_train, V):
    Z = X - np.mean(X_train)
    return np.maximum(0, Z @ V) / np.sqrt(V.shape[1])

# %% mistake: One mean for all pixels
def hidden_layer(X, X_train, V):
    Z = X - X.mean()
    return np.maximum(0, Z @ V) / np.sqrt(V.shape[1])

# %% mistake: Mean along the wrong axis
def hidden_layer(X, X_train, V):
    Z = X - X_train.mean(axis=1)
    return np.maximum(0, Z @ V) / np.sqrt(V.shape[1])

# %% mistake: The mean is not taken
def hidden_layer(X, X_train, V):
    Z = X - X_train
    return np.maximum(0, Z @ V) / np.sqrt(V.shape[1])

# %% mistake: The centring has the wrong sign
def hidden_layer(X, X_train, V):
    Z = X_train.mean(axis=0) - X
    return np.maximum(0, Z @ V) / np.sqrt(V.shape[1])

# %% mistake: The training images go through the layer
def hidden_layer(X, X_train, V):
    Z = X_train - X_train.mean(axis=0)
    return np.maximum(0, Z @ V) / np.sqrt(V.shape[1])

# %% mistake: Standardized, not only centred
def hidden_layer(X, X_train, V):
    Z = (X - X_train.mean(axis=0)) / X_train.std(axis=0)
    return np.maximum(0, Z @ V) / np.sqrt(V.shape[1])

# %% mistake: Standardized, not only centred
def hidden_layer(X, X_train, V):
    Z = (X - X_train.mean(axis=0)) / (X_train.std(axis=0) + 1e-8)
    return np.maximum(0, Z @ V) / np.sqrt(V.shape[1])

# %% mistake: No ReLU
def hidden_layer(X, X_train, V):
    Z = X - X_train.mean(axis=0)
    return Z @ V / np.sqrt(V.shape[1])

# %% mistake: The ReLU comes too soon
def hidden_layer(X, X_train, V):
    Z = X - X_train.mean(axis=0)
    return np.maximum(0, Z) @ V / np.sqrt(V.shape[1])

# %% mistake: Not the ReLU
def hidden_layer(X, X_train, V):
    Z = X - X_train.mean(axis=0)
    return np.abs(Z @ V) / np.sqrt(V.shape[1])

# %% mistake: Not the ReLU
def hidden_layer(X, X_train, V):
    Z = X - X_train.mean(axis=0)
    return (Z @ V > 0) / np.sqrt(V.shape[1])

# %% mistake: Not the ReLU
def hidden_layer(X, X_train, V):
    Z = X - X_train.mean(axis=0)
    return np.minimum(0, Z @ V) / np.sqrt(V.shape[1])

# %% mistake: The largest sum, not the ReLU
def hidden_layer(X, X_train, V):
    Z = X - X_train.mean(axis=0)
    return np.max(Z @ V, 0) / np.sqrt(V.shape[1])

# %% mistake: A whole array is compared at once
def hidden_layer(X, X_train, V):
    Z = X - X_train.mean(axis=0)
    return max(0, Z @ V) / np.sqrt(V.shape[1])

# %% mistake: Not divided by √width
def hidden_layer(X, X_train, V):
    Z = X - X_train.mean(axis=0)
    return np.maximum(0, Z @ V)

# %% mistake: The width is used in the wrong way
def hidden_layer(X, X_train, V):
    Z = X - X_train.mean(axis=0)
    return np.maximum(0, Z @ V) / V.shape[1]

# %% mistake: The width is used in the wrong way
def hidden_layer(X, X_train, V):
    Z = X - X_train.mean(axis=0)
    return np.maximum(0, Z @ V) / V.shape[1] ** 1 / 2

# %% mistake: That is not the width
def hidden_layer(X, X_train, V):
    Z = X - X_train.mean(axis=0)
    return np.maximum(0, Z @ V) / np.sqrt(len(V))

# %% mistake: That is not the width
def hidden_layer(X, X_train, V):
    Z = X - X_train.mean(axis=0)
    return np.maximum(0, Z @ V) / np.sqrt(X.shape[1])

# %% mistake: `*` in place of `@`
def hidden_layer(X, X_train, V):
    Z = X - X_train.mean(axis=0)
    return np.maximum(0, Z * V) / np.sqrt(V.shape[1])

# %% mistake: V is the wrong way round
def hidden_layer(X, X_train, V):
    Z = X - X_train.mean(axis=0)
    return np.maximum(0, Z @ V.T) / np.sqrt(V.shape[1])

# %% mistake: V is the wrong way round
def hidden_layer(X, X_train, V):
    Z = X - X_train.mean(axis=0)
    return np.maximum(0, V @ Z) / np.sqrt(V.shape[1])

# %% mistake: Centred on the wrong images; Not divided by √width
def hidden_layer(X, X_train, V):
    Z = X - X.mean(axis=0)
    return np.maximum(0, Z @ V)

# %% mistake: Undefined name
def hidden_layer(X, X_train, V):
    Z = X - X_train.mean(axis=0)
    return np.maximum(0, Z @ V) / np.sqrt(width)

# %% mistake: That is the stand-in
def hidden_layer(X, X_train, V):
    return wave_layer(X, X_train, V)

# %% mistake: Not the ReLU
def hidden_layer(X, X_train, V):
    return np.clip((X - X_train.mean(axis=0)) @ V, 0, 1) / np.sqrt(V.shape[1])
