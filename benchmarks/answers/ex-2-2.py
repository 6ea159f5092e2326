# %% wrong: C was raised even further, in the belief that a larger C is a stronger penalty.
def regularized_model():
    """Return an untrained LogisticRegression with an L2 penalty."""
    return LogisticRegression(C=1e15, max_iter=5000)  # much more penalty
# %% wrong: Only the exponent was changed, and 1e1 is 10, which is above the allowed range.
def regularized_model():
    """Return an untrained LogisticRegression with an L2 penalty."""
    # C = 1
    return LogisticRegression(C=1e1, max_iter=5000)
# %% right: C as one over a strength
def regularized_model():
    """Return an untrained LogisticRegression with an L2 penalty."""
    strength = 40
    return LogisticRegression(C=1/strength, max_iter=5000)
# %% wrong: It names the L2 penalty but leaves C at 1e10, so the penalty has no effect.
def regularized_model():
    """Return an untrained LogisticRegression with an L2 penalty."""
    m = LogisticRegression(C=1e10, penalty='l2', max_iter=5000)
    return m
# %% wrong: 10^-2 is a bitwise XOR in Python and gives the negative C of -12.
def regularized_model():
    """Return an untrained LogisticRegression with an L2 penalty."""
    return LogisticRegression(C=10^-2, max_iter=5000)
# %% wrong: The model is returned already trained.
def regularized_model():
    """Return an untrained LogisticRegression with an L2 penalty."""
    model = LogisticRegression(C=0.05, max_iter=5000)
    model.fit(X_train, y_train)
    print(model.score(X_test, y_test))
    return model
# %% wrong: C is a list of all the values to try, so the model cannot be fitted.
def regularized_model():
    """Return an untrained LogisticRegression with an L2 penalty."""
    return LogisticRegression(C=[1, 0.1, 0.01, 0.001], max_iter=5000)
# %% right: the smallest allowed C, after trying several
def regularized_model():
    """Return an untrained LogisticRegression with an L2 penalty."""
    # return LogisticRegression(C=1, max_iter=5000)
    # return LogisticRegression(C=0.1, max_iter=5000)
    return LogisticRegression(C=1e-3, max_iter=5000)
# %% wrong: The new value goes to a lower-case attribute c, so C stays at 1e10.
def regularized_model():
    """Return an untrained LogisticRegression with an L2 penalty."""
    mdl = LogisticRegression(C=1e10, max_iter=5000)
    mdl.c = 0.01
    return mdl
# %% wrong: C is the crushing 1e-6 from the table, far below the allowed range.
def regularized_model():
    return LogisticRegression(C=1e-6, max_iter=5000) # keeps the weights near zero
# %% wrong: A decimal comma splits 0,01 into two arguments, which is a syntax error.
def regularized_model():
    """Return an untrained LogisticRegression with an L2 penalty."""
    return LogisticRegression(C=0,01, max_iter=5000)
# %% wrong: The function was given a required parameter C, so it cannot be called without arguments.
def regularized_model(C):
    """Return an untrained LogisticRegression with an L2 penalty."""
    return LogisticRegression(C=C, max_iter=5000)

for C in [1, 0.1, 0.01, 0.001]:
    print(regularized_model(C))
# %% right: drop C and use the default of 1
def regularized_model():
    """Return an untrained LogisticRegression with an L2 penalty."""
    return LogisticRegression(max_iter=5000)
