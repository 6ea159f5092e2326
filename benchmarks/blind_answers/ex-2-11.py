# %% right: cross_val_score and argmin
def choose_and_test(X_train, y_train, X_test, y_test, lams):
    """Return (the λ in lams that cross-validation chooses, the test MSE with that λ)."""
    errors = []
    for lam in lams:
        scores = cross_val_score(scaled_ridge(lam), X_train, y_train, cv=5, scoring="neg_mean_squared_error")
        errors.append(-scores.mean())
    best = lams[np.argmin(errors)]
    model = scaled_ridge(best).fit(X_train, y_train)
    return best, np.mean((y_test - model.predict(X_test)) ** 2)


# %% right: GridSearchCV on the pipeline, with shuffled folds
def choose_and_test(X_train, y_train, X_test, y_test, lams):
    """Return (the λ in lams that cross-validation chooses, the test MSE with that λ)."""
    from sklearn.metrics import mean_squared_error
    from sklearn.model_selection import GridSearchCV, KFold
    search = GridSearchCV(scaled_ridge(1), {"ridge__alpha": list(lams)},
                          scoring="neg_mean_squared_error", cv=KFold(5, shuffle=True, random_state=1))
    search.fit(X_train, y_train)
    return search.best_params_["ridge__alpha"], mean_squared_error(y_test, search.predict(X_test))


# %% wrong: forgets the minus sign and keeps the worst value
def choose_and_test(X_train, y_train, X_test, y_test, lams):
    """Return (the λ in lams that cross-validation chooses, the test MSE with that λ)."""
    results = {}
    for lam in lams:
        results[lam] = cross_val_score(scaled_ridge(lam), X_train, y_train, scoring="neg_mean_squared_error").mean()
    best = min(results, key=results.get)
    model = scaled_ridge(best)
    model.fit(X_train, y_train)
    return best, np.mean((model.predict(X_test) - y_test) ** 2)


# %% wrong: chooses by the test error
def choose_and_test(X_train, y_train, X_test, y_test, lams):
    """Return (the λ in lams that cross-validation chooses, the test MSE with that λ)."""
    best_lam = None
    best_mse = float("inf")
    for lam in lams:
        model = scaled_ridge(lam).fit(X_train, y_train)
        mse = np.mean((y_test - model.predict(X_test)) ** 2)
        if mse < best_mse:
            best_lam, best_mse = lam, mse
    return best_lam, best_mse


# %% wrong: refits with the loop's last value
def choose_and_test(X_train, y_train, X_test, y_test, lams):
    """Return (the λ in lams that cross-validation chooses, the test MSE with that λ)."""
    best_error = np.inf
    for lam in lams:
        error = -cross_val_score(scaled_ridge(lam), X_train, y_train, scoring="neg_mean_squared_error").mean()
        if error < best_error:
            best_error = error
            best_lam = lam
    final = scaled_ridge(lam).fit(X_train, y_train)
    return best_lam, np.mean((y_test - final.predict(X_test)) ** 2)


# %% wrong: refits a plain Ridge without the scaling
def choose_and_test(X_train, y_train, X_test, y_test, lams):
    """Return (the λ in lams that cross-validation chooses, the test MSE with that λ)."""
    cv = [-np.mean(cross_val_score(scaled_ridge(l), X_train, y_train, scoring="neg_mean_squared_error")) for l in lams]
    best = lams[cv.index(min(cv))]
    model = Ridge(alpha=best).fit(X_train, y_train)
    test_mse = np.mean((y_test - model.predict(X_test)) ** 2)
    return best, test_mse


# %% wrong: takes the position of the best value for the value itself
def choose_and_test(X_train, y_train, X_test, y_test, lams):
    """Return (the λ in lams that cross-validation chooses, the test MSE with that λ)."""
    mses = []
    for lam in lams:
        s = cross_val_score(scaled_ridge(lam), X_train, y_train, scoring="neg_mean_squared_error")
        mses.append(-s.mean())
    best_lam = np.argmin(mses)
    model = scaled_ridge(best_lam).fit(X_train, y_train)
    return best_lam, ((y_test - model.predict(X_test)) ** 2).mean()


# %% wrong: cross-validates on the test set for the final error
def choose_and_test(X_train, y_train, X_test, y_test, lams):
    """Return (the λ in lams that cross-validation chooses, the test MSE with that λ)."""
    def mse(lam, X, y):
        return -cross_val_score(scaled_ridge(lam), X, y, scoring="neg_mean_squared_error").mean()

    best = min(lams, key=lambda lam: mse(lam, X_train, y_train))
    return best, mse(best, X_test, y_test)


# %% wrong: never updates the lowest error, so the last value wins
def choose_and_test(X_train, y_train, X_test, y_test, lams):
    """Return (the λ in lams that cross-validation chooses, the test MSE with that λ)."""
    lowest = float("inf")
    chosen = lams[0]
    for lam in lams:
        scores = cross_val_score(scaled_ridge(lam), X_train, y_train, cv=5, scoring="neg_mean_squared_error")
        if -scores.mean() < lowest:
            chosen = lam
    model = scaled_ridge(chosen).fit(X_train, y_train)
    return chosen, np.mean((y_test - model.predict(X_test)) ** 2)
