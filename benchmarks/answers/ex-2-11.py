# %% wrong: It takes the lowest of the negative scores, which picks the worst lambda.
def choose_and_test(X_train, y_train, X_test, y_test, lams):
    """Return (the λ in lams that cross-validation chooses, the test MSE with that λ)."""
    errors = []
    for lam in lams:
        errors.append(cross_val_score(scaled_ridge(lam), X_train, y_train, scoring="neg_mean_squared_error").mean())
    best = lams[errors.index(min(errors))]
    model = scaled_ridge(best).fit(X_train, y_train)
    return best, np.mean((y_test - model.predict(X_test)) ** 2)
# %% right: running best in a loop
def choose_and_test(X_train, y_train, X_test, y_test, lams):
    """Return (the λ in lams that cross-validation chooses, the test MSE with that λ)."""
    best_lam = None
    best_err = float("inf")
    for lam in lams:
        scores = cross_val_score(scaled_ridge(lam), X_train, y_train, cv=5, scoring="neg_mean_squared_error")
        err = -sum(scores) / 5
        print(lam, err)
        if err < best_err:
            best_err = err
            best_lam = lam
    final = scaled_ridge(best_lam)
    final.fit(X_train, y_train)
    misses = final.predict(X_test) - y_test
    return best_lam, sum(misses ** 2) / len(misses)
# %% wrong: Lambda is chosen by its error on the test set, with no cross-validation.
def choose_and_test(X_train, y_train, X_test, y_test, lams):
    """Return (the λ in lams that cross-validation chooses, the test MSE with that λ)."""
    table = {}
    for lam in lams:
        pred = scaled_ridge(lam).fit(X_train, y_train).predict(X_test)
        table[lam] = np.mean((y_test - pred) ** 2)
    winner = min(table, key=table.get)
    return winner, table[winner]
# %% wrong: The refit uses the loop's last lambda instead of the chosen one.
def choose_and_test(X_train, y_train, X_test, y_test, lams):
    cv = []
    for lam in lams:
        model = scaled_ridge(lam)
        cv.append(-cross_val_score(model, X_train, y_train, scoring="neg_mean_squared_error").mean())
    best = lams[np.argmin(cv)]
    model.fit(X_train, y_train)
    return best, np.mean((model.predict(X_test)-y_test)**2)
# %% wrong: The position of the best lambda in the list is used and returned as if it were lambda.
def choose_and_test(X_train, y_train, X_test, y_test, lams):
    """Return (the λ in lams that cross-validation chooses, the test MSE with that λ)."""
    cvm = [-np.mean(cross_val_score(scaled_ridge(l), X_train, y_train, scoring="neg_mean_squared_error")) for l in lams]
    lambda_min = np.argmin(cvm)
    fit = scaled_ridge(lambda_min).fit(X_train, y_train)
    return(lambda_min, np.mean((y_test - fit.predict(X_test))**2))
# %% wrong: The test error comes from cross-validating on the test set, not from the model fitted on the training set.
def choose_and_test(X_train, y_train, X_test, y_test, lams):
    """Return (the λ in lams that cross-validation chooses, the test MSE with that λ)."""
    def mse(lam, X, y):
        return -cross_val_score(scaled_ridge(lam), X, y, scoring="neg_mean_squared_error").mean()
    chosen = min(lams, key=lambda lam: mse(lam, X_train, y_train))
    return chosen, mse(chosen, X_test, y_test)
# %% right: max of the negative scores with a key
from sklearn.metrics import mean_squared_error

def choose_and_test(X_train, y_train, X_test, y_test, lams):
    lam = max(lams, key=lambda l: cross_val_score(scaled_ridge(l), X_train, y_train, scoring="neg_mean_squared_error").mean())
    return lam, mean_squared_error(y_test, scaled_ridge(lam).fit(X_train, y_train).predict(X_test))
# %% wrong: The refit uses a bare Ridge on unscaled features instead of scaled_ridge.
def choose_and_test(X_train, y_train, X_test, y_test, lams):
    """Return (the λ in lams that cross-validation chooses, the test MSE with that λ)."""
    # 1. choose
    errs = [-cross_val_score(scaled_ridge(lam), X_train, y_train, scoring="neg_mean_squared_error").mean() for lam in lams]
    lam = lams[int(np.argmin(errs))]
    # 2. refit
    model = Ridge(alpha=lam).fit(X_train, y_train)
    # 3. test
    return lam, np.mean((y_test - model.predict(X_test)) ** 2)
# %% wrong: It predicts with a pipeline that was never fitted, since cross_val_score only fits copies.
def choose_and_test(X_train, y_train, X_test, y_test, lams):
    """Return (the λ in lams that cross-validation chooses, the test MSE with that λ)."""
    models = [scaled_ridge(lam) for lam in lams]
    scores = [cross_val_score(m, X_train, y_train, scoring="neg_mean_squared_error").mean() for m in models]
    i = np.argmax(scores)
    return lams[i], np.mean((y_test - models[i].predict(X_test)) ** 2)
# %% wrong: It uses R squared twice where the MSE was asked for: the default scoring to choose, and score to test.
def choose_and_test(X_train, y_train, X_test, y_test, lams):
    s = [cross_val_score(scaled_ridge(l), X_train, y_train).mean() for l in lams]
    l = lams[np.argmax(s)]
    return l, scaled_ridge(l).fit(X_train, y_train).score(X_test, y_test)
# %% wrong: The search stops at the first rise in error, which misses the best value when lams is not in order.
def choose_and_test(X_train, y_train, X_test, y_test, lams):
    """Return (the λ in lams that cross-validation chooses, the test MSE with that λ)."""
    previous = np.inf
    for lam in lams:
        error = -cross_val_score(scaled_ridge(lam), X_train, y_train, scoring="neg_mean_squared_error").mean()
        if error > previous:
            break  # past the bottom of the U
        previous = error
        best = lam
    model = scaled_ridge(best).fit(X_train, y_train)
    return best, np.mean((y_test - model.predict(X_test)) ** 2)
# %% wrong: The final model is fitted on the test set instead of the training set.
def choose_and_test(X_train, y_train, X_test, y_test, lams):
    """Return (the λ in lams that cross-validation chooses, the test MSE with that λ)."""
    pairs = []
    for lam in lams:
        s = cross_val_score(scaled_ridge(lam), X_train, y_train, scoring="neg_mean_squared_error")
        pairs.append((abs(s.mean()), lam))
    pairs.sort()
    lam = pairs[0][1]
    y_hat = scaled_ridge(lam).fit(X_test, y_test).predict(X_test)
    return lam, np.mean((y_test - y_hat) ** 2)
# %% right: matrix of fold errors, row means and argmin
def choose_and_test(X_train, y_train, X_test, y_test, lams):
    """Return (the λ in lams that cross-validation chooses, the test MSE with that λ)."""
    E = np.zeros((len(lams), 5))
    for i in range(len(lams)):
        E[i, :] = -cross_val_score(scaled_ridge(lams[i]), X_train, y_train, scoring="neg_mean_squared_error")
    idx = np.argmin(np.mean(E, axis=1))
    mdl = scaled_ridge(lams[idx]).fit(X_train, y_train)
    r = y_test - mdl.predict(X_test)
    return lams[idx], np.dot(r, r) / len(r)
