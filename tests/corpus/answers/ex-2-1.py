# %% right: score
def train_and_test(X_train, y_train, X_test, y_test):
    model = LogisticRegression(C=1e10, max_iter=5000)
    model.fit(X_train, y_train)
    return model.score(X_train, y_train), model.score(X_test, y_test)


# %% right: predictions compared, as a list
def train_and_test(X_train, y_train, X_test, y_test):
    model = LogisticRegression(C=1e10, max_iter=5000)
    model.fit(X_train, y_train)
    return [np.mean(model.predict(X_train) == y_train), np.mean(model.predict(X_test) == y_test)]


# %% right: accuracy_score
def train_and_test(X_train, y_train, X_test, y_test):
    from sklearn.metrics import accuracy_score

    model = LogisticRegression(C=1e10, max_iter=5000)
    model.fit(X_train, y_train)
    train = accuracy_score(y_train, model.predict(X_train))
    return train, accuracy_score(y_test, model.predict(X_test))


# %% right: rounded
def train_and_test(X_train, y_train, X_test, y_test):
    model = LogisticRegression(C=1e10, max_iter=5000)
    model.fit(X_train, y_train)
    return round(model.score(X_train, y_train), 2), round(model.score(X_test, y_test), 2)


# %% mistake: Not attempted
def train_and_test(X_train, y_train, X_test, y_test):
    model = LogisticRegression(C=1e10, max_iter=5000)
    # YOUR CODE HERE
    raise NotImplementedError()


# %% mistake: No return
def train_and_test(X_train, y_train, X_test, y_test):
    model = LogisticRegression(C=1e10, max_iter=5000)
    model.fit(X_train, y_train)
    scores = model.score(X_train, y_train), model.score(X_test, y_test)


# %% mistake: Prints instead of returning
def train_and_test(X_train, y_train, X_test, y_test):
    model = LogisticRegression(C=1e10, max_iter=5000)
    model.fit(X_train, y_train)
    print(model.score(X_train, y_train), model.score(X_test, y_test))


# %% mistake: Wrong number of values
def train_and_test(X_train, y_train, X_test, y_test):
    model = LogisticRegression(C=1e10, max_iter=5000)
    model.fit(X_train, y_train)
    return model.score(X_test, y_test)


# %% mistake: Argument not used; Wrong shape
def train_and_test(X_train, y_train, X_test, y_test):
    model = LogisticRegression(C=1e10, max_iter=5000)
    model.fit(X_train, y_train)
    return model.predict(X_train), model.predict(X_test)


# %% mistake: Changes its inputs
def train_and_test(X_train, y_train, X_test, y_test):
    model = LogisticRegression(C=1e10, max_iter=5000)
    centre = X_train.mean(axis=0)
    X_train -= centre
    X_test -= centre
    model.fit(X_train, y_train)
    return model.score(X_train, y_train), model.score(X_test, y_test)


# %% mistake: Uses a notebook variable
features, labels = np.eye(4), np.array([0, 1, 0, 1])


def train_and_test(X_train, y_train, X_test, y_test):
    model = LogisticRegression(C=1e10, max_iter=5000)
    model.fit(features, labels)
    return model.score(X_train, y_train), model.score(X_test, y_test)


# %% mistake: Nothing worked out yet
def train_and_test(X_train, y_train, X_test, y_test):
    return 0.6923, 0.5455


# %% mistake: Nothing worked out yet
def train_and_test(X_train, y_train, X_test, y_test):
    return 1.0, 0.65


# %% mistake: Off by a factor
score = 0.7  # not what model.score means


def train_and_test(X_train, y_train, X_test, y_test):
    model = LogisticRegression(C=1e10, max_iter=5000)
    model.fit(X_train, y_train)
    return model.score(X_train, y_train), model.score(X_test, y_test) / 2


# %% mistake: Model not fitted
def train_and_test(X_train, y_train, X_test, y_test):
    model = LogisticRegression(C=1e10, max_iter=5000)
    return model.score(X_train, y_train), model.score(X_test, y_test)


