# %% right: intercept plus slope times a grid
def plot_lines(x, y, w_mle, w_map):
    """Draw the data and both lines, and return the axes."""
    fig, ax = plt.subplots()
    ax.scatter(x, y, color="black", label="data")
    ax.set(xlabel="x", ylabel="y")
    # YOUR CODE HERE: draw the two lines, then add the legend.
    xs = np.linspace(min(x), max(x), 100)
    ax.plot(xs, w_mle[0] + w_mle[1] * xs, label="MLE")
    ax.plot(xs, w_map[0] + w_map[1] * xs, label="MAP", linestyle="--")
    ax.legend()
    return ax


plot_lines(x, y, w_mle, w_map)
show_plot()  # like plt.show(), and also describes the plot for screen readers


# %% right: a design matrix of sorted x, pyplot calls, different markers
def plot_lines(x, y, w_mle, w_map):
    """Draw the data and both lines, and return the axes."""
    fig, ax = plt.subplots()
    ax.scatter(x, y, color="black", label="data")
    ax.set(xlabel="x", ylabel="y")
    # YOUR CODE HERE: draw the two lines, then add the legend.
    xs = np.sort(x)
    design = np.column_stack([np.ones(len(xs)), xs])
    plt.plot(xs, design @ w_mle, "b-o", label="MLE")
    plt.plot(xs, design @ w_map, "r-s", label="MAP")
    plt.legend(loc="upper left")
    return ax


plot_lines(x, y, w_mle, w_map)
show_plot()  # like plt.show(), and also describes the plot for screen readers


# %% wrong: swaps slope and intercept
def plot_lines(x, y, w_mle, w_map):
    """Draw the data and both lines, and return the axes."""
    fig, ax = plt.subplots()
    ax.scatter(x, y, color="black", label="data")
    ax.set(xlabel="x", ylabel="y")
    # YOUR CODE HERE: draw the two lines, then add the legend.
    xs = np.sort(x)
    m1, b1 = w_mle
    m2, b2 = w_map
    ax.plot(xs, m1 * xs + b1, label="MLE")
    ax.plot(xs, m2 * xs + b2, label="MAP", linestyle="--")
    ax.legend()
    return ax


plot_lines(x, y, w_mle, w_map)
show_plot()  # like plt.show(), and also describes the plot for screen readers


# %% wrong: the lines differ in colour only
def plot_lines(x, y, w_mle, w_map):
    """Draw the data and both lines, and return the axes."""
    fig, ax = plt.subplots()
    ax.scatter(x, y, color="black", label="data")
    ax.set(xlabel="x", ylabel="y")
    # YOUR CODE HERE: draw the two lines, then add the legend.
    ax.plot(x, w_mle[0] + w_mle[1] * x, color="blue", label="MLE")
    ax.plot(x, w_map[0] + w_map[1] * x, color="red", label="MAP")
    ax.legend()
    return ax


plot_lines(x, y, w_mle, w_map)
show_plot()  # like plt.show(), and also describes the plot for screen readers


# %% wrong: legend is never called, as the parentheses are missing
def plot_lines(x, y, w_mle, w_map):
    """Draw the data and both lines, and return the axes."""
    fig, ax = plt.subplots()
    ax.scatter(x, y, color="black", label="data")
    ax.set(xlabel="x", ylabel="y")
    # YOUR CODE HERE: draw the two lines, then add the legend.
    xs = np.array([x.min(), x.max()])
    ax.plot(xs, w_mle[0] + w_mle[1] * xs, label="MLE")
    ax.plot(xs, w_map[0] + w_map[1] * xs, "--", label="MAP")
    ax.legend
    return ax


plot_lines(x, y, w_mle, w_map)
show_plot()  # like plt.show(), and also describes the plot for screen readers


# %% wrong: plots the weights themselves
def plot_lines(x, y, w_mle, w_map):
    """Draw the data and both lines, and return the axes."""
    fig, ax = plt.subplots()
    ax.scatter(x, y, color="black", label="data")
    ax.set(xlabel="x", ylabel="y")
    # YOUR CODE HERE: draw the two lines, then add the legend.
    ax.plot(w_mle, label="MLE")
    ax.plot(w_map, label="MAP", linestyle="--")
    ax.legend()
    return ax


plot_lines(x, y, w_mle, w_map)
show_plot()  # like plt.show(), and also describes the plot for screen readers


# %% wrong: uses the notebook's global X for the heights
def plot_lines(x, y, w_mle, w_map):
    """Draw the data and both lines, and return the axes."""
    fig, ax = plt.subplots()
    ax.scatter(x, y, color="black", label="data")
    ax.set(xlabel="x", ylabel="y")
    # YOUR CODE HERE: draw the two lines, then add the legend.
    ax.plot(x, X @ w_mle, label="MLE")
    ax.plot(x, X @ w_map, label="MAP", linestyle="--")
    ax.legend()
    return ax


plot_lines(x, y, w_mle, w_map)
show_plot()  # like plt.show(), and also describes the plot for screen readers


# %% wrong: sorts the caller's x in place
def plot_lines(x, y, w_mle, w_map):
    """Draw the data and both lines, and return the axes."""
    fig, ax = plt.subplots()
    ax.scatter(x, y, color="black", label="data")
    ax.set(xlabel="x", ylabel="y")
    # YOUR CODE HERE: draw the two lines, then add the legend.
    x.sort()
    ax.plot(x, w_mle[1] * x + w_mle[0], label="MLE")
    ax.plot(x, w_map[1] * x + w_map[0], label="MAP", linestyle=":")
    ax.legend()
    return ax


plot_lines(x, y, w_mle, w_map)
show_plot()  # like plt.show(), and also describes the plot for screen readers


# %% wrong: the MAP line keeps the MLE's intercept
def plot_lines(x, y, w_mle, w_map):
    """Draw the data and both lines, and return the axes."""
    fig, ax = plt.subplots()
    ax.scatter(x, y, color="black", label="data")
    ax.set(xlabel="x", ylabel="y")
    # YOUR CODE HERE: draw the two lines, then add the legend.
    grid = np.linspace(x.min(), x.max())
    y_mle = w_mle[0] + w_mle[1] * grid
    y_map = w_mle[0] + w_map[1] * grid
    ax.plot(grid, y_mle, label="MLE", linestyle="--")
    ax.plot(grid, y_map, label="MAP")
    ax.legend()
    return ax


plot_lines(x, y, w_mle, w_map)
show_plot()  # like plt.show(), and also describes the plot for screen readers
