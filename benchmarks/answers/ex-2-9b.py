# %% wrong: fits once on all the rows, including the fold
def cv_error(X, y, lam, folds):
    """Return the cross-validation error of Ridge(alpha=lam) on the given folds."""
    errors = []
    for fold in folds:
        X_rest = np.delete(X, fold, axis=0)
        y_rest = np.delete(y, fold)
        model = Ridge(alpha=lam).fit(X, y)
        errors.append(np.mean((model.predict(X[fold]) - y[fold])**2))
    return np.mean(errors)
# %% right: lists the other rows by hand
def cv_error(X, y, lam, folds):
    total = 0
    for f in folds:
        others = [i for i in range(len(y)) if i not in f]
        reg = Ridge(alpha = lam)
        reg.fit(X[others], y[others])
        diff = reg.predict(X[f]) - y[f]
        total = total + sum(diff*diff)/len(f)
    return total/len(folds)
# %% wrong: pools all squared misses, so bigger folds count more
def cv_error(X, y, lam, folds):
    """Return the cross-validation error of Ridge(alpha=lam) on the given folds."""
    preds = np.zeros(len(y))
    for val in folds:
        tr = np.setdiff1d(np.arange(len(y)), val)
        preds[val] = Ridge(alpha=lam).fit(X[tr], y[tr]).predict(X[val])
    return ((y - preds)**2).mean()
# %% wrong: uses ~ on row numbers as if they were a mask
def cv_error(X, y, lam, folds):
    mses=[]
    for idx in folds:
        m=Ridge(alpha=lam).fit(X[~idx],y[~idx])
        mses+=[np.mean((y[idx]-m.predict(X[idx]))**2)]
    return sum(mses)/len(mses)
# %% wrong: uses score, which is R squared, as the error AND never passes lam to Ridge
def cv_error(X, y, lam, folds):
    # YOUR CODE HERE
    model = Ridge()
    scores = []
    for i in range(len(folds)):
        test = folds[i]
        train = np.concatenate(folds[:i] + folds[i+1:])
        model.fit(X[train], y[train])
        scores.append(model.score(X[test], y[test]))
    return np.mean(scores)
# %% right: a boolean mask and mean_squared_error
from sklearn.metrics import mean_squared_error
def cv_error(X, y, lam, folds):
    """Return the cross-validation error of Ridge(alpha=lam) on the given folds."""
    errs = np.zeros(len(folds))
    for k, rows in enumerate(folds):
        held = np.isin(np.arange(X.shape[0]), rows)
        fit = Ridge(lam).fit(X[~held, :], y[~held])
        errs[k] = mean_squared_error(y[held], fit.predict(X[held, :]))
        # print(k, errs[k])
    return errs.mean()
# %% wrong: trains on the fold and measures on the rest AND always divides by five
def cv_error(X, y, lam, folds):
    s = 0
    for fold in folds:
        X1, y1 = X[fold], y[fold]
        X2, y2 = np.delete(X, fold, 0), np.delete(y, fold, 0)
        r = Ridge(alpha=lam)
        r.fit(X1, y1)
        s += np.mean((r.predict(X2) - y2) ** 2)
    return s / 5
# %% wrong: appends outside the loop, so only the last fold counts
def cv_error(X, y, lam, folds):
    """Return the cross-validation error of Ridge(alpha=lam) on the given folds."""
    all_mse = []
    for i, valRows in enumerate(folds):
        trainRows = []
        for j, other in enumerate(folds):
            if j != i:
                trainRows.extend(other)
        model = Ridge(alpha=lam).fit(X[trainRows], y[trainRows])
        mse = np.mean((y[valRows] - model.predict(X[valRows]))**2)
    all_mse.append(mse)
    return np.mean(all_mse)
# %% wrong: treats each fold as a block of neighbouring rows
def cv_error(X, y, lam, folds):
    e = []
    start = 0
    for f in folds:
        end = start + len(f)
        Xtr = np.vstack((X[:start], X[end:]))
        ytr = np.hstack((y[:start], y[end:]))
        p = Ridge(alpha=lam).fit(Xtr, ytr).predict(X[start:end])
        e.append(np.mean((p - y[start:end])**2))
        start = end
    return np.mean(e)
# %% right: a helper for one fold, with np.delete
def one_fold(X, y, lam, f):
    m = Ridge(alpha=lam).fit(np.delete(X, f, axis=0), np.delete(y, f))
    return np.mean(np.square(m.predict(X[f]) - y[f]))

def cv_error(X, y, lam, folds):
    return float(np.mean([one_fold(X, y, lam, f) for f in folds]))
