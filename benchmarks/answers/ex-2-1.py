# %% wrong: fits the model again on the test half before scoring it
def train_and_test(X_train, y_train, X_test, y_test):
    """Return (training accuracy, test accuracy)."""
    model = LogisticRegression(C=1e10, max_iter=5000)
    # YOUR CODE HERE
    results=[]
    for data,lab in [(X_train,y_train),(X_test,y_test)]:
        model.fit(data,lab)
        results.append(model.score(data,lab))
    return results[0],results[1]
# %% wrong: scores the model against its own predictions instead of the true labels
def train_and_test(X_train, y_train, X_test, y_test):
    """Return (training accuracy, test accuracy)."""
    model = LogisticRegression(C=1e10, max_iter=5000)
    model.fit(X_train, y_train)
    y_pred_train = model.predict(X_train)
    y_pred = model.predict(X_test)
    #print(y_pred[:10])
    acc1 = model.score(X_train, y_pred_train)
    acc2 = model.score(X_test, y_pred)
    return (acc1, acc2)
# %% wrong: prints the two accuracies and returns nothing
def train_and_test(X_train, y_train, X_test, y_test):
    model = LogisticRegression(C=1e10, max_iter=5000)
    model.fit(X_train, y_train);
    print("training accuracy: " + str(model.score(X_train, y_train)));
    print("test accuracy: " + str(model.score(X_test, y_test)));

train_and_test(X_train, y_train, X_test, y_test)
# %% wrong: divides the number of right test answers by the size of the training half
def train_and_test(X_train, y_train, X_test, y_test):
    """Return (training accuracy, test accuracy)."""
    model = LogisticRegression(C=1e10, max_iter=5000)
    model.fit(X_train, y_train)
    n = len(y_train)
    p = model.predict(X_train)
    q = model.predict(X_test)
    rightTrain = 0
    rightTest = 0
    for i in range(len(p)):
        if p[i] == y_train[i]: rightTrain += 1
    for i in range(len(q)):
        if q[i] == y_test[i]: rightTest += 1
    return rightTrain / n, rightTest / n
# %% wrong: splits the training half again and ignores the test half it was given
from sklearn.model_selection import train_test_split
def train_and_test(X_train, y_train, X_test, y_test):
    """Return (training accuracy, test accuracy)."""
    model = LogisticRegression(C=1e10, max_iter=5000)
    X_train, X_test, y_train, y_test = train_test_split(X_train, y_train, test_size=0.5, random_state=42)
    model.fit(X_train, y_train)
    return model.score(X_train, y_train), model.score(X_test, y_test)
# %% wrong: gives percentages instead of shares AND returns the test accuracy first
def train_and_test(X_train, y_train, X_test, y_test):
    """Return (training accuracy, test accuracy)."""
    model = LogisticRegression(C=1e10, max_iter=5000)
    # YOUR CODE HERE
    fitted = model.fit(X_train,y_train)
    test_acc = fitted.score(X_test,y_test)*100
    train_acc = fitted.score(X_train,y_train)*100
    return test_acc,train_acc
    raise NotImplementedError()
# %% wrong: trains on both halves stacked together AND drops C=1e10 so the default penalty is on
def train_and_test(X_train, y_train, X_test, y_test):
    """Return (training accuracy, test accuracy)."""
    #model = LogisticRegression(C=1e10, max_iter=5000)
    model = LogisticRegression(max_iter=5000)
    X = np.vstack((X_train, X_test))
    y = np.concatenate((y_train, y_test))
    model.fit(X, y)
    a = model.score(X_train, y_train)
    b = model.score(X_test, y_test)
    return a, b
# %% right: predict and accuracy_score, with prints left in
def train_and_test(X_train, y_train, X_test, y_test):
    """Return (training accuracy, test accuracy)."""
    from sklearn.metrics import accuracy_score
    model = LogisticRegression(C=1e10, max_iter=5000)
    clf = model.fit(X_train, y_train)
    tr = accuracy_score(clf.predict(X_train), y_train)
    te = accuracy_score(clf.predict(X_test), y_test)
    print("train", round(tr,2), "test", round(te,2))
    return tr, te
# %% right: one minus the share of mistakes, counted by a helper
def howGood(m, X, y):
    mistakes = 0
    for guess, real in zip(m.predict(X), y):
        if guess != real:
            mistakes = mistakes + 1
    return 1 - mistakes / float(len(y))

def train_and_test(X_train, y_train, X_test, y_test):
    model = LogisticRegression(C=1e10, max_iter=5000)
    model.fit(X_train, y_train)
    return (howGood(model, X_train, y_train), howGood(model, X_test, y_test))
# %% right: fit and score, with the raise left after the return
def train_and_test(X_train, y_train, X_test, y_test):
    """Return (training accuracy, test accuracy)."""
    model = LogisticRegression(C=1e10, max_iter=5000)
    # YOUR CODE HERE
    model.fit(X=X_train,y=y_train); return model.score(X_train,y_train),model.score(X_test,y_test)
    raise NotImplementedError()
