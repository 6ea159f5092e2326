# %% wrong: fits on all the rows, the fold included
def cv_error(X, y, lam, folds):
    """Return the cross-validation error of Ridge(alpha=lam) on the given folds."""
    errs = []
    for f in folds:
        X_rest = np.delete(X, f, axis=0)
        y_rest = np.delete(y, f)
        model = Ridge(alpha=lam)
        model.fit(X, y)
        errs.append(np.mean((model.predict(X[f]) - y[f])**2))
    return np.mean(errs)
# %% wrong: pools all squared errors, so larger folds count more
def cv_error(X, y, lam, folds):
    preds = np.zeros(len(y))
    for fold in folds:
        others = [i for i in range(len(y)) if i not in fold]
        preds[fold] = Ridge(alpha=lam).fit(X[others], y[others]).predict(X[fold])
    return ((y - preds)**2).mean()
# %% wrong: uses ~ on row numbers as if they were a mask
def cv_error(X, y, lam, folds):
    """Return the cross-validation error of Ridge(alpha=lam) on the given folds."""
    # YOUR CODE HERE
    total=0
    for idx in folds:
        r=Ridge(alpha=lam).fit(X[~idx],y[~idx])
        total+=np.mean((y[idx]-r.predict(X[idx]))**2)
    return total/len(folds)
# %% wrong: the append is outside the loop, so only the last fold counts
def cv_error(X, y, lam, folds):
    """Return the cross-validation error of Ridge(alpha=lam) on the given folds."""
    mseList = []
    for i in range(len(folds)):
        valIdx = folds[i]
        trainIdx = np.concatenate(folds[:i] + folds[i+1:])
        reg = Ridge(alpha = lam)
        reg.fit(X[trainIdx], y[trainIdx])
        yHat = reg.predict(X[valIdx])
        mse = np.mean((y[valIdx] - yHat) ** 2)
    mseList.append(mse)
    return sum(mseList) / len(mseList)
# %% wrong: the mask is never reset, so earlier folds stay out of training AND uses the R squared score instead of the MSE
def cv_error(X, y, lam, folds):
    keep = np.ones(len(X), dtype=bool)
    scores = []
    for fold in folds:
        keep[fold] = False
        if keep.sum() == 0:
            break
        m = Ridge(alpha=lam).fit(X[keep], y[keep])
        scores.append(m.score(X[fold], y[fold]))
    return np.mean(scores)
# %% wrong: trains on the fold and tests on the rest AND always divides by 5
from sklearn.metrics import mean_squared_error
def cv_error(X, y, lam, folds):
    """Return the cross-validation error of Ridge(alpha=lam) on the given folds."""
    k = 5
    err = 0.0
    for train in folds:
        test = np.setdiff1d(np.arange(len(y)), train)
        model = Ridge(alpha=lam).fit(X[train], y[train])
        err = err + mean_squared_error(y[test], model.predict(X[test]))
    return err / k
# %% wrong: makes its own folds rather than using the given ones AND keeps scikit-learn's minus sign
from sklearn.model_selection import cross_val_score
def cv_error(X, y, lam, folds):
    #for fold in folds:
    s = cross_val_score(Ridge(alpha=lam), X, y, cv=len(folds), scoring="neg_mean_squared_error")
    return s.mean()
# %% right: sorts rows into lists one by one
def cv_error(X, y, lam, folds):
    """Return the cross-validation error of Ridge(alpha=lam) on the given folds."""
    allErrors = []
    for fold in folds:
        Xa = []; ya = []; Xb = []; yb = []
        for r in range(len(X)):
            if r in fold:
                Xb.append(X[r]); yb.append(y[r])
            else:
                Xa.append(X[r]); ya.append(y[r])
        model = Ridge(alpha=lam)
        model.fit(Xa, ya)
        p = model.predict(Xb)
        e = 0
        for i in range(len(yb)):
            e += (yb[i] - p[i]) ** 2
        allErrors.append(e / len(yb))
    return sum(allErrors) / len(allErrors)
# %% right: np.delete, with one model refitted
def cv_error(X, y, lam, folds):
    m=Ridge(lam)
    return np.mean([np.mean((m.fit(np.delete(X,f,0),np.delete(y,f)).predict(X[f])-y[f])**2) for f in folds])
# %% right: set difference and mean_squared_error, with prints
from sklearn import metrics
def cv_error(X, y, lam, folds):
    res = np.zeros(len(folds))
    for num, val in enumerate(folds):
        tr = list(set(range(X.shape[0])) - set(val))
        fit = Ridge(alpha=lam).fit(X[tr, :], y[tr])
        res[num] = metrics.mean_squared_error(y[val], fit.predict(X[val, :]))
        print("fold", num+1, res[num])
    return res.mean()
