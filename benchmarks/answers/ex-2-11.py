# %% wrong: takes the smallest negative score, which is the worst lambda
def choose_and_test(X_train, y_train, X_test, y_test, lams):
    """Return (the λ in lams that cross-validation chooses, the test MSE with that λ)."""
    results = {}
    for l in lams:
        results[l] = cross_val_score(scaled_ridge(l), X_train, y_train, scoring="neg_mean_squared_error").mean()
    best = min(results, key=results.get)
    model = scaled_ridge(best).fit(X_train, y_train)
    return best, np.mean((model.predict(X_test) - y_test)**2)
# %% right: keeps the best so far
def choose_and_test(X_train, y_train, X_test, y_test, lams):
    bestLam = None
    bestErr = float("inf")
    i = 0
    while i < len(lams):
        sc = cross_val_score(scaled_ridge(lams[i]), X_train, y_train, cv=5, scoring="neg_mean_squared_error")
        err = -1 * sum(sc) / 5
        print(lams[i], err)
        if err < bestErr:
            bestErr = err
            bestLam = lams[i]
        i += 1
    final = scaled_ridge(bestLam)
    final.fit(X_train, y_train)
    return bestLam, sum((y_test - final.predict(X_test))**2) / len(y_test)
# %% wrong: refits the last model of the loop, not the best one
def choose_and_test(X_train, y_train, X_test, y_test, lams):
    """Return (the λ in lams that cross-validation chooses, the test MSE with that λ)."""
    # 1. choose
    errs = []
    for lam in lams:
        model = scaled_ridge(lam)
        errs.append(-cross_val_score(model, X_train, y_train, scoring="neg_mean_squared_error").mean())
    best_lam = lams[np.argmin(errs)]
    # 2. refit
    model.fit(X_train, y_train)
    # 3. test
    mse = np.mean((y_test - model.predict(X_test))**2)
    return best_lam, mse
# %% wrong: chooses by the default R squared score AND refits without scaling
def choose_and_test(X_train, y_train, X_test, y_test, lams):
    s=[np.mean(cross_val_score(scaled_ridge(l),X_train,y_train,cv=5)) for l in lams]
    l=lams[s.index(max(s))]
    m=Ridge(alpha=l).fit(X_train,y_train)
    return l,((m.predict(X_test)-y_test)**2).mean()
# %% wrong: never updates the best error, so the last lambda always wins
def choose_and_test(X_train, y_train, X_test, y_test, lams):
    lowest = np.inf
    chosen = lams[0]
    for lam in lams:
        scores = cross_val_score(scaled_ridge(lam), X_train, y_train, scoring="neg_mean_squared_error")
        cv_mse = abs(scores.mean())
        if cv_mse < lowest:
            chosen = lam
            lowest_error = cv_mse
    pipe = scaled_ridge(chosen).fit(X_train, y_train)
    y_hat = pipe.predict(X_test)
    return (chosen, np.mean((y_hat - y_test) ** 2))
# %% right: sorts pairs of error and lambda
from sklearn.metrics import mean_squared_error

def choose_and_test(X_train, y_train, X_test, y_test, lams):
    """Return (the λ in lams that cross-validation chooses, the test MSE with that λ)."""
    table = []
    for lam in lams:
        neg = cross_val_score(scaled_ridge(lam), X_train, y_train, scoring='neg_mean_squared_error')
        table.append((np.abs(neg).mean(), lam))
    table.sort()
    winner = table[0][1]
    #winner = table[-1][1]
    pred = scaled_ridge(winner).fit(X_train, y_train).predict(X_test)
    return winner, mean_squared_error(y_test, pred)
# %% wrong: returns the position of the best lambda AND fits the final model on the test set
def choose_and_test(X_train, y_train, X_test, y_test, lams):
    cv = np.zeros(len(lams))
    for i in range(len(lams)):
        cv[i] = -np.mean(cross_val_score(scaled_ridge(lams[i]), X_train, y_train, scoring="neg_mean_squared_error"))
    best = cv.argmin()
    mdl = scaled_ridge(lams[best])
    mdl.fit(X_test, y_test)
    test_mse = np.mean((mdl.predict(X_test) - y_test)**2)
    return best, test_mse
# %% wrong: measures the test error by cross-validating on the test set
def choose_and_test(X_train, y_train, X_test, y_test, lams):
    """Return (the λ in lams that cross-validation chooses, the test MSE with that λ)."""
    def error(model, X, y):
        return -cross_val_score(model, X, y, scoring="neg_mean_squared_error").mean()
    lam = min(lams, key=lambda l: error(scaled_ridge(l), X_train, y_train))
    model = scaled_ridge(lam).fit(X_train, y_train)
    return lam, error(model, X_test, y_test)
# %% wrong: searches the notebook's candidates in place of lams AND returns the root of the MSE
def choose_and_test(X_train, y_train, X_test, y_test, lams):
    # YOUR CODE HERE
    means = []
    for c in candidates:
        five = cross_val_score(scaled_ridge(c), X_train, y_train, scoring="neg_mean_squared_error")
        means.append(-five.mean())
    pick = candidates[int(np.argmin(means))]
    miss = scaled_ridge(pick).fit(X_train, y_train).predict(X_test) - y_test
    return pick, np.sqrt(np.mean(miss**2))
# %% right: highest negative score
def choose_and_test(X_train, y_train, X_test, y_test, lams):
    # higher = better because of the minus
    S=np.array([cross_val_score(scaled_ridge(a),X_train,y_train,scoring="neg_mean_squared_error") for a in lams])
    a=lams[S.mean(axis=1).argmax()]
    r=y_test-scaled_ridge(a).fit(X_train,y_train).predict(X_test)
    return a,r@r/len(r)
