# %% right: the notebook's helpers and np.mean
def polynomial_errors(x_train, y_train, x_test, y_test, degree):
    """Return (training MSE, test MSE)."""
    w = fit_polynomial(x_train, y_train, degree)
    train_mse = np.mean((y_train - predict_polynomial(w, x_train)) ** 2)
    test_mse = np.mean((y_test - predict_polynomial(w, x_test)) ** 2)
    return train_mse, test_mse


# %% right: polyfit and poly1d with a running total
def polynomial_errors(x_train, y_train, x_test, y_test, degree):
    """Return (training MSE, test MSE)."""
    curve = np.poly1d(np.polyfit(x_train, y_train, degree))

    def mse(xs, ys):
        total = 0
        for a, b in zip(xs, ys):
            total += (b - curve(a)) ** 2
        return total / len(xs)

    return mse(x_train, y_train), mse(x_test, y_test)


# %% right: a scikit-learn pipeline
def polynomial_errors(x_train, y_train, x_test, y_test, degree):
    """Return (training MSE, test MSE)."""
    from sklearn.linear_model import LinearRegression
    from sklearn.metrics import mean_squared_error
    model = make_pipeline(PolynomialFeatures(degree), LinearRegression(fit_intercept=False))
    model.fit(x_train.reshape(-1, 1), y_train)
    e1 = mean_squared_error(y_train, model.predict(x_train.reshape(-1, 1)))
    e2 = mean_squared_error(y_test, model.predict(x_test.reshape(-1, 1)))
    return e1, e2


# %% wrong: fits a second polynomial to the test points
def polynomial_errors(x_train, y_train, x_test, y_test, degree):
    """Return (training MSE, test MSE)."""
    w_train = fit_polynomial(x_train, y_train, degree)
    w_test = fit_polynomial(x_test, y_test, degree)
    mse_train = ((y_train - predict_polynomial(w_train, x_train)) ** 2).mean()
    mse_test = ((y_test - predict_polynomial(w_test, x_test)) ** 2).mean()
    return mse_train, mse_test


# %% wrong: divides both sums by the number of training points
def polynomial_errors(x_train, y_train, x_test, y_test, degree):
    """Return (training MSE, test MSE)."""
    n = len(x_train)
    w = fit_polynomial(x_train, y_train, degree)
    train = 1 / n * sum((y_train - predict_polynomial(w, x_train)) ** 2)
    test = 1 / n * sum((y_test - predict_polynomial(w, x_test)) ** 2)
    return train, test


# %% wrong: squares after summing
def polynomial_errors(x_train, y_train, x_test, y_test, degree):
    """Return (training MSE, test MSE)."""
    w = fit_polynomial(x_train, y_train, degree)
    f_train = predict_polynomial(w, x_train)
    f_test = predict_polynomial(w, x_test)
    return np.sum(y_train - f_train) ** 2 / len(y_train), np.sum(y_test - f_test) ** 2 / len(y_test)


# %% wrong: mixes polyfit with predict_polynomial, whose weights run the other way
def polynomial_errors(x_train, y_train, x_test, y_test, degree):
    """Return (training MSE, test MSE)."""
    coeffs = np.polyfit(x_train, y_train, degree)
    miss_train = y_train - predict_polynomial(coeffs, x_train)
    miss_test = y_test - predict_polynomial(coeffs, x_test)
    return np.mean(miss_train**2), np.mean(miss_test**2)


# %% wrong: uses ^ for the square
def polynomial_errors(x_train, y_train, x_test, y_test, degree):
    """Return (training MSE, test MSE)."""
    w = fit_polynomial(x_train, y_train, degree)
    train_mse = np.mean((y_train - predict_polynomial(w, x_train))^2)
    test_mse = np.mean((y_test - predict_polynomial(w, x_test))^2)
    return (train_mse, test_mse)


# %% wrong: swaps the arguments of predict_polynomial
def polynomial_errors(x_train, y_train, x_test, y_test, degree):
    """Return (training MSE, test MSE)."""
    weights = fit_polynomial(x_train, y_train, degree)
    pred_train = predict_polynomial(x_train, weights)
    pred_test = predict_polynomial(x_test, weights)
    return np.mean((y_train - pred_train) ** 2), np.mean((y_test - pred_test) ** 2)


# %% wrong: does not reset the total before the test loop
def polynomial_errors(x_train, y_train, x_test, y_test, degree):
    """Return (training MSE, test MSE)."""
    w = fit_polynomial(x_train, y_train, degree)
    total = 0
    pred = predict_polynomial(w, x_train)
    for i in range(len(x_train)):
        total += (y_train[i] - pred[i]) ** 2
    train_mse = total / len(x_train)
    pred = predict_polynomial(w, x_test)
    for i in range(len(x_test)):
        total += (y_test[i] - pred[i]) ** 2
    test_mse = total / len(x_test)
    return train_mse, test_mse
