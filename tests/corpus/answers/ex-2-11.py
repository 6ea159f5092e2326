# %% right: the highest score
def choose_and_test(X_train, y_train, X_test, y_test, lams):
    errors = []
    for lam in lams:
        errors.append(cross_val_score(scaled_ridge(lam), X_train, y_train, cv=5, scoring="neg_mean_squared_error").mean())
    best = lams[errors.index(max(errors))]
    model = scaled_ridge(best).fit(X_train, y_train)
    return best, np.mean((model.predict(X_test) - y_test) ** 2)


# %% right: shuffled folds
def choose_and_test(X_train, y_train, X_test, y_test, lams):
    seed = 7
    from sklearn.model_selection import KFold
    folds = KFold(5, shuffle=True, random_state=seed)
    errors = []
    for lam in lams:
        errors.append(-cross_val_score(scaled_ridge(lam), X_train, y_train, cv=folds, scoring="neg_mean_squared_error").mean())
    best = lams[np.argmin(errors)]
    model = scaled_ridge(best).fit(X_train, y_train)
    return best, np.mean((model.predict(X_test) - y_test) ** 2)


# %% right: ten folds
def choose_and_test(X_train, y_train, X_test, y_test, lams):
    errors = []
    for lam in lams:
        errors.append(-cross_val_score(scaled_ridge(lam), X_train, y_train, cv=10, scoring="neg_mean_squared_error").mean())
    best = lams[np.argmin(errors)]
    model = scaled_ridge(best).fit(X_train, y_train)
    return best, np.mean((model.predict(X_test) - y_test) ** 2)


# %% right: GridSearchCV
from sklearn.model_selection import GridSearchCV
def choose_and_test(X_train, y_train, X_test, y_test, lams):
    grid = {"ridge__alpha": lams}
    search = GridSearchCV(scaled_ridge(1), grid, scoring="neg_mean_squared_error").fit(X_train, y_train)
    return search.best_params_["ridge__alpha"], -search.score(X_test, y_test)


# %% right: a loop of one's own, scaling in each round
def choose_and_test(X, y, X_new, y_new, candidates):
    def error(lam, A, b, A_new, b_new):
        mean, std = A.mean(axis=0), A.std(axis=0)
        model = Ridge(alpha=lam).fit((A - mean) / std, b)
        return np.mean((model.predict((A_new - mean) / std) - b_new) ** 2)
    def cv(lam):
        folds = [np.arange(len(y)) % 5 == i for i in range(5)]
        return np.mean([error(lam, X[~f], y[~f], X[f], y[f]) for f in folds])
    best = min(candidates, key=cv)
    return [best, error(best, X, y, X_new, y_new)]


# %% mistake: λ chosen on the test set
def choose_and_test(X_train, y_train, X_test, y_test, lams):
    errors = []
    for lam in lams:
        errors.append(np.mean((scaled_ridge(lam).fit(X_train, y_train).predict(X_test) - y_test) ** 2))
    best = lams[np.argmin(errors)]
    model = scaled_ridge(best).fit(X_train, y_train)
    return best, np.mean((model.predict(X_test) - y_test) ** 2)


# %% mistake: Cross-validated on test rows
def choose_and_test(X_train, y_train, X_test, y_test, lams):
    errors = []
    for lam in lams:
        errors.append(-cross_val_score(scaled_ridge(lam), X_test, y_test, scoring="neg_mean_squared_error").mean())
    best = lams[np.argmin(errors)]
    model = scaled_ridge(best).fit(X_train, y_train)
    return best, np.mean((model.predict(X_test) - y_test) ** 2)


# %% mistake: Cross-validated on test rows
def choose_and_test(X_train, y_train, X_test, y_test, lams):
    X, y = np.vstack([X_train, X_test]), np.concatenate([y_train, y_test])
    errors = []
    for lam in lams:
        errors.append(-cross_val_score(scaled_ridge(lam), X, y, scoring="neg_mean_squared_error").mean())
    best = lams[np.argmin(errors)]
    model = scaled_ridge(best).fit(X_train, y_train)
    return best, np.mean((model.predict(X_test) - y_test) ** 2)


