# %% right: the provided functions
def polynomial_errors(x_train, y_train, x_test, y_test, degree):
    w = fit_polynomial(x_train, y_train, degree)
    train = np.mean((predict_polynomial(w, x_train) - y_train) ** 2)
    test = np.mean((predict_polynomial(w, x_test) - y_test) ** 2)
    return train, test


# %% right: a norm, as an array
def polynomial_errors(x_train, y_train, x_test, y_test, degree):
    w = fit_polynomial(x_train, y_train, degree)
    train = np.linalg.norm(predict_polynomial(w, x_train) - y_train) ** 2
    test = np.linalg.norm(predict_polynomial(w, x_test) - y_test) ** 2
    return np.array([train / len(x_train), test / len(x_test)])


# %% right: polyfit and mean_squared_error
def polynomial_errors(x_train, y_train, x_test, y_test, degree):
    from sklearn.metrics import mean_squared_error

    curve = np.poly1d(np.polyfit(x_train, y_train, degree))
    return mean_squared_error(y_train, curve(x_train)), mean_squared_error(y_test, curve(x_test))


# %% mistake: Not attempted
def polynomial_errors(x_train, y_train, x_test, y_test, degree):
    # YOUR CODE HERE
    raise NotImplementedError()


# %% mistake: No return
def polynomial_errors(x_train, y_train, x_test, y_test, degree):
    w = fit_polynomial(x_train, y_train, degree)
    train = np.mean((predict_polynomial(w, x_train) - y_train) ** 2)
    test = np.mean((predict_polynomial(w, x_test) - y_test) ** 2)


# %% mistake: Prints instead of returning
def polynomial_errors(x_train, y_train, x_test, y_test, degree):
    w = fit_polynomial(x_train, y_train, degree)
    train = np.mean((predict_polynomial(w, x_train) - y_train) ** 2)
    test = np.mean((predict_polynomial(w, x_test) - y_test) ** 2)
    print(train, test)


# %% mistake: Mean not taken
def polynomial_errors(x_train, y_train, x_test, y_test, degree):
    w = fit_polynomial(x_train, y_train, degree)
    train = (predict_polynomial(w, x_train) - y_train) ** 2
    test = (predict_polynomial(w, x_test) - y_test) ** 2
    return train, test


# %% mistake: Returns more than was asked
def polynomial_errors(x_train, y_train, x_test, y_test, degree):
    w = fit_polynomial(x_train, y_train, degree)
    train = np.mean((predict_polynomial(w, x_train) - y_train) ** 2)
    test = np.mean((predict_polynomial(w, x_test) - y_test) ** 2)
    return train, test, w


# %% mistake: Changes its inputs
def polynomial_errors(x_train, y_train, x_test, y_test, degree):
    w = fit_polynomial(x_train, y_train, degree)
    y_train -= predict_polynomial(w, x_train)
    y_test -= predict_polynomial(w, x_test)
    return np.mean(y_train**2), np.mean(y_test**2)


# %% mistake: Uses a notebook variable
xs = np.linspace(-1, 1, 100)
ys = np.sin(np.pi * xs)


def polynomial_errors(x_train, y_train, x_test, y_test, degree):
    w = fit_polynomial(xs, ys, degree)
    train = np.mean((predict_polynomial(w, x_train) - y_train) ** 2)
    test = np.mean((predict_polynomial(w, x_test) - y_test) ** 2)
    return train, test


# %% mistake: Fixed size
def polynomial_errors(x_train, y_train, x_test, y_test, degree):
    w = fit_polynomial(x_train, y_train, degree)
    train = np.sum((predict_polynomial(w, x_train) - y_train) ** 2)
    test = np.sum((predict_polynomial(w, x_test) - y_test) ** 2)
    return train / 7, test / len(x_test)


# %% mistake: Train and test swapped
def polynomial_errors(x_train, y_train, x_test, y_test, degree):
    w = fit_polynomial(x_train, y_train, degree)
    train = np.mean((predict_polynomial(w, x_train) - y_train) ** 2)
    test = np.mean((predict_polynomial(w, x_test) - y_test) ** 2)
    return test, train


# %% mistake: Training set scored in place of the test set
def polynomial_errors(x_train, y_train, x_test, y_test, degree):
    w = fit_polynomial(x_train, y_train, degree)
    train = np.mean((predict_polynomial(w, x_train) - y_train) ** 2)
    test = np.mean((predict_polynomial(w, x_train) - y_train) ** 2)
    return train, test


