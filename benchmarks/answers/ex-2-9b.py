# %% wrong: uses ~ on row numbers as though they were a mask
def cv_error(X, y, lam, folds):
    """Return the cross-validation error of Ridge(alpha=lam) on the given folds."""
    errs = []
    for f in folds:
        m = Ridge(alpha=lam).fit(X[~f], y[~f])
        errs.append(np.mean((m.predict(X[f]) - y[f])**2))
    return np.mean(errs)

# %% wrong: uses R's minus indexing to leave the fold out
def cv_error(X, y, lam, folds):
    """Return the cross-validation error of Ridge(alpha=lam) on the given folds."""
    k = len(folds)
    mse = np.zeros(k)
    for i in range(k):
        idx = folds[i]
        fit = Ridge(alpha=lam).fit(X[-idx,], y[-idx])
        mse[i] = np.mean((y[idx] - fit.predict(X[idx,]))**2)
    return mse.mean()

# %% wrong: pools all rows, so larger folds count more
def cv_error(X, y, lam, folds):
    """Return the cross-validation error of Ridge(alpha=lam) on the given folds."""
    preds = np.zeros(len(y))
    for fold in folds:
        train = [i for i in range(len(y)) if i not in fold]
        model = Ridge(alpha=lam)
        model.fit(X[train], y[train])
        preds[fold] = model.predict(X[fold])
    return np.mean((y - preds)**2)

# %% wrong: ignores the given folds and uses only their number
def cv_error(X, y, lam, folds):
    """Return the cross-validation error of Ridge(alpha=lam) on the given folds."""
    from sklearn.model_selection import cross_val_score
    s = cross_val_score(Ridge(alpha=lam), X, y, cv=len(folds), scoring="neg_mean_squared_error")
    return -s.mean()

# %% wrong: does not reset the mask between folds
def cv_error(X, y, lam, folds):
    """Return the cross-validation error of Ridge(alpha=lam) on the given folds."""
    keep = np.ones(len(y), dtype=bool)
    total = 0
    for fold in folds:
        keep[fold] = False
        r = Ridge(alpha=lam).fit(X[keep], y[keep])
        total += ((r.predict(X[fold]) - y[fold])**2).mean()
    return total / len(folds)

# %% wrong: fits on all the rows AND returns the sum of the errors
def cv_error(X, y, lam, folds):
    """Return the cross-validation error of Ridge(alpha=lam) on the given folds."""
    model = Ridge(alpha=lam)
    model.fit(X, y)
    error = 0
    for f in folds:
        diff = y[f] - model.predict(X[f])
        error = error + np.mean(diff**2)
    return error

# %% wrong: never passes lam AND averages R squared in place of the MSE
def cv_error(X, y, lam, folds):
    """Return the cross-validation error of Ridge(alpha=lam) on the given folds."""
    scores = []
    for val in folds:
        Xtr = np.delete(X, val, axis=0)
        ytr = np.delete(y, val)
        reg = Ridge()
        reg.fit(Xtr, ytr)
        scores.append(reg.score(X[val], y[val]))
    return sum(scores)/len(scores)

# %% right: joins the other folds
def cv_error(X, y, lam, folds):
    """Return the cross-validation error of Ridge(alpha=lam) on the given folds."""
    MSEs = []
    for i in range(len(folds)):
        others = []
        for j in range(len(folds)):
            if j != i:
                others.extend(folds[j])
        mod = Ridge(lam).fit(X[others], y[others])
        d = mod.predict(X[folds[i]]) - y[folds[i]]
        MSEs.append(sum(d*d)/len(d))
    return sum(MSEs)/len(MSEs)

# %% right: cross_val_score on the given splits
def cv_error(X, y, lam, folds):
    """Return the cross-validation error of Ridge(alpha=lam) on the given folds."""
    from sklearn.model_selection import cross_val_score
    cv = [(np.setdiff1d(np.arange(len(X)), f), f) for f in folds]
    return abs(cross_val_score(Ridge(alpha=lam), X, y, cv=cv, scoring='neg_mean_squared_error').mean())

# %% right: isin mask and one reused model
def cv_error(X, y, lam, folds):
    """Return the cross-validation error of Ridge(alpha=lam) on the given folds."""
    model = Ridge(alpha=lam)
    e = 0.0
    for f in folds:
        held = np.isin(range(len(y)), f)
        model.fit(X[~held], y[~held])
        e += np.square(y[held] - model.predict(X[held])).mean() / len(folds)
    return e
