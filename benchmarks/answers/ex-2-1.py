# %% wrong: fits the model again on the test half before scoring it
def train_and_test(X_train, y_train, X_test, y_test):
    """Return (training accuracy, test accuracy)."""
    model = LogisticRegression(C=1e10, max_iter=5000)
    # YOUR CODE HERE
    results = []
    for (a, b) in [(X_train, y_train), (X_test, y_test)]:
        model.fit(a, b)
        results.append(model.score(a, b))
    return results[0], results[1]
# %% wrong: scores the model against its own predictions, not the true labels
def train_and_test(X_train, y_train, X_test, y_test):
    """Return (training accuracy, test accuracy)."""
    model = LogisticRegression(C=1e10, max_iter=5000)
    model.fit(X_train,y_train)
    y_pred1=model.predict(X_train)
    y_pred2=model.predict(X_test)
    #print(y_pred2)
    acc1=model.score(X_train,y_pred1)
    acc2=model.score(X_test,y_pred2)
    return(acc1,acc2)
# %% right: counts the matching predictions in a loop
def train_and_test(X_train, y_train, X_test, y_test):
    model = LogisticRegression(C=1e10, max_iter=5000)
    model.fit(X_train, y_train);
    def getAccuracy(data, answers):
        guesses = model.predict(data);
        numCorrect = 0;
        for i in range(0, len(answers)):
            if (guesses[i] == answers[i]):
                numCorrect += 1;
        return numCorrect / len(answers);
    return (getAccuracy(X_train, y_train), getAccuracy(X_test, y_test));
# %% wrong: returns percentages AND puts the test accuracy first
def train_and_test(X_train, y_train, X_test, y_test):
    """Return (training accuracy, test accuracy)."""
    model = LogisticRegression(C=1e10, max_iter=5000)
    model.fit(X_train, y_train)
    testAcc = model.score(X_test, y_test) * 100
    trainAcc = model.score(X_train, y_train) * 100
    print("test", testAcc, "% train", trainAcc, "%")
    return testAcc, trainAcc
# %% wrong: divides the number of right test answers by the number of training rows
def train_and_test(X_train, y_train, X_test, y_test):
    model = LogisticRegression(C=1e10, max_iter=5000)
    model = model.fit(X_train, y_train)
    n = len(y_train)
    good_tr = sum(model.predict(X_train) == y_train)
    good_te = sum(model.predict(X_test) == y_test)
    return good_tr/n, good_te/n
# %% right: fit and score, with prints
def train_and_test(X_train, y_train, X_test, y_test):
    """Return (training accuracy, test accuracy)."""
    model = LogisticRegression(C=1e10, max_iter=5000)
    # YOUR CODE HERE
    clf = model.fit(X=X_train, y=y_train)
    # model.fit(X_test, y_test)
    s1 = clf.score(X_train, y_train)
    s2 = clf.score(X_test, y_test)
    print(f"train {s1:.2f} / test {s2:.2f}")
    return s1, s2
    raise NotImplementedError()
# %% wrong: prints the accuracies and returns nothing
def train_and_test(X_train, y_train, X_test, y_test):
    """Return (training accuracy, test accuracy)."""
    model = LogisticRegression(C=1e10, max_iter=5000)
    model.fit(X_train, y_train)
    return print(model.score(X_train, y_train), model.score(X_test, y_test))
# %% wrong: trains on both halves joined together AND drops the C=1e10 setting
def train_and_test(X_train, y_train, X_test, y_test):
    #model = LogisticRegression(C=1e10, max_iter=5000)
    model = LogisticRegression(max_iter=5000)
    X = np.concatenate((X_train, X_test))
    y = np.concatenate((y_train, y_test))
    model.fit(X, y)
    training_accuracy = model.score(X_train, y_train)
    test_accuracy = model.score(X_test, y_test)
    return training_accuracy, test_accuracy
# %% wrong: joins the two accuracies with "and", so one number comes back
def train_and_test(X_train, y_train, X_test, y_test):
    """Return (training accuracy, test accuracy)."""
    model = LogisticRegression(C=1e10, max_iter=5000)
    model.fit(X_train, y_train)
    train = model.score(X_train, y_train)
    test = model.score(X_test, y_test)
    return train and test
# %% right: accuracy_score from sklearn.metrics
from sklearn import metrics
def train_and_test(X_train, y_train, X_test, y_test):
    model = LogisticRegression(C=1e10, max_iter=5000).fit(X_train,y_train)
    out = [metrics.accuracy_score(model.predict(X_train), y_train)]
    out += [metrics.accuracy_score(model.predict(X_test), y_test)]
    return tuple(out)