# %% mistake: Test set scored in place of the training set
def polynomial_errors(x_train, y_train, x_test, y_test, degree):
    w = fit_polynomial(x_train, y_train, degree)
    train = np.mean((predict_polynomial(w, x_train) - y_train) ** 2)
    test = np.mean((predict_polynomial(w, x_test) - y_test) ** 2)
    return test, test


# %% mistake: Fitted on the test set
def polynomial_errors(x_train, y_train, x_test, y_test, degree):
    w = fit_polynomial(x_train, y_train, degree)
    train = np.mean((predict_polynomial(w, x_train) - y_train) ** 2)
    w = fit_polynomial(x_test, y_test, degree)
    test = np.mean((predict_polynomial(w, x_test) - y_test) ** 2)
    return train, test


# %% mistake: Fixed size
def polynomial_errors(x_train, y_train, x_test, y_test, degree):
    w = fit_polynomial(x_train, y_train, degree)
    train = np.sum((predict_polynomial(w, x_train) - y_train) ** 2) / 100
    test = np.sum((predict_polynomial(w, x_test) - y_test) ** 2) / 100
    return train, test


# %% mistake: Sum for mean
def polynomial_errors(x_train, y_train, x_test, y_test, degree):
    w = fit_polynomial(x_train, y_train, degree)
    train = np.sum((predict_polynomial(w, x_train) - y_train) ** 2)
    test = np.sum((predict_polynomial(w, x_test) - y_test) ** 2)
    return train, test


# %% mistake: Errors not squared
def polynomial_errors(x_train, y_train, x_test, y_test, degree):
    w = fit_polynomial(x_train, y_train, degree)
    train = np.mean(predict_polynomial(w, x_train) - y_train)
    test = np.mean(predict_polynomial(w, x_test) - y_test)
    return train, test


# %% mistake: Errors not squared
def polynomial_errors(x_train, y_train, x_test, y_test, degree):
    w = fit_polynomial(x_train, y_train, degree)
    train = np.mean(np.abs(predict_polynomial(w, x_train) - y_train))
    test = np.mean(np.abs(predict_polynomial(w, x_test) - y_test))
    return train, test


# %% mistake: Averaged before squaring
def polynomial_errors(x_train, y_train, x_test, y_test, degree):
    w = fit_polynomial(x_train, y_train, degree)
    train = np.mean(predict_polynomial(w, x_train) - y_train) ** 2
    test = np.mean(predict_polynomial(w, x_test) - y_test) ** 2
    return train, test


# %% mistake: Square root taken
def polynomial_errors(x_train, y_train, x_test, y_test, degree):
    w = fit_polynomial(x_train, y_train, degree)
    train = np.sqrt(np.mean((predict_polynomial(w, x_train) - y_train) ** 2))
    test = np.sqrt(np.mean((predict_polynomial(w, x_test) - y_test) ** 2))
    return train, test


# %% mistake: Another degree
def polynomial_errors(x_train, y_train, x_test, y_test, degree):
    w = fit_polynomial(x_train, y_train, degree + 1)
    train = np.mean((predict_polynomial(w, x_train) - y_train) ** 2)
    test = np.mean((predict_polynomial(w, x_test) - y_test) ** 2)
    return train, test


# %% mistake: Another degree
def polynomial_errors(x_train, y_train, x_test, y_test, degree):
    w = fit_polynomial(x_train, y_train, 1)
    train = np.mean((predict_polynomial(w, x_train) - y_train) ** 2)
    test = np.mean((predict_polynomial(w, x_test) - y_test) ** 2)
    return train, test


# %% mistake: Not precise enough
# Right, but rounded: accept it, or say that it is the rounding.
def polynomial_errors(x_train, y_train, x_test, y_test, degree):
    w = fit_polynomial(x_train, y_train, degree)
    e = lambda x, y: round(np.mean((y - predict_polynomial(w, x)) ** 2), 4)
    return e(x_train, y_train), e(x_test, y_test)