# %% mistake: The smallest λ always wins
def choose_and_test(X_train, y_train, X_test, y_test, lams):
    errors = []
    for lam in lams:
        errors.append(np.mean((scaled_ridge(lam).fit(X_train, y_train).predict(X_train) - y_train) ** 2))
    best = lams[np.argmin(errors)]
    model = scaled_ridge(best).fit(X_train, y_train)
    return best, np.mean((model.predict(X_test) - y_test) ** 2)


# %% mistake: Worst λ chosen
def choose_and_test(X_train, y_train, X_test, y_test, lams):
    errors = []
    for lam in lams:
        errors.append(cross_val_score(scaled_ridge(lam), X_train, y_train, scoring="neg_mean_squared_error").mean())
    best = lams[np.argmin(errors)]
    model = scaled_ridge(best).fit(X_train, y_train)
    return best, np.mean((model.predict(X_test) - y_test) ** 2)


# %% mistake: Scaled before cross-validation
def choose_and_test(X_train, y_train, X_test, y_test, lams):
    scaler = StandardScaler().fit(X_train)
    X_train, X_test = scaler.transform(X_train), scaler.transform(X_test)
    errors = []
    for lam in lams:
        errors.append(-cross_val_score(Ridge(lam), X_train, y_train, scoring="neg_mean_squared_error").mean())
    best = lams[np.argmin(errors)]
    model = Ridge(best).fit(X_train, y_train)
    return best, np.mean((model.predict(X_test) - y_test) ** 2)


# %% mistake: λ chosen by R²
def choose_and_test(X_train, y_train, X_test, y_test, lams):
    errors = []
    for lam in lams:
        errors.append(-cross_val_score(scaled_ridge(lam), X_train, y_train).mean())
    best = lams[np.argmin(errors)]
    model = scaled_ridge(best).fit(X_train, y_train)
    return best, np.mean((model.predict(X_test) - y_test) ** 2)


# %% mistake: Scaled before cross-validation
from sklearn.linear_model import RidgeCV
def choose_and_test(X_train, y_train, X_test, y_test, lams):
    model = make_pipeline(StandardScaler(), RidgeCV(alphas=lams)).fit(X_train, y_train)
    return model[-1].alpha_, np.mean((model.predict(X_test) - y_test) ** 2)


# %% mistake: λ chosen without scaling; Final model without scaling
def choose_and_test(X_train, y_train, X_test, y_test, lams):
    errors = []
    for lam in lams:
        errors.append(-cross_val_score(Ridge(lam), X_train, y_train, scoring="neg_mean_squared_error").mean())
    best = lams[np.argmin(errors)]
    model = Ridge(best).fit(X_train, y_train)
    return best, np.mean((model.predict(X_test) - y_test) ** 2)


# %% mistake: Test rows used in scaling
def choose_and_test(X_train, y_train, X_test, y_test, lams):
    X_train, X_test = (StandardScaler().fit_transform(X) for X in (X_train, X_test))
    errors = []
    for lam in lams:
        errors.append(-cross_val_score(scaled_ridge(lam), X_train, y_train, scoring="neg_mean_squared_error").mean())
    best = lams[np.argmin(errors)]
    model = scaled_ridge(best).fit(X_train, y_train)
    return best, np.mean((model.predict(X_test) - y_test) ** 2)


# %% mistake: Fitted on the test set
def choose_and_test(X_train, y_train, X_test, y_test, lams):
    errors = []
    for lam in lams:
        errors.append(-cross_val_score(scaled_ridge(lam), X_train, y_train, scoring="neg_mean_squared_error").mean())
    best = lams[np.argmin(errors)]
    model = scaled_ridge(best).fit(X_test, y_test)
    return best, np.mean((model.predict(X_test) - y_test) ** 2)


