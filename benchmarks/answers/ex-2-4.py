# %% wrong: fits a second polynomial to the test points
def polynomial_errors(x_train, y_train, x_test, y_test, degree):
    """Return (training MSE, test MSE)."""
    def mse(x,y):
        w=fit_polynomial(x,y,degree)
        return np.mean((y-predict_polynomial(w,x))**2)
    return mse(x_train,y_train),mse(x_test,y_test)
# %% wrong: squares the sum of the misses rather than each miss
def polynomial_errors(x_train, y_train, x_test, y_test, degree):
    """Return (training MSE, test MSE)."""
    # YOUR CODE HERE
    w = fit_polynomial(x_train, y_train, degree)
    f_hat = predict_polynomial(w, x_train)
    f_hat2 = predict_polynomial(w, x_test)
    MSE_train = (1/len(x_train)) * sum(y_train - f_hat)**2
    MSE_test = (1/len(x_test)) * sum(y_test - f_hat2)**2
    return MSE_train, MSE_test
# %% wrong: the running total is not reset before the test loop
def polynomial_errors(x_train, y_train, x_test, y_test, degree):
    weights = fit_polynomial(x_train, y_train, degree)
    total = 0
    pred = predict_polynomial(weights, x_train)
    for i in range(len(pred)):
        total += (y_train[i] - pred[i]) ** 2
    trainMse = total / len(pred)

    pred = predict_polynomial(weights, x_test)
    for i in range(len(pred)):
        total += (y_test[i] - pred[i]) ** 2
    testMse = total / len(pred)
    return (trainMse, testMse)
# %% wrong: hands polyfit's highest-power-first weights to predict_polynomial
def polynomial_errors(x_train, y_train, x_test, y_test, degree):
    """Return (training MSE, test MSE)."""
    #w = fit_polynomial(x_train, degree)
    w = np.polyfit(x_train, y_train, degree)
    e1 = y_train - predict_polynomial(w, x_train)
    e2 = y_test - predict_polynomial(w, x_test)
    return np.square(e1).mean(), np.square(e2).mean()
# %% wrong: fits on the notebook's wave_x and wave_y instead of the arguments
def polynomial_errors(x_train, y_train, x_test, y_test, degree):
    """Return (training MSE, test MSE)."""
    w = fit_polynomial(wave_x, wave_y, degree)
    train = ((predict_polynomial(w, x_train) - y_train)**2).mean()
    test = ((predict_polynomial(w, x_test) - y_test)**2).mean()
    return train, test

print(polynomial_errors(wave_x, wave_y, new_x, new_y, 3))
# %% wrong: divides the test error by the number of training points AND rounds to 3 places
def polynomial_errors(x_train, y_train, x_test, y_test, degree):
    """Return (training MSE, test MSE)."""
    n = len(x_train)
    w = fit_polynomial(x_train, y_train, degree)
    sq_tr = [(a-b)**2 for a,b in zip(y_train, predict_polynomial(w, x_train))]
    sq_te = [(a-b)**2 for a,b in zip(y_test, predict_polynomial(w, x_test))]
    return round(sum(sq_tr)/n, 3), round(sum(sq_te)/n, 3)
# %% wrong: fits degree + 1 AND does not square the norm of the misses
def polynomial_errors(x_train, y_train, x_test, y_test, degree):
    w = fit_polynomial(x_train, y_train, degree+1);
    yhat = predict_polynomial(w, x_train);
    yhat_t = predict_polynomial(w, x_test);
    err = np.linalg.norm(y_train - yhat) / y_train.size;
    err_t = np.linalg.norm(y_test - yhat_t) / y_test.size;
    return err, err_t
# %% right: scikit-learn's mean_squared_error
from sklearn.metrics import mean_squared_error as mse

def polynomial_errors(x_train, y_train, x_test, y_test, degree):
    """Return (training MSE, test MSE)."""
    w = fit_polynomial(x=x_train, y=y_train, degree=degree)
    # print(w)
    return mse(y_train, predict_polynomial(w, x_train)), mse(y_test, predict_polynomial(w, x_test))
# %% right: predicts one point at a time in a while loop
def polynomial_errors(x_train, y_train, x_test, y_test, degree):
    w = fit_polynomial(x_train, y_train, degree)
    out = []
    for xs, ys in ((x_train, y_train), (x_test, y_test)):
        s = 0.0
        i = 0
        while i < len(xs):
            s = s + pow(ys[i] - predict_polynomial(w, [xs[i]])[0], 2)
            i = i + 1
        out.append(s / i)
    return tuple(out)
# %% right: dot product of the residuals over their number
def polynomial_errors(x_train, y_train, x_test, y_test, degree):
    """Return (training MSE, test MSE)."""
    w=fit_polynomial(x_train,y_train,degree)
    r=y_train-predict_polynomial(w,x_train); s=y_test-predict_polynomial(w,x_test)
    return r@r/len(r),s@s/len(s)
