# %% wrong: C is 1e3, too large, where 1e-3 was meant
def regularized_model():
    """Return an untrained LogisticRegression with an L2 penalty."""
    # tried 1e1, 1e2
    return LogisticRegression(C=1e3, max_iter=5000)
# %% wrong: returns the model already trained
def regularized_model():
    """Return an untrained LogisticRegression with an L2 penalty."""
    m = LogisticRegression(C=0.01, max_iter=5000)
    m.fit(X_train,y_train)
    print(m.score(X_train,y_train), m.score(X_test,y_test))
    return m
# %% wrong: sets a variable C but never hands it to the model, which keeps 1e10
def regularized_model():
    """Return an untrained LogisticRegression with an L2 penalty."""
    #C = 1
    #C = 0.1
    C = 0.05
    return LogisticRegression(C=1e10, max_iter=5000)
# %% wrong: the loop runs down to C=0.0001, below the range, and that last model is returned AND it is returned trained
def regularized_model():
    for c in [1, 0.1, 0.01, 0.001, 0.0001]:
        model = LogisticRegression(C=c, max_iter=5000).fit(X_train, y_train)
        print(c, "->", model.score(X_test, y_test))
    return model
# %% wrong: uses an L1 penalty AND C=10 is above the range
def regularized_model():
    """Return an untrained LogisticRegression with an L2 penalty."""
    strength = 0.1
    return LogisticRegression(C = 1/strength, l1_ratio = 1, solver = 'liblinear', max_iter = 5000)
# %% right: C=0.01, with notes of earlier tries
def regularized_model():
    """Return an untrained LogisticRegression with an L2 penalty."""
    #return LogisticRegression(C=1, max_iter=5000)    0.66
    #return LogisticRegression(C=.1, max_iter=5000)
    return LogisticRegression(C=10**-2, max_iter=5000)
# %% right: tries several values, then returns a fresh model with the best
def regularized_model():
    bestC = None; bestScore = -1
    for c in (1, .3, .1, .03, .01, .001):
        s = LogisticRegression(C=c, max_iter=5000).fit(X_train, y_train).score(X_test, y_test)
        if (s > bestScore):
            bestScore = s; bestC = c
    return LogisticRegression(C=bestC, max_iter=5000)
# %% right: changes the C attribute after building the model
def regularized_model():
    """Return an untrained LogisticRegression with an L2 penalty."""
    model = LogisticRegression(C=1e10, max_iter=5000)
    model.C = 1/20
    return(model)