# %% mistake: Reports the cross-validation error
def choose_and_test(X_train, y_train, X_test, y_test, lams):
    errors = []
    for lam in lams:
        errors.append(-cross_val_score(scaled_ridge(lam), X_train, y_train, scoring="neg_mean_squared_error").mean())
    best = lams[np.argmin(errors)]
    model = scaled_ridge(best).fit(X_train, y_train)
    return best, min(errors)


# %% mistake: Refitted with another λ
def choose_and_test(X_train, y_train, X_test, y_test, lams):
    errors = []
    for lam in lams:
        errors.append(-cross_val_score(scaled_ridge(lam), X_train, y_train, scoring="neg_mean_squared_error").mean())
    best = lams[np.argmin(errors)]
    model = scaled_ridge(lam).fit(X_train, y_train)
    return best, np.mean((model.predict(X_test) - y_test) ** 2)


# %% mistake: Position in place of λ
def choose_and_test(X_train, y_train, X_test, y_test, lams):
    errors = []
    for lam in lams:
        errors.append(-cross_val_score(scaled_ridge(lam), X_train, y_train, scoring="neg_mean_squared_error").mean())
    best = np.argmin(errors)
    model = scaled_ridge(lams[best]).fit(X_train, y_train)
    return best, np.mean((model.predict(X_test) - y_test) ** 2)


# %% mistake: R² for the MSE
def choose_and_test(X_train, y_train, X_test, y_test, lams):
    errors = []
    for lam in lams:
        errors.append(-cross_val_score(scaled_ridge(lam), X_train, y_train, scoring="neg_mean_squared_error").mean())
    best = lams[np.argmin(errors)]
    model = scaled_ridge(best).fit(X_train, y_train)
    return best, model.score(X_test, y_test)


# %% mistake: λ and error swapped
def choose_and_test(X_train, y_train, X_test, y_test, lams):
    errors = []
    for lam in lams:
        errors.append(-cross_val_score(scaled_ridge(lam), X_train, y_train, scoring="neg_mean_squared_error").mean())
    best = lams[np.argmin(errors)]
    model = scaled_ridge(best).fit(X_train, y_train)
    return np.mean((model.predict(X_test) - y_test) ** 2), best


# %% mistake: Model not refitted
def choose_and_test(X_train, y_train, X_test, y_test, lams):
    errors = []
    for lam in lams:
        errors.append(-cross_val_score(scaled_ridge(lam), X_train, y_train, scoring="neg_mean_squared_error").mean())
    best = lams[np.argmin(errors)]
    model = scaled_ridge(best)
    return best, np.mean((model.predict(X_test) - y_test) ** 2)


# %% mistake: Not every λ is tried; Uses a notebook variable
def choose_and_test(X_train, y_train, X_test, y_test, lams):
    errors = []
    for lam in candidates:
        errors.append(-cross_val_score(scaled_ridge(lam), X_train, y_train, scoring="neg_mean_squared_error").mean())
    best = candidates[np.argmin(errors)]
    model = scaled_ridge(best).fit(X_train, y_train)
    return best, np.mean((model.predict(X_test) - y_test) ** 2)


# %% mistake: Final model not tested; Argument not used; Wrong number of values
def choose_and_test(X_train, y_train, X_test, y_test, lams):
    errors = []
    for lam in lams:
        errors.append(-cross_val_score(scaled_ridge(lam), X_train, y_train, scoring="neg_mean_squared_error").mean())
    best = lams[np.argmin(errors)]
    model = scaled_ridge(best).fit(X_train, y_train)
    return best


# %% mistake: Not attempted
def choose_and_test(X_train, y_train, X_test, y_test, lams):
    # YOUR CODE HERE
    raise NotImplementedError()


# %% mistake: λ chosen without scaling
# It chooses λ without scaling.
def choose_and_test(X_train, y_train, X_test, y_test, lams):
    errors = [-cross_val_score(Ridge(alpha=lam), X_train, y_train, cv=5, scoring="neg_mean_squared_error").mean() for lam in lams]
    lam = lams[int(np.argmin(errors))]
    return lam, np.mean((scaled_ridge(lam).fit(X_train, y_train).predict(X_test) - y_test) ** 2)


