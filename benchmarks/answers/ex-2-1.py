# %% wrong: The model is fitted again on the test half before that half is scored.
def train_and_test(X_train, y_train, X_test, y_test):
    """Return (training accuracy, test accuracy)."""
    model = LogisticRegression(C=1e10, max_iter=5000)
    acc = []
    for data, lab in [(X_train, y_train), (X_test, y_test)]:
        model.fit(data, lab)
        acc.append(model.score(data, lab))
    return acc[0], acc[1]
# %% right: predict, then the mean of the matches
def train_and_test(X_train, y_train, X_test, y_test):
    """Return (training accuracy, test accuracy)."""
    model = LogisticRegression(C=1e10, max_iter=5000)
    my_fit = model.fit(X_train, y_train)
    pred_train = my_fit.predict(X_train)
    pred_test = my_fit.predict(X_test)
    return np.mean(pred_train == y_train), np.mean(pred_test == y_test)
# %% wrong: The test half is scored against the model's own predictions instead of y_test, so it is always 1.
def train_and_test(X_train, y_train, X_test, y_test):
    """Return (training accuracy, test accuracy)."""
    model = LogisticRegression(C=1e10, max_iter=5000)
    model.fit(X_train, y_train)
    y_pred = model.predict(X_test)
    return model.score(X_train, y_train), model.score(X_test, y_pred)
# %% wrong: The fitted model that fit returns is handed back as the training accuracy.
def train_and_test(X_train, y_train, X_test, y_test):
    """Return (training accuracy, test accuracy)."""
    model = LogisticRegression(C=1e10, max_iter=5000)
    training = model.fit(X_train, y_train)
    testing = model.score(X_test, y_test)
    return (training, testing)
# %% wrong: It returns the counts of right answers, never divided by the number of rows.
def train_and_test(X_train, y_train, X_test, y_test):
    model = LogisticRegression(C=1e10, max_iter=5000)
    model.fit(X_train, y_train)
    a = 0
    b = 0
    for guess, real in zip(model.predict(X_train), y_train):
        if guess == real:
            a += 1
    for guess, real in zip(model.predict(X_test), y_test):
        if guess == real:
            b += 1
    return a, b
# %% wrong: The model is trained on both halves stacked together.
def train_and_test(X_train, y_train, X_test, y_test):
    """Return (training accuracy, test accuracy)."""
    model = LogisticRegression(C=1e10, max_iter=5000)
    X = np.r_[X_train, X_test]  # rbind
    y = np.r_[y_train, y_test]
    model.fit(X, y)
    return model.score(X_train, y_train), model.score(X_test, y_test)
# %% right: fit and score, with a print as well
def train_and_test(X_train, y_train, X_test, y_test):
    """Return (training accuracy, test accuracy)."""
    model = LogisticRegression(C=1e10, max_iter=5000)
    model.fit(X_train, y_train)
    tr = model.score(X_train, y_train)
    te = model.score(X_test, y_test)
    print("train", tr, "test", te)
    return tr, te
# %% wrong: The accuracies are percentages, and the test accuracy comes first.
def train_and_test(X_train, y_train, X_test, y_test):
    model = LogisticRegression(C=1e10, max_iter=5000).fit(X_train, y_train)
    return 100*model.score(X_test, y_test), 100*model.score(X_train, y_train)
# %% wrong: The model is scored without ever being fitted.
def train_and_test(X_train, y_train, X_test, y_test):
    """Return (training accuracy, test accuracy)."""
    model = LogisticRegression(C=1e10, max_iter=5000)
    # train
    training_accuracy = model.score(X_train, y_train)
    # test
    test_accuracy = model.score(X_test, y_test)
    return training_accuracy, test_accuracy
# %% wrong: It returns the misclassification rates instead of the accuracies.
def train_and_test(X_train, y_train, X_test, y_test):
    """Return (training accuracy, test accuracy)."""
    model = LogisticRegression(C=1e10, max_iter=5000)
    model.fit(X_train, y_train);
    L1 = np.sum(np.abs(model.predict(X_train) - y_train)) / len(y_train);
    L2 = np.sum(np.abs(model.predict(X_test) - y_test)) / len(y_test);
    return L1, L2
# %% wrong: The model's settings were replaced by the defaults, so it has a penalty with C=1.
def train_and_test(X_train, y_train, X_test, y_test):
    clf = LogisticRegression()
    clf.fit(X_train, y_train)
    return clf.score(X_train, y_train), clf.score(X_test, y_test)
# %% wrong: score is given the predicted labels in place of the features, which raises an error.
def train_and_test(X_train, y_train, X_test, y_test):
    """Return (training accuracy, test accuracy)."""
    model = LogisticRegression(C=1e10, max_iter=5000)
    model.fit(X_train, y_train)
    p1 = model.predict(X_train)
    p2 = model.predict(X_test)
    return model.score(p1, y_train), model.score(p2, y_test)
# %% right: trace of the confusion matrix over its total
from sklearn.metrics import confusion_matrix

def train_and_test(X_train, y_train, X_test, y_test):
    """Return (training accuracy, test accuracy)."""
    model = LogisticRegression(C=1e10, max_iter=5000)
    model.fit(X_train, y_train)
    tab1 = confusion_matrix(y_train, model.predict(X_train))
    tab2 = confusion_matrix(y_test, model.predict(X_test))
    return np.trace(tab1) / tab1.sum(), np.trace(tab2) / tab2.sum()
