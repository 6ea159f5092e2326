# %% wrong: The model is fitted once on all the rows, so it has already seen every fold.
def cv_error(X, y, lam, folds):
    """Return the cross-validation error of Ridge(alpha=lam) on the given folds."""
    model = Ridge(alpha=lam).fit(X, y)
    return np.mean([np.mean((y[f] - model.predict(X[f])) ** 2) for f in folds])
# %% right: np.delete for the training rows
def cv_error(X, y, lam, folds):
    """Return the cross-validation error of Ridge(alpha=lam) on the given folds."""
    total = 0
    for f in folds:
        m = Ridge(alpha=lam).fit(np.delete(X, f, axis=0), np.delete(y, f))
        total += ((m.predict(X[f]) - y[f]) ** 2).mean()
    return total / len(folds)
# %% wrong: X[-fold] is used as in R to drop rows, but in NumPy it picks rows counted from the end.
def cv_error(X, y, lam, folds):
    """Return the cross-validation error of Ridge(alpha=lam) on the given folds."""
    errs = []
    for idx in folds:
        fit = Ridge(alpha=lam).fit(X[-idx, :], y[-idx])
        errs.append(np.mean((y[idx] - fit.predict(X[idx, :]))**2))
    return(np.mean(errs))
# %% wrong: All the squared misses are pooled, so larger folds count for more.
def cv_error(X, y, lam, folds):
    """Return the cross-validation error of Ridge(alpha=lam) on the given folds."""
    yhat = np.zeros(len(y))
    for fold in folds:
        rest = np.setdiff1d(np.arange(len(y)), fold)
        yhat[fold] = Ridge(alpha=lam).fit(X[rest], y[rest]).predict(X[fold])
    return np.mean((y - yhat) ** 2)
# %% wrong: It averages model.score, which is R squared and not the MSE.
def cv_error(X, y, lam, folds):
    """Return the cross-validation error of Ridge(alpha=lam) on the given folds."""
    scores = []
    for fold in folds:
        train = [i for i in range(len(y)) if i not in fold]
        model = Ridge(alpha=lam)
        model.fit(X[train], y[train])
        scores.append(model.score(X[fold], y[fold]))
    return sum(scores) / len(scores)
# %% wrong: It fits on the fold and measures on all the other rows, the wrong way round.
def cv_error(X, y, lam, folds):
    """Return the cross-validation error of Ridge(alpha=lam) on the given folds."""
    E = np.zeros(len(folds))
    for i in range(len(folds)):
        others = np.concatenate(folds[:i] + folds[i+1:])
        mdl = Ridge(alpha=lam).fit(X[folds[i]], y[folds[i]])
        E[i] = np.mean((mdl.predict(X[others]) - y[others])**2)
    return E.mean()
# %% right: gather the other folds' rows in loops
from sklearn.metrics import mean_squared_error

def cv_error(X, y, lam, folds):
    """Return the cross-validation error of Ridge(alpha=lam) on the given folds."""
    errors = []
    for i in range(len(folds)):
        rows = []
        for j in range(len(folds)):
            if j != i:
                for r in folds[j]:
                    rows.append(r)
        model = Ridge(alpha=lam)
        model.fit(X[rows], y[rows])
        errors.append(mean_squared_error(y[folds[i]], model.predict(X[folds[i]])))
    return sum(errors) / len(errors)
# %% wrong: The mask is never reset, so the training rows dwindle until none are left in the last round.
def cv_error(X, y, lam, folds):
    """Return the cross-validation error of Ridge(alpha=lam) on the given folds."""
    keep = np.ones(len(y), dtype=bool)
    mses = []
    for fold in folds:
        keep[fold] = False
        model = Ridge(alpha=lam).fit(X[keep], y[keep])
        mses.append(np.mean((y[fold] - model.predict(X[fold])) ** 2))
    return np.mean(mses)
# %% wrong: The append is outside the loop, so only the last fold's error is returned.
def cv_error(X, y, lam, folds):
    errs = []
    for f in folds:
        tr = ~np.isin(np.arange(len(y)), f)
        p = Ridge(alpha=lam).fit(X[tr], y[tr]).predict(X[f])
        e = np.mean((p-y[f])**2)
    errs.append(e)
    return np.mean(errs)
# %% wrong: np.delete without an axis flattens X, so the fit raises an error.
def cv_error(X, y, lam, folds):
    """Return the cross-validation error of Ridge(alpha=lam) on the given folds."""
    results = []
    for fold in folds:
        X_rest = np.delete(X, fold)
        y_rest = np.delete(y, fold)
        model = Ridge(alpha=lam).fit(X_rest, y_rest)
        results.append(np.mean((y[fold] - model.predict(X[fold])) ** 2))
    return np.mean(results)
# %% wrong: lam is never passed to Ridge, and the folds' errors are added up instead of averaged.
def cv_error(X, y, lam, folds):
    err = 0
    for f in folds:
        m = Ridge().fit(np.delete(X,f,0), np.delete(y,f))
        err += np.mean((y[f]-m.predict(X[f]))**2)
    return err
# %% wrong: It standardizes the features in each round, although X was to be used as it is.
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
# %% right: boolean mask, fresh in each round
def cv_error(X, y, lam, folds):
    """Return the cross-validation error of Ridge(alpha=lam) on the given folds."""
    def one_round(fold):
        held = np.zeros(len(y), dtype=bool)
        held[fold] = True
        r = y[held] - Ridge(alpha=lam).fit(X[~held], y[~held]).predict(X[held])
        return r @ r / len(r)
    return np.mean(list(map(one_round, folds)))