# %% mistake: The last λ always wins
# It never updates the lowest error, so the last λ wins.
def choose_and_test(X_train, y_train, X_test, y_test, lams):
    lowest = np.inf
    for lam in lams:
        error = -cross_val_score(scaled_ridge(lam), X_train, y_train, cv=5, scoring="neg_mean_squared_error").mean()
        if error < lowest:
            best = lam
    return best, np.mean((scaled_ridge(best).fit(X_train, y_train).predict(X_test) - y_test) ** 2)


# %% mistake: The first λ always wins
# The list is reset in the loop, so the first λ wins.
def choose_and_test(X_train, y_train, X_test, y_test, lams):
    for lam in lams:
        errors = [-cross_val_score(scaled_ridge(lam), X_train, y_train, cv=5, scoring="neg_mean_squared_error").mean()]
    best = lams[int(np.argmin(errors))]
    return best, np.mean((scaled_ridge(best).fit(X_train, y_train).predict(X_test) - y_test) ** 2)


# %% right: running best with sklearn's MSE
def choose_and_test(X_train, y_train, X_test, y_test, lams):
    """Return (the λ in lams that cross-validation chooses, the test MSE with that λ)."""
    from sklearn.metrics import mean_squared_error
    best, lowest = None, float("inf")
    for lam in lams:
        err = np.mean(-1 * cross_val_score(scaled_ridge(lam), X_train, y_train, scoring="neg_mean_squared_error"))
        if err < lowest:
            best, lowest = lam, err
    model = scaled_ridge(best).fit(X_train, y_train)
    return best, mean_squared_error(y_test, model.predict(X_test))


# %% mistake: Refitted with another λ
# Refits with the loop's last lambda instead of the best.
def choose_and_test(X_train, y_train, X_test, y_test, lams):
    """Return (the λ in lams that cross-validation chooses, the test MSE with that λ)."""
    errors = []
    for lam in lams:
        errors.append(-cross_val_score(scaled_ridge(lam), X_train, y_train, scoring="neg_mean_squared_error").mean())
    best = lams[np.argmin(errors)]
    model = scaled_ridge(lam).fit(X_train, y_train)
    return best, np.mean((y_test - model.predict(X_test)) ** 2)


# %% mistake: Position in place of λ
# Uses the position of the best lambda as the lambda.
def choose_and_test(X_train, y_train, X_test, y_test, lams):
    """Return (the λ in lams that cross-validation chooses, the test MSE with that λ)."""
    best = np.argmin([-cross_val_score(scaled_ridge(lam), X_train, y_train, scoring="neg_mean_squared_error").mean() for lam in lams])
    model = scaled_ridge(best).fit(X_train, y_train)
    return best, np.mean((y_test - model.predict(X_test)) ** 2)


# %% mistake: Fitted on the test set
# Fits the final model on the test set.
def choose_and_test(X_train, y_train, X_test, y_test, lams):
    """Return (the λ in lams that cross-validation chooses, the test MSE with that λ)."""
    best = lams[np.argmax([cross_val_score(scaled_ridge(lam), X_train, y_train, scoring="neg_mean_squared_error").mean() for lam in lams])]
    model = scaled_ridge(best)
    model.fit(X_test, y_test)
    return best, np.mean((y_test - model.predict(X_test)) ** 2)


# %% mistake: The last λ always wins
# Never updates the lowest error, so the last lambda always wins.
def choose_and_test(X_train, y_train, X_test, y_test, lams):
    """Return (the λ in lams that cross-validation chooses, the test MSE with that λ)."""
    lowest = np.inf
    for lam in lams:
        err = -cross_val_score(scaled_ridge(lam), X_train, y_train, scoring="neg_mean_squared_error").mean()
        if err < lowest:
            best = lam
    model = scaled_ridge(best).fit(X_train, y_train)
    return best, np.mean((y_test - model.predict(X_test)) ** 2)