# %% mistake: A column minus a row
# It reshapes the targets to a column, so each target is compared with every prediction.
def polynomial_errors(x_train, y_train, x_test, y_test, degree):
    """Return (training MSE, test MSE)."""
    w = fit_polynomial(x_train, y_train, degree)
    y_train = y_train.reshape(-1, 1)
    y_test = y_test.reshape(-1, 1)
    train_mse = np.mean((y_train - predict_polynomial(w, x_train)) ** 2)
    test_mse = np.mean((y_test - predict_polynomial(w, x_test)) ** 2)
    return train_mse, test_mse


# %% mistake: Divides by the wrong count
# It divides the test sum of squares by the number of training points.
def polynomial_errors(x_train, y_train, x_test, y_test, degree):
    """Return (training MSE, test MSE)."""
    n = len(x_train)
    w = fit_polynomial(x_train, y_train, degree)
    train_mse = (1 / n) * sum((y_train - predict_polynomial(w, x_train)) ** 2)
    test_mse = (1 / n) * sum((y_test - predict_polynomial(w, x_test)) ** 2)
    return train_mse, test_mse


# %% right: polyval with reversed weights and sklearn's MSE
def polynomial_errors(x_train, y_train, x_test, y_test, degree):
    """Return (training MSE, test MSE)."""
    from sklearn.metrics import mean_squared_error as mse
    w = fit_polynomial(x_train, y_train, degree)[::-1]
    print(w)
    return mse(y_train, np.polyval(w, x_train)), mse(y_test, np.polyval(w, x_test))


# %% mistake: Averaged before squaring
# Squares the mean miss instead of averaging the squared misses.
def polynomial_errors(x_train, y_train, x_test, y_test, degree):
    """Return (training MSE, test MSE)."""
    w = fit_polynomial(x_train, y_train, degree)
    a = np.mean(y_train - predict_polynomial(w, x_train)) ** 2
    b = np.mean(y_test - predict_polynomial(w, x_test)) ** 2
    return a, b


# %% mistake: Weights and x swapped
# Swaps the arguments of predict_polynomial.
def polynomial_errors(x_train, y_train, x_test, y_test, degree):
    """Return (training MSE, test MSE)."""
    w = fit_polynomial(x_train, y_train, degree)
    p1 = predict_polynomial(x_train, w)
    p2 = predict_polynomial(x_test, w)
    return np.mean((y_train - p1)**2), np.mean((y_test - p2)**2)


# %% mistake: ^ is not a power
# Uses ^ to square floats.
def polynomial_errors(x_train, y_train, x_test, y_test, degree):
    """Return (training MSE, test MSE)."""
    w = fit_polynomial(x_train, y_train, degree)
    return np.mean((y_train - predict_polynomial(w, x_train))^2), np.mean((y_test - predict_polynomial(w, x_test))^2)


# %% mistake: Uses a notebook variable
# Fits to the notebook's wave_x and wave_y instead of the arguments.
def polynomial_errors(x_train, y_train, x_test, y_test, degree):
    """Return (training MSE, test MSE)."""
    w = fit_polynomial(wave_x, wave_y, degree)
    return np.mean((y_train - predict_polynomial(w, x_train))**2), np.mean((y_test - predict_polynomial(w, x_test))**2)


# %% mistake: Train and test swapped; Square root taken
# Takes the square root of each MSE, and returns the test error first.
def polynomial_errors(x_train, y_train, x_test, y_test, degree):
    """Return (training MSE, test MSE)."""
    w = fit_polynomial(x_train, y_train, degree)
    e = lambda x, y: np.sqrt(np.mean((y - predict_polynomial(w, x))**2))
    return e(x_test, y_test), e(x_train, y_train)


# %% right: helper with a loop
def polynomial_errors(x_train, y_train, x_test, y_test, degree):
    """Return (training MSE, test MSE)."""
    w = fit_polynomial(x_train, y_train, degree)
    def getError(xs, ys):
        total = 0.0
        for i in range(len(xs)):
            total += (ys[i] - predict_polynomial(w, [xs[i]])[0]) ** 2
        return total / len(xs)
    return getError(x_train, y_train), getError(x_test, y_test)


# %% mistake: Divides by the wrong count
# Divides by the residual degrees of freedom instead of n.
def polynomial_errors(x_train, y_train, x_test, y_test, degree):
    """Return (training MSE, test MSE)."""
    fit = fit_polynomial(x_train, y_train, degree)
    rss1 = sum((y_train - predict_polynomial(fit, x_train))**2)
    rss2 = sum((y_test - predict_polynomial(fit, x_test))**2)
    return rss1 / (len(y_train) - degree - 1), rss2 / (len(y_test) - degree - 1)


