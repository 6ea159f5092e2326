# %% wrong: writes 10e-5 for C, which is below the allowed range
def regularized_model():
    """Return an untrained LogisticRegression with an L2 penalty."""
    # 1 -> ok, 0.1 -> better
    return LogisticRegression(C=10e-5, max_iter=5000)
# %% right: C of 0.01 after some tries
def regularized_model():
    """Return an untrained LogisticRegression with an L2 penalty."""
    #return LogisticRegression(C=1, max_iter=5000)
    #return LogisticRegression(C=0.1, max_iter=5000)
    return LogisticRegression(C=.01, max_iter=5000)
    #return LogisticRegression(C=0.001, max_iter=5000)
# %% wrong: sets a new C in a variable but never passes it to the model
def regularized_model():
    """Return an untrained LogisticRegression with an L2 penalty."""
    C = 0.05
    model = LogisticRegression(C=1e10, max_iter=5000)
    return model
# %% wrong: returns the model already trained AND inverts C so that it is 100
def regularized_model():
    strength = 0.01
    m = LogisticRegression(C=1/strength, max_iter=5000)
    m.fit(X_train, y_train)
    print(m.score(X_train, y_train), m.score(X_test, y_test))
    return m
# %% right: sets C afterwards with set_params
def regularized_model():
    lr = LogisticRegression(C=1e10, max_iter=5000)
    lr.set_params(C=1/200)
    return(lr)
# %% wrong: returns a list of models, one for each C
def regularized_model():
    """Return an untrained LogisticRegression with an L2 penalty."""
    models=[]
    for c in [1,0.1,0.01,0.001]:
        models.append(LogisticRegression(C=c, max_iter=5000))
    return models
# %% wrong: types the penalty as "12" (twelve) AND uses C=10, which is too weak
def regularized_model():
    """Return an untrained LogisticRegression with an L2 penalty."""
    return LogisticRegression(penalty = "12", C = 1e1, max_iter = 5000)
# %% right: tries values in a loop, then returns a fresh model
def regularized_model():
    """Return an untrained LogisticRegression with an L2 penalty."""
    myC = 10**-3
    return LogisticRegression(C=myC, max_iter=10000)

for c in (0.1, 0.01, 0.001):
    tmp = LogisticRegression(C=c, max_iter=5000).fit(X_train, y_train)
    print(c, tmp.score(X_test, y_test))
