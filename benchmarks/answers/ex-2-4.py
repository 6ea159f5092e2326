# %% wrong: fits a second polynomial to the test points
def mse(x, y, degree):
    w = fit_polynomial(x, y, degree)
    return np.mean((y - predict_polynomial(w, x))**2)

def polynomial_errors(x_train, y_train, x_test, y_test, degree):
    """Return (training MSE, test MSE)."""
    return mse(x_train, y_train, degree), mse(x_test, y_test, degree)
# %% wrong: does not reset the running total before the test points
def polynomial_errors(x_train, y_train, x_test, y_test, degree):
    w = fit_polynomial(x_train, y_train, degree)
    p = predict_polynomial(w, x_train)
    total = 0
    for i in range(len(p)):
        total += (y_train[i] - p[i])**2
    trainMSE = total / len(p)
    p = predict_polynomial(w, x_test)
    for i in range(len(p)):
        total += (y_test[i] - p[i])**2
    testMSE = total / len(p)
    return trainMSE, testMSE
# %% right: dot product of the residuals
def polynomial_errors(x_train, y_train, x_test, y_test, degree):
    """Return (training MSE, test MSE)."""
    w=fit_polynomial(x_train,y_train,degree)
    r=predict_polynomial(w,x_train)-y_train
    r2=predict_polynomial(w,x_test)-y_test
    return np.dot(r,r)/r.size,np.dot(r2,r2)/r2.size
# %% wrong: squares the sum of the misses AND divides both by the training count
def polynomial_errors(x_train, y_train, x_test, y_test, degree):
    """Return (training MSE, test MSE)."""
    # YOUR CODE HERE
    n = len(x_train)
    weights = fit_polynomial(x_train, y_train, degree)
    f_train = predict_polynomial(weights, x_train)
    f_test = predict_polynomial(weights, x_test)
    MSE_train = 1/n * np.sum(y_train - f_train)**2
    MSE_test = 1/n * np.sum(y_test - f_test)**2
    return (MSE_train, MSE_test)
# %% wrong: takes the variance of the misses, which leaves out their mean
def polynomial_errors(x_train, y_train, x_test, y_test, degree):
    coef = fit_polynomial(x_train, y_train, degree)
    res_tr = y_train - predict_polynomial(coef, x_train)
    res_te = y_test - predict_polynomial(coef, x_test)
    return res_tr.var(), res_te.var()
# %% right: mean_squared_error from scikit-learn
from sklearn.metrics import mean_squared_error as MSE

def polynomial_errors(x_train, y_train, x_test, y_test, degree):
    """Return (training MSE, test MSE)."""
    model = fit_polynomial(x_train, y_train, degree)
    # yhat = model.predict(x_train)
    yhat = predict_polynomial(model, x_train)
    yhat_ = predict_polynomial(model, x_test)
    return MSE(y_train, yhat), MSE(y_test, yhat_)
# %% wrong: fits one degree too high AND rounds the results
def polynomial_errors(x_train, y_train, x_test, y_test, degree):
    """Return (training MSE, test MSE)."""
    w = fit_polynomial(x_train, y_train, degree+1)
    a = ((predict_polynomial(w, x_train) - y_train) ** 2).mean()
    b = ((predict_polynomial(w, x_test) - y_test) ** 2).mean()
    return round(a, 4), round(b, 4)
# %% wrong: evaluates with np.polyval, which reads the weights in the opposite order
def polynomial_errors(x_train, y_train, x_test, y_test, degree):
    p = fit_polynomial(x_train, y_train, degree);
    e1 = np.mean(np.power(y_train - np.polyval(p, x_train), 2));
    e2 = np.mean(np.power(y_test - np.polyval(p, x_test), 2));
    return e1, e2
# %% wrong: uses the notebook's new_x and new_y in place of the test arguments
def polynomial_errors(x_train, y_train, x_test, y_test, degree):
    """Return (training MSE, test MSE)."""
    w = fit_polynomial(x_train, y_train, degree)
    train_error = np.square(y_train - predict_polynomial(w, x_train)).mean()
    test_error = np.square(new_y - predict_polynomial(w, new_x)).mean()
    return train_error, test_error
# %% right: lists of squared misses built in a loop
def polynomial_errors(x_train, y_train, x_test, y_test, degree):
    w = fit_polynomial(x_train, y_train, degree)
    errs = {}
    for name, xs, ys in (("train", x_train, y_train), ("test", x_test, y_test)):
        sq = []
        for real, guess in zip(ys, predict_polynomial(w, xs)):
            sq.append((real-guess)*(real-guess))
        errs[name] = sum(sq)/len(sq)
    print(errs)
    return errs["train"], errs["test"]
