# %% right: a loop with np.delete
def cv_error(X, y, lam, folds):
    """Return the cross-validation error of Ridge(alpha=lam) on the given folds."""
    errors = []
    for fold in folds:
        model = Ridge(alpha=lam)
        model.fit(np.delete(X, fold, axis=0), np.delete(y, fold))
        errors.append(np.mean((y[fold] - model.predict(X[fold])) ** 2))
    return np.mean(errors)


# %% right: cross_val_score with these folds
def cv_error(X, y, lam, folds):
    """Return the cross-validation error of Ridge(alpha=lam) on the given folds."""
    from sklearn.model_selection import cross_val_score
    pairs = [(np.setdiff1d(np.arange(len(y)), f), f) for f in folds]
    scores = cross_val_score(Ridge(alpha=lam), X, y, cv=pairs, scoring="neg_mean_squared_error")
    return -scores.mean()


# %% wrong: fits on all the rows, including the fold
def cv_error(X, y, lam, folds):
    """Return the cross-validation error of Ridge(alpha=lam) on the given folds."""
    model = Ridge(alpha=lam).fit(X, y)
    mses = []
    for fold in folds:
        pred = model.predict(X[fold])
        mses.append(((y[fold] - pred) ** 2).mean())
    return sum(mses) / len(mses)


# %% wrong: returns inside the loop, after the first fold
def cv_error(X, y, lam, folds):
    """Return the cross-validation error of Ridge(alpha=lam) on the given folds."""
    errors = []
    for fold in folds:
        train = [i for i in range(len(y)) if i not in fold]
        model = Ridge(alpha=lam).fit(X[train], y[train])
        errors.append(np.mean((model.predict(X[fold]) - y[fold]) ** 2))
        return np.mean(errors)


# %% wrong: uses score, which is R squared
def cv_error(X, y, lam, folds):
    """Return the cross-validation error of Ridge(alpha=lam) on the given folds."""
    total = 0
    for i in range(len(folds)):
        train = np.concatenate(folds[:i] + folds[i + 1:])
        model = Ridge(alpha=lam).fit(X[train], y[train])
        total += model.score(X[folds[i]], y[folds[i]])
    return total / len(folds)


# %% wrong: uses ~ on row numbers as if they were a mask
def cv_error(X, y, lam, folds):
    """Return the cross-validation error of Ridge(alpha=lam) on the given folds."""
    errors = []
    for fold in folds:
        model = Ridge(alpha=lam).fit(X[~fold], y[~fold])
        errors.append(np.mean((y[fold] - model.predict(X[fold])) ** 2))
    return np.mean(errors)


# %% wrong: gives cross_val_score only the number of folds
def cv_error(X, y, lam, folds):
    """Return the cross-validation error of Ridge(alpha=lam) on the given folds."""
    from sklearn.model_selection import cross_val_score
    scores = cross_val_score(Ridge(alpha=lam), X, y, cv=len(folds), scoring="neg_mean_squared_error")
    return -np.mean(scores)


# %% wrong: np.delete without an axis flattens X
def cv_error(X, y, lam, folds):
    """Return the cross-validation error of Ridge(alpha=lam) on the given folds."""
    mse = []
    for rows in folds:
        X_fit = np.delete(X, rows)
        y_fit = np.delete(y, rows)
        model = Ridge(alpha=lam).fit(X_fit, y_fit)
        mse.append(np.mean((y[rows] - model.predict(X[rows])) ** 2))
    return np.mean(mse)


# %% wrong: never resets the mask, so earlier folds stay left out
def cv_error(X, y, lam, folds):
    """Return the cross-validation error of Ridge(alpha=lam) on the given folds."""
    keep = np.ones(len(y), dtype=bool)
    errors = []
    for fold in folds:
        keep[fold] = False
        model = Ridge(alpha=lam).fit(X[keep], y[keep])
        errors.append(np.mean((y[fold] - model.predict(X[fold])) ** 2))
    return np.mean(errors)
