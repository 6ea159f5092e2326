# %% right: delete the fold
def cv_error(X, y, lam, folds):
    errors = []
    for fold in folds:
        rest = np.delete(np.arange(len(y)), fold)
        model = Ridge(alpha=lam).fit(X[rest], y[rest])
        miss = model.predict(X[fold]) - y[fold]
        errors.append(np.mean(miss**2))
    return np.mean(errors)


# %% right: a mask
def cv_error(X, y, lam, folds):
    errors = []
    for fold in folds:
        rest = ~np.isin(np.arange(len(y)), fold)
        model = Ridge(alpha=lam).fit(X[rest], y[rest])
        miss = model.predict(X[fold]) - y[fold]
        errors.append(np.mean(miss**2))
    return np.mean(errors)


# %% right: join the other folds
def cv_error(X, y, lam, folds):
    errors = []
    for fold in folds:
        rest = np.concatenate([other for other in folds if other is not fold])
        model = Ridge(alpha=lam).fit(X[rest], y[rest])
        miss = model.predict(X[fold]) - y[fold]
        errors.append(np.mean(miss**2))
    return np.mean(errors)


# %% right: a list comprehension
def cv_error(X, y, lam, folds):
    errors = []
    for fold in folds:
        rest = [row for row in range(len(y)) if row not in fold]
        model = Ridge(alpha=lam).fit(X[rest], y[rest])
        miss = model.predict(X[fold]) - y[fold]
        errors.append(np.mean(miss**2))
    return float(sum(errors) / len(errors))


# %% right: ridge by hand
def cv_error(X, y, lam, folds):
    total = 0
    for fold in folds:
        A, b = np.delete(X, fold, axis=0), np.delete(y, fold)
        C = A - A.mean(axis=0)
        w = np.linalg.solve(C.T @ C + lam * np.eye(X.shape[1]), C.T @ b)
        total += np.mean((b.mean() + (X[fold] - A.mean(axis=0)) @ w - y[fold]) ** 2)
    return total / len(folds)


# %% right: scikit-learn's cross_val_score
from sklearn.model_selection import cross_val_score
def cv_error(X, y, lam, folds):
    pairs = [(np.delete(np.arange(len(y)), fold), fold) for fold in folds]
    return -cross_val_score(Ridge(lam), X, y, cv=pairs, scoring="neg_mean_squared_error").mean()


# %% mistake: Scores training rows
def cv_error(X, y, lam, folds):
    errors = []
    for fold in folds:
        rest = np.delete(np.arange(len(y)), fold)
        model = Ridge(alpha=lam).fit(X[rest], y[rest])
        miss = model.predict(X[rest]) - y[rest]
        errors.append(np.mean(miss**2))
    return np.mean(errors)


# %% mistake: Scores training rows
def cv_error(X, y, lam, folds):
    errors = []
    for fold in folds:
        rest = np.arange(len(y))
        model = Ridge(alpha=lam).fit(X[rest], y[rest])
        miss = model.predict(X[fold]) - y[fold]
        errors.append(np.mean(miss**2))
    return np.mean(errors)


# %% mistake: Fits on the fold
def cv_error(X, y, lam, folds):
    errors = []
    for fold in folds:
        rest = np.delete(np.arange(len(y)), fold)
        model = Ridge(alpha=lam).fit(X[fold], y[fold])
        miss = model.predict(X[rest]) - y[rest]
        errors.append(np.mean(miss**2))
    return np.mean(errors)


# %% mistake: ~ used on row numbers
def cv_error(X, y, lam, folds):
    errors = []
    for fold in folds:
        rest = ~fold
        model = Ridge(alpha=lam).fit(X[rest], y[rest])
        miss = model.predict(X[fold]) - y[fold]
        errors.append(np.mean(miss**2))
    return np.mean(errors)


# %% mistake: Sum for mean
def cv_error(X, y, lam, folds):
    errors = []
    for fold in folds:
        rest = np.delete(np.arange(len(y)), fold)
        model = Ridge(alpha=lam).fit(X[rest], y[rest])
        miss = model.predict(X[fold]) - y[fold]
        errors.append(np.mean(miss**2))
    return sum(errors)