# %% mistake: Weights in the wrong order
# Hands increasing-order weights to polyval, which expects decreasing order.
def polynomial_errors(x_train, y_train, x_test, y_test, degree):
    """Return (training MSE, test MSE)."""
    p = fit_polynomial(x_train, y_train, degree);
    return np.mean((y_train - np.polyval(p, x_train))**2), np.mean((y_test - np.polyval(p, x_test))**2)


# %% mistake: Another degree; Square root taken
# Fits one degree too high and returns root mean squared errors.
def polynomial_errors(x_train, y_train, x_test, y_test, degree):
    """Return (training MSE, test MSE)."""
    w = fit_polynomial(x_train, y_train, degree + 1)
    tr = np.sqrt(np.mean((y_train - predict_polynomial(w, x_train))**2))
    te = np.sqrt(np.mean((y_test - predict_polynomial(w, x_test))**2))
    return tr, te


# %% mistake: R² for the MSE
def polynomial_errors(x_train, y_train, x_test, y_test, degree):
    from sklearn.metrics import r2_score
    w = fit_polynomial(x_train, y_train, degree)
    return [r2_score(y, predict_polynomial(w, x)) for x, y in [(x_train, y_train), (x_test, y_test)]]


# %% mistake: Errors not squared
def polynomial_errors(x_train, y_train, x_test, y_test, degree):
    """Return (training MSE, test MSE)."""
    w = fit_polynomial(x_train, y_train, degree)
    e1 = (y_train - predict_polynomial(w, x_train)) * 2
    e2 = (y_test - predict_polynomial(w, x_test)) * 2
    return sum(e1) / len(e1), sum(e2) / len(e2)

# %% mistake: Never reset
# does not reset the running total before the test points
def polynomial_errors(x_train, y_train, x_test, y_test, degree):
    """Return (training MSE, test MSE)."""
    w = fit_polynomial(x_train, y_train, degree)
    total = 0
    for a, b in zip(y_train, predict_polynomial(w, x_train)):
        total += (a-b)**2
    mse1 = total / len(y_train)
    for a, b in zip(y_test, predict_polynomial(w, x_test)):
        total += (a-b)**2
    mse2 = total / len(y_test)
    return mse1, mse2

# %% mistake: Variance for MSE
# uses the variance of the misses, which drops their mean on the test points
def polynomial_errors(x_train, y_train, x_test, y_test, degree):
    """Return (training MSE, test MSE)."""
    w = fit_polynomial(x_train, y_train, degree)
    resid = lambda x, y: y - predict_polynomial(w, x)
    return np.var(resid(x_train, y_train)), np.var(resid(x_test, y_test))

# %% mistake: Squared before subtracting
# squares only the prediction because of a misplaced bracket
def polynomial_errors(x_train, y_train, x_test, y_test, degree):
    """Return (training MSE, test MSE)."""
    # YOUR CODE HERE
    w = fit_polynomial(x_train, y_train, degree)
    tr = np.mean((y_train - predict_polynomial(w, x_train)**2))
    te = np.mean((y_test - predict_polynomial(w, x_test)**2))
    print(tr, te)
    return (tr, te)


# %% mistake: Wrong shape
def polynomial_errors(x_train, y_train, x_test, y_test, degree):
    w = fit_polynomial(x_train, y_train, degree)
    a = np.mean((y_train - predict_polynomial(w, x_train)) ** 2, keepdims=True)
    b = np.mean((y_test - predict_polynomial(w, x_test)) ** 2, keepdims=True)
    return a, b


# %% mistake: One point left out
def polynomial_errors(x_train, y_train, x_test, y_test, degree):
    w = fit_polynomial(x_train, y_train, degree)

    def mse(x, y):
        p = predict_polynomial(w, x)
        t = 0
        for i in range(1, len(x)):
            t += (y[i] - p[i]) ** 2
        return t / len(x)

    return mse(x_train, y_train), mse(x_test, y_test)


# %% mistake: Arguments in the wrong order
def polynomial_errors(x_train, y_train, x_test, y_test, degree):
    w = fit_polynomial(degree, x_train, y_train)
    return np.mean((y_train - predict_polynomial(w, x_train)) ** 2), np.mean(
        (y_test - predict_polynomial(w, x_test)) ** 2
    )
