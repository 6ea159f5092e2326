# %% right: squared norm of the residuals over n
def polynomial_errors(x_train, y_train, x_test, y_test, degree):
    """Return (training MSE, test MSE)."""
    p = fit_polynomial(x_train, y_train, degree)
    r1 = y_train - predict_polynomial(p, x_train)
    r2 = y_test - predict_polynomial(p, x_test)
    return np.linalg.norm(r1)**2 / r1.size, np.linalg.norm(r2)**2 / r2.size
# %% wrong: A second polynomial is fitted to the test points and used for the test error.
def polynomial_errors(x_train, y_train, x_test, y_test, degree):
    """Return (training MSE, test MSE)."""
    def mse(x, y):
        w = fit_polynomial(x, y, degree)
        return np.mean((y - predict_polynomial(w, x)) ** 2)
    return mse(x_train, y_train), mse(x_test, y_test)
# %% wrong: The test error is divided by the number of training points.
def polynomial_errors(x_train, y_train, x_test, y_test, degree):
    """Return (training MSE, test MSE)."""
    n = len(x_train)
    w = fit_polynomial(x_train, y_train, degree)
    mse1 = 1/n * sum((y_train - predict_polynomial(w, x_train))**2)
    mse2 = 1/n * sum((y_test - predict_polynomial(w, x_test))**2)
    return mse1, mse2
# %% wrong: The mean of the misses is squared, instead of the squares being averaged.
def polynomial_errors(x_train, y_train, x_test, y_test, degree):
    w = fit_polynomial(x_train, y_train, degree)
    a = np.mean(y_train - predict_polynomial(w, x_train))**2
    b = np.mean(y_test - predict_polynomial(w, x_test))**2
    return a, b
# %% wrong: The running total is not reset, so the test error includes the training misses.
def polynomial_errors(x_train, y_train, x_test, y_test, degree):
    """Return (training MSE, test MSE)."""
    w = fit_polynomial(x_train, y_train, degree)
    total = 0
    guess = predict_polynomial(w, x_train)
    for i in range(len(y_train)):
        total += (y_train[i] - guess[i]) ** 2
    train_mse = total / len(y_train)
    guess = predict_polynomial(w, x_test)
    for i in range(len(y_test)):
        total += (y_test[i] - guess[i]) ** 2
    test_mse = total / len(y_test)
    return train_mse, test_mse
# %% wrong: It squares with ^, which raises a TypeError on floats.
def polynomial_errors(x_train, y_train, x_test, y_test, degree):
    """Return (training MSE, test MSE)."""
    fit = fit_polynomial(x_train, y_train, degree)
    res_train = y_train - predict_polynomial(fit, x_train)
    res_test = y_test - predict_polynomial(fit, x_test)
    return(np.mean(res_train^2), np.mean(res_test^2))
# %% right: scikit-learn's mean_squared_error
from sklearn.metrics import mean_squared_error as mse

def polynomial_errors(x_train, y_train, x_test, y_test, degree):
    """Return (training MSE, test MSE)."""
    w = fit_polynomial(x_train, y_train, degree)
    return mse(y_train, predict_polynomial(w, x_train)), mse(y_test, predict_polynomial(w, x_test))
# %% wrong: np.polyval reads the weights from the highest power down, but fit_polynomial gives them from the lowest up.
def polynomial_errors(x_train, y_train, x_test, y_test, degree):
    """Return (training MSE, test MSE)."""
    p = fit_polynomial(x_train, y_train, degree);
    e1 = y_train - np.polyval(p, x_train);
    e2 = y_test - np.polyval(p, x_test);
    return np.mean(e1**2), np.mean(e2**2)
# %% wrong: It takes the variance of the misses, which leaves out their mean and so understates the test MSE.
def polynomial_errors(x_train, y_train, x_test, y_test, degree):
    """Return (training MSE, test MSE)."""
    w = fit_polynomial(x_train, y_train, degree)
    resid_train = y_train - predict_polynomial(w, x_train)
    resid_test = y_test - predict_polynomial(w, x_test)
    return np.var(resid_train), np.var(resid_test)
# %% wrong: The arguments of predict_polynomial are swapped.
def polynomial_errors(x_train, y_train, x_test, y_test, degree):
    w = fit_polynomial(x_train, y_train, degree)
    f_train = predict_polynomial(x_train, w)
    f_test = predict_polynomial(x_test, w)
    return ((y_train-f_train)**2).mean(), ((y_test-f_test)**2).mean()
# %% wrong: It takes the square root of each MSE and also rounds the results.
def polynomial_errors(x_train, y_train, x_test, y_test, degree):
    """Return (training MSE, test MSE)."""
    w = fit_polynomial(x_train, y_train, degree)
    tr = np.sqrt(np.mean((predict_polynomial(w, x_train) - y_train) ** 2))
    te = np.sqrt(np.mean((predict_polynomial(w, x_test) - y_test) ** 2))
    return round(tr, 3), round(te, 3)
# %% wrong: It passes degree + 1 to fit_polynomial, so the polynomial is one degree too high.
def polynomial_errors(x_train, y_train, x_test, y_test, degree):
    """Return (training MSE, test MSE)."""
    n_weights = degree + 1  # don't forget w0
    w = fit_polynomial(x_train, y_train, n_weights)
    train_error = np.mean(np.square(y_train - predict_polynomial(w, x_train)))
    test_error = np.mean(np.square(y_test - predict_polynomial(w, x_test)))
    return train_error, test_error
# %% right: loops over both sets and their points
def polynomial_errors(x_train, y_train, x_test, y_test, degree):
    """Return (training MSE, test MSE)."""
    w = fit_polynomial(x_train, y_train, degree)
    out = []
    for xs, ys in ((x_train, y_train), (x_test, y_test)):
        s = 0
        for i in range(len(xs)):
            s = s + (ys[i] - predict_polynomial(w, [xs[i]])[0]) ** 2
        out.append(s / len(xs))
    return tuple(out)
