# %% wrong: fits the model again on the test half before scoring it
def train_and_test(X_train, y_train, X_test, y_test):
    """Return (training accuracy, test accuracy)."""
    model = LogisticRegression(C=1e10, max_iter=5000)
    results = []
    for data, lab in [(X_train, y_train), (X_test, y_test)]:
        model.fit(data,lab)
        results.append(model.score(data,lab))
    return results[0], results[1]

# %% wrong: scores the test half against the model's own predictions
def train_and_test(X_train, y_train, X_test, y_test):
    """Return (training accuracy, test accuracy)."""
    model = LogisticRegression(C=1e10, max_iter=5000)
    # YOUR CODE HERE
    model.fit(X_train, y_train)
    y_pred = model.predict(X_test)
    #print(y_pred)
    acc1 = model.score(X_train, y_train)
    acc2 = model.score(X_test, y_pred)
    return acc1, acc2

# %% wrong: returns the numbers of right answers, not shares
def train_and_test(X_train, y_train, X_test, y_test):
    """Return (training accuracy, test accuracy)."""
    model = LogisticRegression(C=1e10, max_iter=5000)
    model.fit(X_train, y_train);
    nTrain = sum(model.predict(X_train) == y_train);
    nTest = sum(model.predict(X_test) == y_test);
    return (nTrain, nTest);

# %% wrong: divides the test half's right answers by the size of the training half
def train_and_test(X_train, y_train, X_test, y_test):
    """Return (training accuracy, test accuracy)."""
    model = LogisticRegression(C=1e10, max_iter=5000)
    model.fit(X_train, y_train)
    n = len(y_train)
    p1 = model.predict(X_train)
    p2 = model.predict(X_test)
    good1 = 0
    good2 = 0
    for i in range(len(p1)):
        if p1[i] == y_train[i]:
            good1 += 1
    for i in range(len(p2)):
        if p2[i] == y_test[i]:
            good2 += 1
    return good1/n, good2/n

# %% wrong: returns formatted text in place of numbers
def train_and_test(X_train, y_train, X_test, y_test):
    """Return (training accuracy, test accuracy)."""
    model = LogisticRegression(C=1e10, max_iter=5000)
    model.fit(X_train, y_train)
    tr = model.score(X_train, y_train)
    te = model.score(X_test, y_test)
    return f"Training accuracy: {tr}", f"Test accuracy: {te}"

# %% wrong: gives percentages AND returns the test accuracy first
def train_and_test(X_train, y_train, X_test, y_test):
    """Return (training accuracy, test accuracy)."""
    model = LogisticRegression(C=1e10, max_iter=5000)
    clf = model.fit(X_train, y_train)
    test_acc = clf.score(X_test, y_test) * 100
    train_acc = clf.score(X_train, y_train) * 100
    return test_acc, train_acc

# %% wrong: trains on both halves joined together AND prints in place of returning
def train_and_test(X_train, y_train, X_test, y_test):
    """Return (training accuracy, test accuracy)."""
    model = LogisticRegression(C=1e10, max_iter=5000)
    X = np.concatenate([X_train, X_test])
    y = np.concatenate([y_train, y_test])
    model.fit(X, y)
    print(model.score(X_train, y_train), model.score(X_test, y_test))
    # raise NotImplementedError()

# %% right: accuracy_score on predictions
def train_and_test(X_train, y_train, X_test, y_test):
    """Return (training accuracy, test accuracy)."""
    model = LogisticRegression(C=1e10, max_iter=5000)
    from sklearn.metrics import accuracy_score
    model.fit(X_train, y_train)
    a = accuracy_score(y_train, model.predict(X_train))
    b = accuracy_score(y_test, model.predict(X_test))
    print("train", a, "test", b)
    return (a, b)

# %% right: one minus the share of mistakes, in a helper
def train_and_test(X_train, y_train, X_test, y_test):
    """Return (training accuracy, test accuracy)."""
    model = LogisticRegression(C=1e10, max_iter=5000)
    def acc(A, lab):
        misses = 0
        for p, t in zip(model.predict(A), lab):
            if p != t: misses = misses + 1
        return 1 - misses / len(lab)
    model.fit(X_train, y_train)
    return acc(X_train, y_train), acc(X_test, y_test)

# %% right: chained fit and score, with the raise left after the return
def train_and_test(X_train, y_train, X_test, y_test):
    """Return (training accuracy, test accuracy)."""
    model = LogisticRegression(C=1e10, max_iter=5000)
    return model.fit(X_train,y_train).score(X_train,y_train), model.score(X_test,y_test)
    raise NotImplementedError()