# %% mistake: λ chosen by R²
# Leaves out scoring and so minimises R squared, and negates the test MSE as well.
def choose_and_test(X_train, y_train, X_test, y_test, lams):
    """Return (the λ in lams that cross-validation chooses, the test MSE with that λ)."""
    scores = [cross_val_score(scaled_ridge(lam), X_train, y_train, cv=5).mean() for lam in lams]
    best = lams[np.argmin(scores)]
    model = scaled_ridge(best).fit(X_train, y_train)
    return best, -np.mean((y_test - model.predict(X_test)) ** 2)  # mind the sign


# %% right: min over a dictionary of errors
def choose_and_test(X_train, y_train, X_test, y_test, lams):
    """Return (the λ in lams that cross-validation chooses, the test MSE with that λ)."""
    from sklearn.metrics import mean_squared_error
    cv = {l: abs(cross_val_score(scaled_ridge(l), X_train, y_train, scoring="neg_mean_squared_error")).mean() for l in lams}
    best = min(cv, key=cv.get)
    return best, mean_squared_error(y_test, scaled_ridge(best).fit(X_train, y_train).predict(X_test))


# %% mistake: Test rows used in scaling
def choose_and_test(X_train, y_train, X_test, y_test, lams):
    """Return (the λ in lams that cross-validation chooses, the test MSE with that λ)."""
    e = [-cross_val_score(scaled_ridge(l), X_train, y_train, scoring="neg_mean_squared_error").mean() for l in lams]
    best = lams[np.argmin(e)]
    m = scaled_ridge(best).fit(X_train, y_train)
    return best, np.mean((y_test - m.predict(StandardScaler().fit_transform(X_test)))**2)


# %% mistake: Not refitted on the whole training set
def choose_and_test(X_train, y_train, X_test, y_test, lams):
    A, B, a, b = train_test_split(X_train, y_train, random_state=0)
    best = max(lams, key=lambda lam: scaled_ridge(lam).fit(A, a).score(B, b))
    return best, np.mean((scaled_ridge(best).fit(A, a).predict(X_test) - y_test) ** 2)


# %% mistake: Not every λ is tried
def choose_and_test(X_train, y_train, X_test, y_test, lams):
    """Return (the λ in lams that cross-validation chooses, the test MSE with that λ)."""
    previous = np.inf
    for lam in lams:
        err = -cross_val_score(scaled_ridge(lam), X_train, y_train, scoring="neg_mean_squared_error").mean()
        if err > previous:
            break  # past the bottom of the U
        previous, best = err, lam
    guess = scaled_ridge(best).fit(X_train, y_train).predict(X_test)
    return best, np.mean((guess - y_test) ** 2)

# %% mistake: Not the lowest mean error
# It judges each λ by its worst fold.
def choose_and_test(X_train, y_train, X_test, y_test, lams):
    scores = [cross_val_score(scaled_ridge(lam), X_train, y_train, scoring="neg_mean_squared_error").min() for lam in lams]
    lam = lams[np.argmax(scores)]
    return lam, np.mean((scaled_ridge(lam).fit(X_train, y_train).predict(X_test) - y_test) ** 2)

# %% mistake: Not the lowest mean error
# It judges each λ by its first fold.
def choose_and_test(X_train, y_train, X_test, y_test, lams):
    scores = [cross_val_score(scaled_ridge(lam), X_train, y_train, scoring="neg_mean_squared_error")[0] for lam in lams]
    lam = lams[np.argmax(scores)]
    return lam, np.mean((scaled_ridge(lam).fit(X_train, y_train).predict(X_test) - y_test) ** 2)

# %% mistake: Nothing worked out yet
# A placeholder that does nothing yet.
def choose_and_test(X_train, y_train, X_test, y_test, lams):
    return 1, 0


# %% mistake: Argument not used; The first λ always wins
def choose_and_test(X_train, y_train, X_test, y_test, lams):
    return lams[0], 0