# %% mistake: Train and test swapped
def train_and_test(X_train, y_train, X_test, y_test):
    model = LogisticRegression(C=1e10, max_iter=5000)
    model.fit(X_train, y_train)
    return model.score(X_test, y_test), model.score(X_train, y_train)


# %% mistake: Training set scored in place of the test set
def train_and_test(X_train, y_train, X_test, y_test):
    model = LogisticRegression(C=1e10, max_iter=5000)
    model.fit(X_train, y_train)
    return model.score(X_train, y_train), model.score(X_train, y_train)


# %% mistake: Test set scored in place of the training set
def train_and_test(X_train, y_train, X_test, y_test):
    model = LogisticRegression(C=1e10, max_iter=5000)
    model.fit(X_train, y_train)
    return model.score(X_test, y_test), model.score(X_test, y_test)


# %% mistake: Fitted on the test set
def train_and_test(X_train, y_train, X_test, y_test):
    model = LogisticRegression(C=1e10, max_iter=5000)
    model.fit(X_train, y_train)
    train = model.score(X_train, y_train)
    model.fit(X_test, y_test)
    return train, model.score(X_test, y_test)


# %% mistake: Fitted on both sets
def train_and_test(X_train, y_train, X_test, y_test):
    model = LogisticRegression(C=1e10, max_iter=5000)
    model.fit(np.vstack([X_train, X_test]), np.r_[y_train, y_test])
    return model.score(X_train, y_train), model.score(X_test, y_test)


# %% mistake: Error rate for accuracy
def train_and_test(X_train, y_train, X_test, y_test):
    model = LogisticRegression(C=1e10, max_iter=5000)
    model.fit(X_train, y_train)
    return np.mean(model.predict(X_train) != y_train), np.mean(model.predict(X_test) != y_test)


# %% mistake: In percent
def train_and_test(X_train, y_train, X_test, y_test):
    model = LogisticRegression(C=1e10, max_iter=5000)
    model.fit(X_train, y_train)
    return 100 * model.score(X_train, y_train), 100 * model.score(X_test, y_test)


# %% mistake: Count for accuracy
def train_and_test(X_train, y_train, X_test, y_test):
    model = LogisticRegression(C=1e10, max_iter=5000)
    model.fit(X_train, y_train)
    return sum(model.predict(X_train) == y_train), sum(model.predict(X_test) == y_test)


# %% mistake: Wrong arguments for score; Targets in place of features
def train_and_test(X_train, y_train, X_test, y_test):
    """Return (training accuracy, test accuracy)."""
    model = LogisticRegression(C=1e10, max_iter=5000)
    model.fit(X_train, y_train)
    acc1 = model.score(y_train, model.predict(X_train))
    acc2 = model.score(y_test, model.predict(X_test))
    return acc1, acc2


# %% mistake: Every prediction counted as right
def train_and_test(X_train, y_train, X_test, y_test):
    """Return (training accuracy, test accuracy)."""
    model = LogisticRegression(C=1e10, max_iter=5000)
    model.fit(X_train, y_train)
    train_pred = model.predict(X_train)
    test_pred = model.predict(X_test)
    return model.score(X_train, train_pred), model.score(X_test, test_pred)


# %% right: one minus the error rate, in a helper
def train_and_test(X_train, y_train, X_test, y_test):
    """Return (training accuracy, test accuracy)."""
    model = LogisticRegression(C=1e10, max_iter=5000)
    def acc(X, y):
        mistakes = (model.predict(X) != y).sum()
        return 1 - mistakes / len(y)
    model.fit(X=X_train, y=y_train)
    return (acc(X_train, y_train), acc(X_test, y_test))


# %% mistake: Prints instead of returning
# Prints the accuracies instead of returning them.
def train_and_test(X_train, y_train, X_test, y_test):
    """Return (training accuracy, test accuracy)."""
    model = LogisticRegression(C=1e10, max_iter=5000)
    model.fit(X_train, y_train)
    print("training accuracy:", model.score(X_train, y_train))
    print("test accuracy:", model.score(X_test, y_test))


