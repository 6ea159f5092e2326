# %% wrong: forgets the minus sign and so picks the worst value
def choose_and_test(X_train, y_train, X_test, y_test, lams):
    """Return (the λ in lams that cross-validation chooses, the test MSE with that λ)."""
    errors = []
    for lam in lams:
        errors.append(cross_val_score(scaled_ridge(lam), X_train, y_train, scoring="neg_mean_squared_error").mean())
    best = lams[errors.index(min(errors))]
    model = scaled_ridge(best)
    model.fit(X_train, y_train)
    return best, np.mean((model.predict(X_test) - y_test)**2)
# %% wrong: refits the last model of the loop instead of the best
def choose_and_test(X_train, y_train, X_test, y_test, lams):
    bestErr = float("inf")
    bestLam = None
    for l in lams:
        model = scaled_ridge(l)
        err = -1 * np.mean(cross_val_score(model, X_train, y_train, cv=5, scoring="neg_mean_squared_error"))
        if (err < bestErr):
            bestErr = err
            bestLam = l
    # refit
    model.fit(X_train, y_train)
    diff = y_test - model.predict(X_test)
    return bestLam, np.mean(diff * diff)
# %% wrong: never updates the best error, so it keeps the last value that beats the first
def choose_and_test(X_train, y_train, X_test, y_test, lams):
    """Return (the λ in lams that cross-validation chooses, the test MSE with that λ)."""
    def cv(l):
        return abs(cross_val_score(scaled_ridge(l),X_train,y_train,scoring='neg_mean_squared_error').mean())
    winner=lams[0]
    lowest=cv(winner)
    for i in range(1,len(lams)):
        e=cv(lams[i])
        if e<lowest:
            winner=lams[i]
    p=scaled_ridge(winner).fit(X_train,y_train).predict(X_test)
    return winner,sum((p-y_test)**2)/len(p)
# %% wrong: the final model is a plain Ridge without scaling
from sklearn.metrics import mean_squared_error
def choose_and_test(X_train, y_train, X_test, y_test, lams):
    # 1. choose
    d = {}
    for lam in lams:
        d[lam] = -cross_val_score(scaled_ridge(lam), X_train, y_train, scoring="neg_mean_squared_error", cv=5).mean()
    chosen = min(d, key=d.get)
    # 2. refit
    final = Ridge(alpha=chosen).fit(X_train, y_train)
    # 3. test
    return chosen, mean_squared_error(y_test, final.predict(X_test))
# %% wrong: chooses by the default R squared score AND reports the R squared on the test set
def choose_and_test(X_train, y_train, X_test, y_test, lams):
    """Return (the λ in lams that cross-validation chooses, the test MSE with that λ)."""
    s = [cross_val_score(scaled_ridge(l), X_train, y_train, cv=5).mean() for l in lams]
    l = lams[np.argmax(s)]
    test_mse = scaled_ridge(l).fit(X_train, y_train).score(X_test, y_test)
    return l, test_mse
# %% wrong: returns the position in the list instead of the value AND refits on the test set
def choose_and_test(X_train, y_train, X_test, y_test, lams):
    cvErr = np.zeros(len(lams));
    for i in range(len(lams)):
        cvErr[i] = np.mean(-cross_val_score(scaled_ridge(lams[i]), X_train, y_train, scoring="neg_mean_squared_error"));
    best = np.argmin(cvErr);
    mdl = scaled_ridge(lams[best]).fit(X_test, y_test);
    mse = np.mean((mdl.predict(X_test) - y_test)**2);
    return best, mse
# %% wrong: loops over the notebook's candidates instead of lams AND returns the root of the MSE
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
# %% right: keeps the highest negative score in a loop
def choose_and_test(X_train, y_train, X_test, y_test, lams):
    """Return (the λ in lams that cross-validation chooses, the test MSE with that λ)."""
    best_score = None
    for i in range(0, len(lams)):
        scores = cross_val_score(scaled_ridge(lams[i]), X_train, y_train, scoring="neg_mean_squared_error", cv=5)
        avg = sum(scores) / 5
        print("lambda", lams[i], "cv", -avg)
        if best_score == None or avg > best_score:
            best_score = avg
            best_i = i
    m = scaled_ridge(lams[best_i])
    m.fit(X_train, y_train)
    pred = m.predict(X_test)
    total = 0
    for a, b in zip(pred, y_test):
        total += (a - b) ** 2
    return (lams[best_i], total / len(y_test))
# %% right: max with a key
def choose_and_test(X_train, y_train, X_test, y_test, lams):
    L=max(lams,key=lambda l:cross_val_score(scaled_ridge(l),X_train,y_train,scoring="neg_mean_squared_error").mean())
    return L,((scaled_ridge(L).fit(X_train,y_train).predict(X_test)-y_test)**2).mean()
# %% right: explicit KFold and a sorted table
from sklearn.model_selection import KFold
from sklearn.metrics import mean_squared_error

def choose_and_test(X_train, y_train, X_test, y_test, lams):
    # kf = KFold(5, shuffle=True)
    kf = KFold(n_splits=5)
    rows = []
    for lam in lams:
        e = np.abs(cross_val_score(estimator=scaled_ridge(lam), X=X_train, y=y_train, cv=kf, scoring="neg_mean_squared_error"))
        rows.append([np.average(e), lam])
    chosen = sorted(rows)[0][1]
    pipe = scaled_ridge(chosen).fit(X_train, y_train)
    return chosen, mean_squared_error(y_test, pipe.predict(X_test))