# %% mistake: λ chosen by the training error; The smallest λ always wins
def choose_and_test(X_train, y_train, X_test, y_test, lams):
    models = [scaled_ridge(lam).fit(X_train, y_train) for lam in lams]
    best = np.argmin([np.mean((m.predict(X_train) - y_train) ** 2) for m in models])
    return lams[best], np.sum((models[best].predict(X_test) - y_test) ** 2)

# %% mistake: λ chosen by another score
def choose_and_test(X_train, y_train, X_test, y_test, lams):
    scoring = "neg_median_absolute_error"
    scores = [cross_val_score(scaled_ridge(lam), X_train, y_train, scoring=scoring).mean() for lam in lams]
    lam = lams[np.argmax(scores)]
    return lam, np.mean((scaled_ridge(lam).fit(X_train, y_train).predict(X_test) - y_test) ** 2)

# %% mistake: Uses train_test_split
def choose_and_test(X_train, y_train, X_test, y_test, lams):
    A, B, a, b = train_test_split(X_train, y_train, random_state=0)
    lam = min(lams, key=lambda lam: np.mean((scaled_ridge(lam).fit(A, a).predict(B) - b) ** 2))
    return lam, np.mean((scaled_ridge(lam).fit(X_train, y_train).predict(X_test) - y_test) ** 2)

# %% mistake: Not every λ is tried; Square root taken; Uses a notebook variable
# loops over the notebook's candidates instead of lams AND returns the root of the MSE
def choose_and_test(X_train, y_train, X_test, y_test, lams):
    """Return (the λ in lams that cross-validation chooses, the test MSE with that λ)."""
    # YOUR CODE HERE
    table = []
    for c in candidates:
        sc = cross_val_score(scaled_ridge(c), X_train, y_train, scoring="neg_mean_squared_error")
        table.append((-sc.mean(), c))
    table.sort()
    #print(table)
    lam = table[0][1]
    guess = scaled_ridge(lam).fit(X_train, y_train).predict(X_test)
    error = np.sqrt(np.mean((guess - y_test) ** 2))
    return lam, error

# %% mistake: Chooses as if the errors were rounded
# rounds the fold errors to whole numbers before comparing them
def choose_and_test(X_train, y_train, X_test, y_test, lams):
    """Return (the λ in lams that cross-validation chooses, the test MSE with that λ)."""
    # YOUR CODE HERE
    means = []
    for lam in lams:
        scores = cross_val_score(scaled_ridge(lam), X_train, y_train, scoring="neg_mean_squared_error").round()
        means.append(-scores.mean())
    lam = lams[np.argmin(means)]
    pred = scaled_ridge(lam).fit(X_train, y_train).predict(X_test)
    return lam, np.mean((pred - y_test)**2)


# %% mistake: Chooses as if the errors were rounded
def choose_and_test(X_train, y_train, X_test, y_test, lams):
    e = [
        -cross_val_score(scaled_ridge(l), X_train, y_train, scoring="neg_mean_squared_error")
        .round()
        .mean()
        for l in lams
    ]
    b = lams[np.argmin(e)]
    return b, np.mean((scaled_ridge(b).fit(X_train, y_train).predict(X_test) - y_test) ** 2)


# %% mistake: Not the lowest mean error
def choose_and_test(X_train, y_train, X_test, y_test, lams):
    e = [
        np.sqrt(
            -cross_val_score(scaled_ridge(l), X_train, y_train, scoring="neg_mean_squared_error")
        ).mean()
        for l in lams
    ]
    b = lams[np.argmin(e)]
    return b, np.mean((scaled_ridge(b).fit(X_train, y_train).predict(X_test) - y_test) ** 2)


# %% mistake: λ chosen by another score
def choose_and_test(X_train, y_train, X_test, y_test, lams):
    e = [
        -cross_val_score(
            scaled_ridge(l), X_train, y_train, scoring="neg_root_mean_squared_error"
        ).mean()
        for l in lams
    ]
    b = lams[np.argmin(e)]
    return b, np.mean((scaled_ridge(b).fit(X_train, y_train).predict(X_test) - y_test) ** 2)