# %% mistake: Wrong kind of result
# Takes the return value of fit to be the training accuracy.
def train_and_test(X_train, y_train, X_test, y_test):
    """Return (training accuracy, test accuracy)."""
    model = LogisticRegression(C=1e10, max_iter=5000)
    training_accuracy = model.fit(X_train, y_train)
    test_accuracy = model.score(X_test, y_test)
    return training_accuracy, test_accuracy


# %% mistake: Features and targets from different sets; Argument not used
# Scores the test features against the training labels.
def train_and_test(X_train, y_train, X_test, y_test):
    """Return (training accuracy, test accuracy)."""
    model = LogisticRegression(C=1e10, max_iter=5000)
    model.fit(X_train, y_train)
    acc1 = model.score(X_train, y_train)
    acc2 = model.score(X_test, y_train)
    return acc1, acc2


# %% mistake: Values swapped; In percent
# Returns percentages instead of shares, and in the order test then training.
def train_and_test(X_train, y_train, X_test, y_test):
    """Return (training accuracy, test accuracy)."""
    model = LogisticRegression(C=1e10, max_iter=5000)
    model.fit(X_train, y_train)
    s1 = model.score(X_test, y_test) * 100
    s2 = model.score(X_train, y_train) * 100
    return s1, s2


# %% mistake: Wrong number of values
# Joins the two accuracies with "and", so only one number is returned.
def train_and_test(X_train, y_train, X_test, y_test):
    """Return (training accuracy, test accuracy)."""
    model = LogisticRegression(C=1e10, max_iter=5000)
    model.fit(X_train, y_train)
    return model.score(X_train, y_train) and model.score(X_test, y_test)


# %% right: counts correct predictions in loops
def train_and_test(X_train, y_train, X_test, y_test):
    """Return (training accuracy, test accuracy)."""
    model = LogisticRegression(C=1e10, max_iter=5000)
    model.fit(X_train, y_train)
    results = []
    for data, answers in [(X_train, y_train), (X_test, y_test)]:
        guesses = model.predict(data)
        numCorrect = 0
        for i in range(len(answers)):
            if guesses[i] == answers[i]:
                numCorrect += 1
        results.append(numCorrect / len(answers))
    return results[0], results[1]


# %% mistake: Another measure than accuracy
# Reports the area under the ROC curve instead of accuracy.
def train_and_test(X_train, y_train, X_test, y_test):
    """Return (training accuracy, test accuracy)."""
    model = LogisticRegression(C=1e10, max_iter=5000)
    from sklearn.metrics import roc_auc_score
    model.fit(X_train, y_train)
    return (roc_auc_score(y_train, model.predict_proba(X_train)[:, 1]),
            roc_auc_score(y_test, model.predict_proba(X_test)[:, 1]))


# %% mistake: Features transformed
from sklearn.preprocessing import StandardScaler


def train_and_test(X_train, y_train, X_test, y_test):
    model = LogisticRegression(C=1e10, max_iter=5000)
    scaler = StandardScaler()
    model.fit(scaler.fit_transform(X_train), y_train)
    return model.score(scaler.transform(X_train), y_train), model.score(X_test, y_test)


# %% mistake: The model has a penalty
def train_and_test(X_train, y_train, X_test, y_test):
    model = LogisticRegression(C=1e-10, max_iter=5000)
    model.fit(X_train, y_train)
    return model.score(X_train, y_train), model.score(X_test, y_test)


# %% mistake: Fitted on other rows; Argument not used
from sklearn.model_selection import train_test_split


def train_and_test(X_train, y_train, X_test, y_test):
    model = LogisticRegression(C=1e10, max_iter=5000)
    A, B, a, b = train_test_split(X_train, y_train, random_state=0)
    model.fit(A, a)
    return model.score(A, a), model.score(B, b)