# %% mistake: Sum for mean within a fold
def cv_error(X, y, lam, folds):
    errors = []
    for fold in folds:
        rest = np.delete(np.arange(len(y)), fold)
        model = Ridge(alpha=lam).fit(X[rest], y[rest])
        miss = model.predict(X[fold]) - y[fold]
        errors.append(np.sum(miss**2))
    return np.mean(errors)


# %% mistake: Last fold only
def cv_error(X, y, lam, folds):
    errors = []
    for fold in folds:
        rest = np.delete(np.arange(len(y)), fold)
        model = Ridge(alpha=lam).fit(X[rest], y[rest])
        miss = model.predict(X[fold]) - y[fold]
        errors.append(np.mean(miss**2))
    return np.mean(miss**2)


# %% mistake: First fold only
def cv_error(X, y, lam, folds):
    errors = []
    for fold in folds:
        rest = np.delete(np.arange(len(y)), fold)
        model = Ridge(alpha=lam).fit(X[rest], y[rest])
        miss = model.predict(X[fold]) - y[fold]
        errors.append(np.mean(miss**2))
        return np.mean(errors)


# %% mistake: Not one round for each fold
def cv_error(X, y, lam, folds):
    errors = []
    for fold in folds[1:]:
        rest = np.delete(np.arange(len(y)), fold)
        model = Ridge(alpha=lam).fit(X[rest], y[rest])
        miss = model.predict(X[fold]) - y[fold]
        errors.append(np.mean(miss**2))
    return np.mean(errors)


# %% mistake: Mean over rows, not folds
def cv_error(X, y, lam, folds):
    errors = []
    for fold in folds:
        rest = np.delete(np.arange(len(y)), fold)
        model = Ridge(alpha=lam).fit(X[rest], y[rest])
        miss = model.predict(X[fold]) - y[fold]
        errors.append(np.sum(miss**2))
    return sum(errors) / len(y)


# %% mistake: Square root taken
def cv_error(X, y, lam, folds):
    errors = []
    for fold in folds:
        rest = np.delete(np.arange(len(y)), fold)
        model = Ridge(alpha=lam).fit(X[rest], y[rest])
        miss = model.predict(X[fold]) - y[fold]
        errors.append(np.sqrt(np.mean(miss**2)))
    return np.mean(errors)


# %% mistake: R² for the MSE
def cv_error(X, y, lam, folds):
    errors = []
    for fold in folds:
        rest = np.delete(np.arange(len(y)), fold)
        model = Ridge(alpha=lam).fit(X[rest], y[rest])
        miss = model.predict(X[fold]) - y[fold]
        errors.append(model.score(X[fold], y[fold]))
    return np.mean(errors)


# %% mistake: λ not passed on
def cv_error(X, y, lam, folds):
    errors = []
    for fold in folds:
        rest = np.delete(np.arange(len(y)), fold)
        model = Ridge().fit(X[rest], y[rest])
        miss = model.predict(X[fold]) - y[fold]
        errors.append(np.mean(miss**2))
    return np.mean(errors)


# %% mistake: Folds not used as given
def cv_error(X, y, lam, folds):
    errors = []
    for fold in np.array_split(np.arange(len(y)), len(folds)):
        rest = np.delete(np.arange(len(y)), fold)
        model = Ridge(alpha=lam).fit(X[rest], y[rest])
        miss = model.predict(X[fold]) - y[fold]
        errors.append(np.mean(miss**2))
    return np.mean(errors)


# %% mistake: No intercept
def cv_error(X, y, lam, folds):
    errors = []
    for fold in folds:
        rest = np.delete(np.arange(len(y)), fold)
        model = Ridge(alpha=lam, fit_intercept=False).fit(X[rest], y[rest])
        miss = model.predict(X[fold]) - y[fold]
        errors.append(np.mean(miss**2))
    return np.mean(errors)


# %% mistake: Mean not taken
def cv_error(X, y, lam, folds):
    errors = []
    for fold in folds:
        rest = np.delete(np.arange(len(y)), fold)
        model = Ridge(alpha=lam).fit(X[rest], y[rest])
        miss = model.predict(X[fold]) - y[fold]
        errors.append(np.mean(miss**2))
    return errors


# %% mistake: Uses a notebook variable
def cv_error(X, y, lam, folds):
    errors = []
    for fold in folds:
        rest = np.delete(np.arange(len(y)), fold)
        model = Ridge(alpha=lam).fit(X_train[rest], y_train[rest])
        miss = model.predict(X_train[fold]) - y_train[fold]
        errors.append(np.mean(miss**2))
    return np.mean(errors)


