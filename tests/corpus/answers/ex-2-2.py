# %% right: C=0.01
def regularized_model():
    return LogisticRegression(C=0.01, max_iter=5000)


# %% right: the strongest allowed
def regularized_model():
    return LogisticRegression(C=1e-3)


# %% right: the default
def regularized_model():
    return LogisticRegression()


# %% right: the old spelling
def regularized_model():
    return LogisticRegression(penalty="l2", max_iter=5000)


# %% right: l1_ratio=0
def regularized_model():
    return LogisticRegression(C=0.1, l1_ratio=0)


# %% mistake: Not attempted
def regularized_model():
    return LogisticRegression(C=1e10, max_iter=5000)


# %% mistake: No return
def regularized_model():
    model = LogisticRegression(C=0.01)


# %% mistake: Prints instead of returning
def regularized_model():
    print(LogisticRegression(C=0.01))


# %% mistake: Returns more than was asked
def regularized_model():
    return LogisticRegression(C=0.01), 0.01


# %% mistake: Nothing worked out yet
def regularized_model():
    return 0.01


# %% mistake: Nothing worked out yet
def regularized_model():
    return LogisticRegression


# %% mistake: Penalty switched off
def regularized_model():
    return LogisticRegression(penalty=None, C=0.01)


# %% mistake: Not an L2 penalty
def regularized_model():
    return LogisticRegression(penalty="l1", C=0.1, solver="liblinear")


# %% mistake: Not an L2 penalty
def regularized_model():
    return LogisticRegression(penalty="elasticnet", l1_ratio=0.5, C=0.1, solver="saga")


# %% right: the spelling of scikit-learn 1.10
def regularized_model():
    return LogisticRegression(alpha=100)


# %% mistake: Penalty too weak
def regularized_model():
    return LogisticRegression(C=100)


# %% mistake: C made larger
def regularized_model():
    return LogisticRegression(C=1e20)


# %% mistake: C too small
def regularized_model():
    return LogisticRegression(C=1e-10)


# %% mistake: Model cannot be fitted
def regularized_model():
    return LogisticRegression(C=0)


# %% mistake: Wrong keyword
def regularized_model():
    return LogisticRegression(c=0.01)


# %% mistake: C unchanged
# L2 was already on; C is unchanged.
def regularized_model():
    return LogisticRegression(penalty="l2", C=1e10, max_iter=5000)


# %% mistake: Model cannot be fitted
# The model cannot be fitted.
def regularized_model():
    return LogisticRegression(penalty="L2", C=0.01, max_iter=5000)


# %% mistake: Model cannot be fitted
# C is text, so the model cannot be fitted.
def regularized_model():
    return LogisticRegression(C="0.1", max_iter=5000)


# %% mistake: Wrong keyword
# It spells the argument with a lowercase c.
def regularized_model():
    """Return an untrained LogisticRegression with an L2 penalty."""
    return LogisticRegression(c=0.01, max_iter=5000)


# %% right: picks from a list of tried values
def regularized_model():
    """Return an untrained LogisticRegression with an L2 penalty."""
    tries = [1, 0.1, 0.01, 0.001]
    print("trying", tries[2])
    return LogisticRegression(C=tries[2], max_iter=10000)


# %% mistake: C too small
# Flips the exponent to 1e-10, so the penalty crushes all the weights.
def regularized_model():
    """Return an untrained LogisticRegression with an L2 penalty."""
    return LogisticRegression(C=1e-10, max_iter=5000)


# %% mistake: Model already trained
# Returns a model that is already trained.
def regularized_model():
    """Return an untrained LogisticRegression with an L2 penalty."""
    model = LogisticRegression(C=0.01, max_iter=5000)
    model.fit(X_train, y_train)
    return model


# %% mistake: C unchanged
# Sets a small C in a variable but never passes it to the model.
def regularized_model():
    """Return an untrained LogisticRegression with an L2 penalty."""
    C = 0.01
    return LogisticRegression(C=1e10, max_iter=5000)


# %% mistake: Model cannot be fitted; ^ is not a power
# Uses ^ as a power, so C is the negative integer -12.
def regularized_model():
    """Return an untrained LogisticRegression with an L2 penalty."""
    return LogisticRegression(C=10^-2, max_iter=5000)


# %% mistake: Not an L2 penalty
# Uses an L1 penalty instead of L2.
def regularized_model():
    """Return an untrained LogisticRegression with an L2 penalty."""
    return LogisticRegression(C=0.1, penalty="l1", solver="liblinear", max_iter=5000)


# %% right: sets C afterwards with set_params
def regularized_model():
    """Return an untrained LogisticRegression with an L2 penalty."""
    model = LogisticRegression(max_iter=5000)
    model.set_params(C=0.1)
    return model


# %% mistake: Model already trained
# Returns a model that is already trained.
def regularized_model():
    """Return an untrained LogisticRegression with an L2 penalty."""
    fit = LogisticRegression(C=0.01, max_iter=5000).fit(X_train, y_train)
    return fit


# %% mistake: Penalty switched off
# Sets a small C but switches the penalty off with penalty=None.
def regularized_model():
    """Return an untrained LogisticRegression with an L2 penalty."""
    return LogisticRegression(penalty=None, C=0.01, max_iter=5000)


# %% mistake: C above 1
def regularized_model():
    return LogisticRegression(alpha=0.01)

# %% mistake: Wrong kind of result
# returns a list of models instead of one AND writes 1e1, 1e2, 1e3 for 0.1, 0.01, 0.001
def regularized_model():
    """Return an untrained LogisticRegression with an L2 penalty."""
    models = []
    for c in [1, 1e1, 1e2, 1e3]:
        models.append(LogisticRegression(C=c, max_iter=5000))
    return models


# %% mistake: Parameters changed
# The function was given a required parameter C, so it cannot be called without arguments.
def regularized_model(C):
    """Return an untrained LogisticRegression with an L2 penalty."""
    return LogisticRegression(C=C, max_iter=5000)

for C in [1, 0.1, 0.01, 0.001]:
    print(regularized_model(C))

# %% right: the newest scikit-learn's default solver
def regularized_model():
    return LogisticRegression(C=0.1, solver="auto")

# %% right: a setting that Colab's scikit-learn still has
def regularized_model():
    return LogisticRegression(C=0.1, multi_class="ovr")


# %% mistake: Code that never runs
def regularized_model():
    return LogisticRegression(C=1e10, max_iter=5000)
    return LogisticRegression(C=0.01, max_iter=5000)
