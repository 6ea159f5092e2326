# %% right: C=0.01
def regularized_model():
    """Return an untrained LogisticRegression with an L2 penalty."""
    return LogisticRegression(C=0.01, max_iter=5000)


# %% right: C as one over a strength, with the penalty named
def regularized_model():
    """Return an untrained LogisticRegression with an L2 penalty."""
    strength = 20
    model = LogisticRegression(penalty="l2", C=1 / strength, max_iter=5000)
    return model


# %% wrong: names the L2 penalty but keeps the huge C
def regularized_model():
    """Return an untrained LogisticRegression with an L2 penalty."""
    return LogisticRegression(penalty="l2", C=1e10, max_iter=5000)


# %% wrong: flips the exponent's sign, so C is far too small
def regularized_model():
    """Return an untrained LogisticRegression with an L2 penalty."""
    return LogisticRegression(C=1e-10, max_iter=5000)


# %% wrong: returns a trained model
def regularized_model():
    """Return an untrained LogisticRegression with an L2 penalty."""
    model = LogisticRegression(C=0.1, max_iter=5000)
    model.fit(X_train, y_train)
    return model