# %% mistake: Not attempted
def cv_error(X, y, lam, folds):
    # YOUR CODE HERE
    raise NotImplementedError()


# %% mistake: λ not passed on; Sum for mean
# It never passes lam to Ridge, and adds up the folds' errors instead of averaging them.
def cv_error(X, y, lam, folds):
    """Return the cross-validation error of Ridge(alpha=lam) on the given folds."""
    error = 0
    for fold in folds:
        train = np.setdiff1d(np.arange(len(X)), fold)
        model = Ridge().fit(X[train], y[train])
        error += np.mean((y[fold] - model.predict(X[fold])) ** 2)
    return error


# %% right: boolean mask in a helper
def cv_error(X, y, lam, folds):
    """Return the cross-validation error of Ridge(alpha=lam) on the given folds."""
    def one(f):
        out = np.isin(np.arange(len(X)), f)
        m = Ridge(alpha=lam).fit(X[~out], y[~out])
        return np.mean((X[out] @ m.coef_ + m.intercept_ - y[out]) ** 2)
    return float(np.mean(list(map(one, folds))))


# %% mistake: First fold only
# Returns inside the loop, after the first fold.
def cv_error(X, y, lam, folds):
    """Return the cross-validation error of Ridge(alpha=lam) on the given folds."""
    errs = []
    for f in folds:
        m = Ridge(alpha=lam).fit(np.delete(X, f, axis=0), np.delete(y, f))
        errs.append(np.mean((y[f] - m.predict(X[f])) ** 2))
        return np.mean(errs)


# %% mistake: Mean over rows, not folds
# Pools all squared errors, so larger folds count for more.
def cv_error(X, y, lam, folds):
    """Return the cross-validation error of Ridge(alpha=lam) on the given folds."""
    pred = np.zeros(len(y))
    for f in folds:
        pred[f] = Ridge(alpha=lam).fit(np.delete(X, f, 0), np.delete(y, f)).predict(X[f])
    return np.mean((y - pred) ** 2)


# %% mistake: ~ used on row numbers
# Applies ~ to integer row numbers as if they were a mask.
def cv_error(X, y, lam, folds):
    """Return the cross-validation error of Ridge(alpha=lam) on the given folds."""
    errs = []
    for f in folds:
        m = Ridge(alpha=lam).fit(X[~f], y[~f])
        errs.append(np.mean((y[f] - m.predict(X[f])) ** 2))
    return np.mean(errs)


# %% mistake: Trains on the wrong rows
# Assumes that each fold is a block of neighbouring rows.
def cv_error(X, y, lam, folds):
    """Return the cross-validation error of Ridge(alpha=lam) on the given folds."""
    errs = []
    for f in folds:
        lo, hi = f.min(), f.max() + 1
        m = Ridge(alpha=lam).fit(np.vstack([X[:lo], X[hi:]]), np.r_[y[:lo], y[hi:]])
        errs.append(np.mean((y[f] - m.predict(X[f])) ** 2))
    return np.mean(errs)


# %% mistake: λ not passed on; Sum for mean
# Never passes lam to Ridge, and sums the fold errors instead of averaging.
def cv_error(X, y, lam, folds):
    """Return the cross-validation error of Ridge(alpha=lam) on the given folds."""
    error = 0
    for f in folds:
        m = Ridge().fit(np.delete(X, f, 0), np.delete(y, f))
        error += np.mean((y[f] - m.predict(X[f])) ** 2)
    return error


# %% right: collects the other folds in loops
def cv_error(X, y, lam, folds):
    """Return the cross-validation error of Ridge(alpha=lam) on the given folds."""
    total = 0.0
    for i in range(len(folds)):
        trainRows = []
        for j in range(len(folds)):
            if j != i:
                trainRows.extend(folds[j])
        model = Ridge(alpha=lam).fit(X[trainRows], y[trainRows])
        foldSum = 0.0
        for row in folds[i]:
            foldSum += (model.predict([X[row]])[0] - y[row]) ** 2
        total += foldSum / len(folds[i])
    return total / len(folds)


