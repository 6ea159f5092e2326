# %% wrong: refits with the loop's last value in place of the best
def choose_and_test(X_train, y_train, X_test, y_test, lams):
    """Return (the λ in lams that cross-validation chooses, the test MSE with that λ)."""
    best = None
    lowest = float('inf')
    for lam in lams:
        e = -cross_val_score(scaled_ridge(lam), X_train, y_train, cv=5, scoring="neg_mean_squared_error").mean()
        if e < lowest:
            lowest = e
            best = lam
    final = scaled_ridge(lam).fit(X_train, y_train)
    return best, np.mean((final.predict(X_test) - y_test)**2)

# %% wrong: never updates the lowest error
def choose_and_test(X_train, y_train, X_test, y_test, lams):
    """Return (the λ in lams that cross-validation chooses, the test MSE with that λ)."""
    bestErr = 1e99
    for l in lams:
        s = cross_val_score(scaled_ridge(l), X_train, y_train, scoring="neg_mean_squared_error")
        err = np.mean(-s)
        if err < bestErr:
            bestLam = l
            best_err = err
    m = scaled_ridge(bestLam)
    m.fit(X_train, y_train)
    return bestLam, ((y_test - m.predict(X_test))**2).mean()

# %% wrong: refits a plain Ridge without the scaling
def choose_and_test(X_train, y_train, X_test, y_test, lams):
    """Return (the λ in lams that cross-validation chooses, the test MSE with that λ)."""
    cv = {l: -cross_val_score(scaled_ridge(l), X_train, y_train, scoring="neg_mean_squared_error").mean() for l in lams}
    l = min(cv, key=cv.get)
    pred = Ridge(alpha=l).fit(X_train, y_train).predict(X_test)
    return l, np.mean((pred-y_test)**2)

# %% wrong: cross-validates on the test set for the last step
def choose_and_test(X_train, y_train, X_test, y_test, lams):
    """Return (the λ in lams that cross-validation chooses, the test MSE with that λ)."""
    def err(lam, A, b):
        return -np.mean(cross_val_score(scaled_ridge(lam), A, b, scoring="neg_mean_squared_error"))
    errors = [err(lam, X_train, y_train) for lam in lams]
    chosen = lams[errors.index(min(errors))]
    scaled_ridge(chosen).fit(X_train, y_train)
    return chosen, err(chosen, X_test, y_test)

# %% wrong: takes the lowest negative score, the worst value AND returns R squared as the test error
def choose_and_test(X_train, y_train, X_test, y_test, lams):
    """Return (the λ in lams that cross-validation chooses, the test MSE with that λ)."""
    means = []
    for lam in lams:
        means.append(cross_val_score(scaled_ridge(lam), X_train, y_train, scoring="neg_mean_squared_error").mean())
    best_lam = lams[np.argmin(means)]
    model = scaled_ridge(best_lam).fit(X_train, y_train)
    test_mse = model.score(X_test, y_test)
    return best_lam, test_mse

# %% wrong: chooses on the test set AND returns the position in place of the value
def choose_and_test(X_train, y_train, X_test, y_test, lams):
    """Return (the λ in lams that cross-validation chooses, the test MSE with that λ)."""
    results = []
    for i in range(len(lams)):
        model = scaled_ridge(lams[i])
        model.fit(X_train, y_train)
        results.append(np.mean((y_test - model.predict(X_test))**2))
    i = np.argmin(results)
    return i, results[i]

# %% wrong: leaves out scoring, so chooses by R squared AND refits on the test set
def choose_and_test(X_train, y_train, X_test, y_test, lams):
    """Return (the λ in lams that cross-validation chooses, the test MSE with that λ)."""
    sc = [cross_val_score(scaled_ridge(a), X_train, y_train, cv=5).mean() for a in lams]
    a = lams[np.argmax(sc)]
    pipe = scaled_ridge(a)
    pipe.fit(X_test, y_test)
    resid = y_test - pipe.predict(X_test)
    return (a, np.mean(resid**2))

# %% right: sorts pairs of error and value
def choose_and_test(X_train, y_train, X_test, y_test, lams):
    """Return (the λ in lams that cross-validation chooses, the test MSE with that λ)."""
    table = []
    for lam in lams:
        s = cross_val_score(scaled_ridge(lam), X_train, y_train, cv=5, scoring="neg_mean_squared_error")
        table.append((-sum(s)/5, lam))
        print(table[-1])
    table.sort()
    winner = table[0][1]
    p = scaled_ridge(winner).fit(X_train, y_train).predict(X_test)
    return winner, sum((p - y_test)**2)/len(p)

# %% right: max with a key
def choose_and_test(X_train, y_train, X_test, y_test, lams):
    """Return (the λ in lams that cross-validation chooses, the test MSE with that λ)."""
    from sklearn.metrics import mean_squared_error
    b = max(lams, key=lambda l: cross_val_score(scaled_ridge(l), X_train, y_train, scoring="neg_mean_squared_error").mean())
    return b, mean_squared_error(y_test, scaled_ridge(b).fit(X_train, y_train).predict(X_test))

# %% right: array of errors with unshuffled KFold
def choose_and_test(X_train, y_train, X_test, y_test, lams):
    """Return (the λ in lams that cross-validation chooses, the test MSE with that λ)."""
    from sklearn.model_selection import KFold
    E = np.zeros(len(lams))
    for i, L in enumerate(lams):
        E[i] = np.abs(cross_val_score(scaled_ridge(L), X_train, y_train, cv=KFold(5), scoring="neg_mean_squared_error")).mean()
    #plt.plot(lams, E)
    L = lams[E.argmin()]
    mdl = scaled_ridge(L)
    mdl.fit(X_train, y_train)
    return (L, float(np.square(y_test - mdl.predict(X_test)).mean()))
