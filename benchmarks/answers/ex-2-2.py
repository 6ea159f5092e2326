# %% wrong: writes 1e3 for 0.001, so the penalty is too weak
def regularized_model():
    """Return an untrained LogisticRegression with an L2 penalty."""
    # tried 1, 0.1, 0.01
    return LogisticRegression(C=1e3, max_iter=5000)

# %% wrong: makes a variable C but never hands it to the model
def regularized_model():
    """Return an untrained LogisticRegression with an L2 penalty."""
    C = 0.01
    model = LogisticRegression(C=1e10, max_iter=5000)
    return model

# %% wrong: returns the model already trained
def regularized_model():
    """Return an untrained LogisticRegression with an L2 penalty."""
    for c in [1, 0.1, 0.01]:
        m = LogisticRegression(C=c, max_iter=5000).fit(X_train, y_train)
        print(c, m.score(X_test, y_test))
    return m

# %% wrong: uses the L1 penalty AND a C below the allowed range
def regularized_model():
    """Return an untrained LogisticRegression with an L2 penalty."""
    return LogisticRegression(penalty='l1', solver='liblinear', C=0.0001, max_iter=5000)

# %% wrong: takes C for the strength and sets it to 100 AND fits the model before returning it
def regularized_model():
    """Return an untrained LogisticRegression with an L2 penalty."""
    strength = 100
    lr = LogisticRegression(C = strength, max_iter = 5000)
    lr.fit(X_train, y_train)
    return lr

# %% right: C as one over a strength
def regularized_model():
    """Return an untrained LogisticRegression with an L2 penalty."""
    strength = 20
    return LogisticRegression(C=1/strength, max_iter=5000)

# %% right: sets the attribute afterwards
def regularized_model():
    """Return an untrained LogisticRegression with an L2 penalty."""
    m = LogisticRegression(C=1e10, max_iter=5000)
    #m.C = 1
    #m.C = 0.1
    m.C = 0.01  # best
    return m

# %% right: 10e-3 with more iterations
def regularized_model():
    """Return an untrained LogisticRegression with an L2 penalty."""
    return LogisticRegression(max_iter=10000, C=10e-3, random_state=42)