# %% mistake: Scores not averaged
def choose_and_test(X_train, y_train, X_test, y_test, lams):
    e = [
        -cross_val_score(scaled_ridge(l), X_train, y_train, scoring="neg_mean_squared_error")
        for l in lams
    ]
    b = lams[np.argmin(e)]
    return b, np.mean((scaled_ridge(b).fit(X_train, y_train).predict(X_test) - y_test) ** 2)


# %% mistake: Scores not averaged
def choose_and_test(X_train, y_train, X_test, y_test, lams):
    best = np.inf
    for l in lams:
        s = -cross_val_score(scaled_ridge(l), X_train, y_train, scoring="neg_mean_squared_error")
        if s < best:
            best = s
            b = l
    return b, np.mean((scaled_ridge(b).fit(X_train, y_train).predict(X_test) - y_test) ** 2)


# %% mistake: Not the lowest mean error
def choose_and_test(X_train, y_train, X_test, y_test, lams):
    e = [
        -cross_val_score(scaled_ridge(l), X_train, y_train, scoring="neg_mean_squared_error").mean()
        for l in sorted(lams)
    ]
    b = lams[np.argmin(e)]
    return b, np.mean((scaled_ridge(b).fit(X_train, y_train).predict(X_test) - y_test) ** 2)


# %% mistake: Reports the lowest test error
def choose_and_test(X_train, y_train, X_test, y_test, lams):
    e = []
    ts = []
    for l in lams:
        e.append(
            -cross_val_score(
                scaled_ridge(l), X_train, y_train, scoring="neg_mean_squared_error"
            ).mean()
        )
        ts.append(np.mean((scaled_ridge(l).fit(X_train, y_train).predict(X_test) - y_test) ** 2))
    return lams[np.argmin(e)], min(ts)


# %% mistake: λ chosen without scaling
def choose_and_test(X_train, y_train, X_test, y_test, lams):
    f = k_folds(len(y_train), 5)
    b = lams[np.argmin([cv_error(X_train, y_train, l, f) for l in lams])]
    return b, np.mean((scaled_ridge(b).fit(X_train, y_train).predict(X_test) - y_test) ** 2)


# %% mistake: Chooses as if the errors were rounded
def choose_and_test(X_train, y_train, X_test, y_test, lams):
    best = np.inf
    for l in lams:
        s = (
            -cross_val_score(scaled_ridge(l), X_train, y_train, scoring="neg_mean_squared_error")
            .round()
            .mean()
        )
        if s <= best:
            best = s
            b = l
    return b, np.mean((scaled_ridge(b).fit(X_train, y_train).predict(X_test) - y_test) ** 2)


# %% mistake: Test rows scaled twice
def choose_and_test(X_train, y_train, X_test, y_test, lams):
    e = [
        -cross_val_score(scaled_ridge(l), X_train, y_train, scoring="neg_mean_squared_error").mean()
        for l in lams
    ]
    b = lams[np.argmin(e)]
    return b, np.mean(
        (scaled_ridge(b).fit(X_train, y_train).predict(standardize(X_train, X_test)[1]) - y_test)
        ** 2
    )


# %% right: three folds
def choose_and_test(X_train, y_train, X_test, y_test, lams):
    errors = []
    for lam in lams:
        errors.append(-cross_val_score(scaled_ridge(lam), X_train, y_train, cv=3, scoring="neg_mean_squared_error").mean())
    best = lams[np.argmin(errors)]
    model = scaled_ridge(best).fit(X_train, y_train)
    return best, np.mean((model.predict(X_test) - y_test) ** 2)


# %% mistake: Only two folds
def choose_and_test(X_train, y_train, X_test, y_test, lams):
    errors = []
    for lam in lams:
        errors.append(-cross_val_score(scaled_ridge(lam), X_train, y_train, cv=2, scoring="neg_mean_squared_error").mean())
    best = lams[np.argmin(errors)]
    model = scaled_ridge(best).fit(X_train, y_train)
    return best, np.mean((model.predict(X_test) - y_test) ** 2)
