# %% right: fit, then score on each half
def train_and_test(X_train, y_train, X_test, y_test):
    """Return (training accuracy, test accuracy)."""
    model = LogisticRegression(C=1e10, max_iter=5000)
    model.fit(X_train, y_train)
    train_acc = model.score(X_train, y_train)
    test_acc = model.score(X_test, y_test)
    return train_acc, test_acc


# %% right: predict and count the matches in a loop
def train_and_test(X_train, y_train, X_test, y_test):
    """Return (training accuracy, test accuracy)."""
    model = LogisticRegression(C=1e10, max_iter=5000)
    model = model.fit(X_train, y_train)
    results = []
    for data, answers in [(X_train, y_train), (X_test, y_test)]:
        guesses = model.predict(data)
        correct = 0
        for i in range(len(answers)):
            if guesses[i] == answers[i]:
                correct += 1
        results.append(correct / len(answers))
    return (results[0], results[1])


# %% wrong: fits again on the test half before scoring it
def train_and_test(X_train, y_train, X_test, y_test):
    """Return (training accuracy, test accuracy)."""
    model = LogisticRegression(C=1e10, max_iter=5000)
    model.fit(X_train, y_train)
    train_accuracy = model.score(X_train, y_train)
    model.fit(X_test, y_test)
    test_accuracy = model.score(X_test, y_test)
    return train_accuracy, test_accuracy


# %% wrong: prints the accuracies and returns nothing
def train_and_test(X_train, y_train, X_test, y_test):
    """Return (training accuracy, test accuracy)."""
    model = LogisticRegression(C=1e10, max_iter=5000)
    model.fit(X_train, y_train)
    print("training accuracy:", model.score(X_train, y_train))
    print("test accuracy:", model.score(X_test, y_test))


# %% wrong: takes the result of fit for the training accuracy
def train_and_test(X_train, y_train, X_test, y_test):
    """Return (training accuracy, test accuracy)."""
    model = LogisticRegression(C=1e10, max_iter=5000)
    training = model.fit(X_train, y_train)
    test = model.score(X_test, y_test)
    return (training, test)


# %% wrong: scores against the model's own predictions
def train_and_test(X_train, y_train, X_test, y_test):
    """Return (training accuracy, test accuracy)."""
    model = LogisticRegression(C=1e10, max_iter=5000)
    model.fit(X_train, y_train)
    y_pred = model.predict(X_test)
    return model.score(X_train, y_train), model.score(X_test, y_pred)


# %% wrong: gives predictions to score in place of features
def train_and_test(X_train, y_train, X_test, y_test):
    """Return (training accuracy, test accuracy)."""
    model = LogisticRegression(C=1e10, max_iter=5000)
    model.fit(X_train, y_train)
    p1 = model.predict(X_train)
    p2 = model.predict(X_test)
    return model.score(p1, y_train), model.score(p2, y_test)


# %% wrong: leaves raise NotImplementedError above the return
def train_and_test(X_train, y_train, X_test, y_test):
    """Return (training accuracy, test accuracy)."""
    model = LogisticRegression(C=1e10, max_iter=5000)
    model.fit(X_train, y_train)
    a = model.score(X_train, y_train)
    b = model.score(X_test, y_test)
    raise NotImplementedError()
    return a, b