# %% mistake: Minus used to leave rows out
# Uses R's negative indexing to drop rows, which instead selects rows from the end.
def cv_error(X, y, lam, folds):
    """Return the cross-validation error of Ridge(alpha=lam) on the given folds."""
    mse = []
    for f in folds:
        fit = Ridge(alpha=lam).fit(X[-f], y[-f])
        mse.append(np.mean((y[f] - fit.predict(X[f]))**2))
    return np.mean(mse)


# %% mistake: Another model than Ridge
def cv_error(X, y, lam, folds):
    from sklearn.linear_model import Lasso
    errors = []
    for f in folds:
        model = Lasso(alpha=lam).fit(np.delete(X, f, 0), np.delete(y, f))
        errors.append(np.mean((model.predict(X[f]) - y[f]) ** 2))
    return np.mean(errors)


# %% mistake: Trains on the wrong rows
def cv_error(X, y, lam, folds):
    """Return the cross-validation error of Ridge(alpha=lam) on the given folds."""
    keep = np.ones(len(y), dtype=bool)
    out = []
    for fold in folds:
        keep[fold] = False
        model = Ridge(alpha=lam).fit(X[keep], y[keep])
        out.append(((model.predict(X[fold]) - y[fold]) ** 2).mean())
    return np.mean(out)

# %% mistake: Trains on the wrong rows
# It trains on the previous fold alone.
def cv_error(X, y, lam, folds):
    errors = []
    for i, fold in enumerate(folds):
        model = Ridge(alpha=lam).fit(X[folds[i - 1]], y[folds[i - 1]])
        errors.append(np.mean((model.predict(X[fold]) - y[fold]) ** 2))
    return np.mean(errors)

# %% mistake: Folds not used as given; Wrong sign
# ignores the given folds AND returns minus the MSE
from sklearn.model_selection import cross_val_score
def cv_error(X, y, lam, folds):
    """Return the cross-validation error of Ridge(alpha=lam) on the given folds."""
    s = cross_val_score(Ridge(alpha=lam), X, y, cv=len(folds), scoring="neg_mean_squared_error")
    return s.mean()

# %% mistake: Not one round for each fold; Divides by the wrong count
# skips the first fold AND always divides by 5
def cv_error(X, y, lam, folds):
    """Return the cross-validation error of Ridge(alpha=lam) on the given folds."""
    tot = 0
    for i in range(1, len(folds)):
        train = np.hstack(folds[:i] + folds[i+1:])
        p = Ridge(lam).fit(X[train], y[train]).predict(X[folds[i]])
        tot = tot + np.mean((p - y[folds[i]])**2)
    return tot / 5

# %% mistake: Misses not squared; Mean not taken
# averages absolute misses AND returns the list of fold errors
def cv_error(X, y, lam, folds):
    """Return the cross-validation error of Ridge(alpha=lam) on the given folds."""
    cv = []
    for rows in folds:
        other = list(set(range(len(y))) - set(rows))
        reg = Ridge(alpha=lam).fit(X[other], y[other])
        cv.append(np.abs(reg.predict(X[rows]) - y[rows]).mean())
    return cv

# %% mistake: Rows not taken out of the table
# np.delete without an axis flattens X
def cv_error(X, y, lam, folds):
    """Return the cross-validation error of Ridge(alpha=lam) on the given folds."""
    # YOUR CODE HERE
    MSE = []
    for fold in folds:
        X_tr = np.delete(X, fold)
        y_tr = np.delete(y, fold)
        model = Ridge(alpha=lam).fit(X_tr, y_tr)
        MSE.append(np.mean((y[fold] - model.predict(X[fold]))**2))
    return np.mean(MSE)

# %% mistake: Features scaled
# It standardizes the features in each round, although X was to be used as it is.
def cv_error(X, y, lam, folds):
    """Return the cross-validation error of Ridge(alpha=lam) on the given folds."""
    out = []
    for val in folds:
        tr = np.setdiff1d(np.arange(len(X)), val)
        mu, sd = X[tr].mean(axis=0), X[tr].std(axis=0)  # training rows only!
        sd[sd < 1e-12] = 1
        model = Ridge(alpha=lam).fit((X[tr] - mu) / sd, y[tr])
        out.append(np.mean((y[val] - model.predict((X[val] - mu) / sd)) ** 2))
    return np.mean(out)
