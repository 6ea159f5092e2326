# %% wrong: fits a second polynomial to the test points
def polynomial_errors(x_train, y_train, x_test, y_test, degree):
    """Return (training MSE, test MSE)."""
    def mse(x, y):
        w = fit_polynomial(x, y, degree)
        return np.mean((y - predict_polynomial(w, x))**2)
    return mse(x_train, y_train), mse(x_test, y_test)

# %% wrong: squares the sum of the misses, not each miss
def polynomial_errors(x_train, y_train, x_test, y_test, degree):
    """Return (training MSE, test MSE)."""
    w = fit_polynomial(x_train, y_train, degree)
    a = (1/len(x_train)) * np.sum(y_train - predict_polynomial(w, x_train))**2
    b = (1/len(x_test)) * np.sum(y_test - predict_polynomial(w, x_test))**2
    return a,b

# %% wrong: does not reset the running total before the test points
def polynomial_errors(x_train, y_train, x_test, y_test, degree):
    """Return (training MSE, test MSE)."""
    w = fit_polynomial(x_train, y_train, degree)
    total = 0
    for p, y in zip(predict_polynomial(w, x_train), y_train):
        total += (y-p)**2
    trainMSE = total / len(y_train)
    for p, y in zip(predict_polynomial(w, x_test), y_test):
        total += (y-p)**2
    testMSE = total / len(y_test)
    return trainMSE, testMSE

# %% wrong: hands np.polyfit's weights, highest power first, to predict_polynomial
def polynomial_errors(x_train, y_train, x_test, y_test, degree):
    """Return (training MSE, test MSE)."""
    # w = fit_polynomial(x_train, degree)
    w = np.polyfit(x_train, y_train, degree)
    e1 = y_train - predict_polynomial(w, x_train)
    e2 = y_test - predict_polynomial(w, x_test)
    return (e1**2).mean(), (e2**2).mean()

# %% wrong: fits degree + 1 AND divides both sums by the number of training points
def polynomial_errors(x_train, y_train, x_test, y_test, degree):
    """Return (training MSE, test MSE)."""
    n = len(x_train)
    coef = fit_polynomial(x_train, y_train, degree+1)
    return sum((y_train-predict_polynomial(coef,x_train))**2)/n, sum((y_test-predict_polynomial(coef,x_test))**2)/n

# %% wrong: takes the square root AND rounds the results
def polynomial_errors(x_train, y_train, x_test, y_test, degree):
    """Return (training MSE, test MSE)."""
    w = fit_polynomial(x_train, y_train, degree)
    yhat = predict_polynomial(w, x_train)
    yhat2 = predict_polynomial(w, x_test)
    err = np.sqrt(np.mean(np.square(yhat - y_train)))
    err2 = np.sqrt(np.mean(np.square(yhat2 - y_test)))
    return round(err, 4), round(err2, 4)

# %% wrong: multiplies by 2 in place of squaring AND fits to the notebook's wave_x and wave_y
def polynomial_errors(x_train, y_train, x_test, y_test, degree):
    """Return (training MSE, test MSE)."""
    weights = fit_polynomial(wave_x, wave_y, degree)
    train = np.mean((y_train - predict_polynomial(weights, x_train))*2)
    test = np.mean((y_test - predict_polynomial(weights, x_test))*2)
    return (train, test)

# %% right: scikit-learn's mean_squared_error
def polynomial_errors(x_train, y_train, x_test, y_test, degree):
    """Return (training MSE, test MSE)."""
    from sklearn.metrics import mean_squared_error as mse
    w=fit_polynomial(x_train,y_train,degree)
    return mse(predict_polynomial(w,x_train),y_train),mse(predict_polynomial(w,x_test),y_test)

# %% right: dot product of the misses
def polynomial_errors(x_train, y_train, x_test, y_test, degree):
    """Return (training MSE, test MSE)."""
    w = fit_polynomial(x_train, y_train, degree)
    out = []
    for xs, ys in ((x_train, y_train), (x_test, y_test)):
        r = ys - predict_polynomial(w, xs)
        out.append(r.dot(r) / r.size)
    return tuple(out)

# %% right: squared norm over the count
def polynomial_errors(x_train, y_train, x_test, y_test, degree):
    """Return (training MSE, test MSE)."""
    w = fit_polynomial(x_train, y_train, degree)
    # print(w)
    m1 = np.linalg.norm(predict_polynomial(w, x_train) - y_train)**2 / len(x_train)
    m2 = np.linalg.norm(predict_polynomial(w, x_test) - y_test)**2 / len(x_test)
    return float(m1), float(m2)