# %% mistake: Argument overwritten; Always the same result
# overwrites the arguments with the notebook's first split
def train_and_test(X_train, y_train, X_test, y_test):
    """Return (training accuracy, test accuracy)."""
    model = LogisticRegression(C=1e10, max_iter=5000)
    X_train, y_train, X_test, y_test = halves(splits[0])
    model.fit(X_train, y_train)
    return model.score(X_train, y_train), model.score(X_test, y_test)

# %% mistake: Divides by the wrong count
# divides the number of right test answers by the size of the training half
def train_and_test(X_train, y_train, X_test, y_test):
    """Return (training accuracy, test accuracy)."""
    model = LogisticRegression(C=1e10, max_iter=5000)
    model.fit(X_train, y_train)
    n = len(y_train)
    right1 = sum(model.predict(X_train) == y_train)
    right2 = sum(model.predict(X_test) == y_test)
    return right1/n, right2/n

# %% mistake: Model not fitted; Function not called
# never fits the model
def train_and_test(X_train, y_train, X_test, y_test):
    """Return (training accuracy, test accuracy)."""
    model = LogisticRegression(C=1e10, max_iter=5000)
    # model.fit(X, y)
    model.fit
    trainScore = model.score(X_train, y_train)
    testScore = model.score(X_test, y_test)
    return trainScore, testScore

# %% mistake: A different model
from sklearn.neighbors import KNeighborsClassifier
def train_and_test(X_train, y_train, X_test, y_test):
    model = KNeighborsClassifier(3).fit(X_train, y_train)
    return model.score(X_train, y_train), model.score(X_test, y_test)

# %% mistake: Features in place of targets
def train_and_test(X_train, y_train, X_test, y_test):
    model = LogisticRegression(C=1e10, max_iter=5000).fit(X_train, y_train)
    return model.score(X_train, X_test), model.score(X_test, y_test)

# %% right: alpha, as the newest scikit-learn spells it
def train_and_test(X_train, y_train, X_test, y_test):
    model = LogisticRegression(alpha=1e-10, max_iter=5000).fit(X_train, y_train)
    return model.score(X_train, y_train), model.score(X_test, y_test)

# %% mistake: Returns None
# prints the accuracies and returns nothing
def train_and_test(X_train, y_train, X_test, y_test):
    """Return (training accuracy, test accuracy)."""
    model = LogisticRegression(C=1e10, max_iter=5000)
    model.fit(X_train, y_train)
    training_accuracy = model.score(X_train, y_train)
    test_accuracy = model.score(X_test, y_test)
    return print(training_accuracy, test_accuracy)


# %% mistake: Wrong kind of result
def train_and_test(X_train, y_train, X_test, y_test):
    model = LogisticRegression(C=1e10, max_iter=5000)
    train = model.fit(X_train, y_train)
    return train, model.score(X_test, y_test)


# %% mistake: Code that never runs
def train_and_test(X_train, y_train, X_test, y_test):
    model = LogisticRegression(C=1e10, max_iter=5000)
    model.fit(X_train, y_train)
    return model.score(X_train, y_train)
    return model.score(X_test, y_test)


# %% mistake: Wrong number of values
def train_and_test(X_train, y_train, X_test, y_test):
    model = LogisticRegression(C=1e10, max_iter=5000)
    model.fit(X_train, y_train)
    return model.score(X_test, y_test)


# %% mistake: In percent
def train_and_test(X_train, y_train, X_test, y_test):
    model = LogisticRegression(C=1e10, max_iter=5000)
    model.fit(X_train, y_train)
    return round(100 * model.score(X_train, y_train), 1), round(
        100 * model.score(X_test, y_test), 1
    )


# %% mistake: Not right yet
def train_and_test(X_train, y_train, X_test, y_test):
    model = LogisticRegression(C=1e10, max_iter=5000)
    model.fit(X_train, y_train)
    return 0, model.score(X_test, y_test)


# %% mistake: Always the same result
def train_and_test(X_train, y_train, X_test, y_test):
    model = LogisticRegression(C=1e10, max_iter=5000)
    model.fit(X_train, y_train)
    return np.array_equal(model.predict(X_train), y_train), np.array_equal(
        model.predict(X_test), y_test
    )
