# %% wrong: reads the weights as slope, then intercept
def plot_lines(x, y, w_mle, w_map):
    """Draw the data and both lines, and return the axes."""
    fig, ax = plt.subplots()
    ax.scatter(x, y, color="black", label="data")
    ax.set(xlabel="x", ylabel="y")
    m1, c1 = w_mle
    m2, c2 = w_map
    ax.plot(x, m1*x + c1, label="MLE")
    ax.plot(x, m2*x + c2, label="MAP", linestyle="--")
    ax.legend()
    return ax


plot_lines(x, y, w_mle, w_map)
show_plot()  # like plt.show(), and also describes the plot for screen readers

# %% wrong: calls legend before drawing the MAP line
def plot_lines(x, y, w_mle, w_map):
    """Draw the data and both lines, and return the axes."""
    fig, ax = plt.subplots()
    ax.scatter(x, y, color="black", label="data")
    ax.set(xlabel="x", ylabel="y")
    xs = np.sort(x)
    ax.plot(xs, w_mle[0] + w_mle[1]*xs, label="MLE")
    ax.legend()
    ax.plot(xs, w_map[0] + w_map[1]*xs, linestyle="--", label="MAP")
    return ax


plot_lines(x, y, w_mle, w_map)
show_plot()  # like plt.show(), and also describes the plot for screen readers

# %% wrong: sorts x for the plot but not for the predictions
def plot_lines(x, y, w_mle, w_map):
    """Draw the data and both lines, and return the axes."""
    fig, ax = plt.subplots()
    ax.scatter(x, y, color="black", label="data")
    ax.set(xlabel="x", ylabel="y")
    y1 = w_mle[0] + w_mle[1] * x
    y2 = w_map[0] + w_map[1] * x
    ax.plot(sorted(x), y1, label = "MLE")
    ax.plot(sorted(x), y2, label = "MAP", linestyle = "--")
    ax.legend()
    return ax


plot_lines(x, y, w_mle, w_map)
show_plot()  # like plt.show(), and also describes the plot for screen readers

# %% wrong: dashes both lines
def plot_lines(x, y, w_mle, w_map):
    """Draw the data and both lines, and return the axes."""
    fig, ax = plt.subplots()
    ax.scatter(x, y, color="black", label="data")
    ax.set(xlabel="x", ylabel="y")
    for w, name in [(w_mle,'MLE'), (w_map,'MAP')]:
        ax.plot(x, w[0]+w[1]*x, label=name, linestyle='--')
    ax.legend()
    return ax


plot_lines(x, y, w_mle, w_map)
show_plot()  # like plt.show(), and also describes the plot for screen readers

# %% wrong: the MAP line keeps the MLE intercept AND legend is never called
def plot_lines(x, y, w_mle, w_map):
    """Draw the data and both lines, and return the axes."""
    fig, ax = plt.subplots()
    ax.scatter(x, y, color="black", label="data")
    ax.set(xlabel="x", ylabel="y")
    # YOUR CODE HERE: draw the two lines, then add the legend.
    t = np.linspace(min(x), max(x), 100)
    ax.plot(t, w_mle[0] + w_mle[1]*t, label="MLE")
    ax.plot(t, w_mle[0] + w_map[1]*t, label="MAP", linestyle="--")
    ax.legend
    return ax


plot_lines(x, y, w_mle, w_map)
show_plot()  # like plt.show(), and also describes the plot for screen readers

# %% wrong: plots the two weights themselves AND dashes neither line
def plot_lines(x, y, w_mle, w_map):
    """Draw the data and both lines, and return the axes."""
    fig, ax = plt.subplots()
    ax.scatter(x, y, color="black", label="data")
    ax.set(xlabel="x", ylabel="y")
    ax.plot(w_mle, label="MLE", color="blue")
    ax.plot(w_map, label="MAP", color="red")
    plt.legend()
    return ax


plot_lines(x, y, w_mle, w_map)
show_plot()  # like plt.show(), and also describes the plot for screen readers

# %% wrong: leaves out the intercepts AND swaps the labels
def plot_lines(x, y, w_mle, w_map):
    """Draw the data and both lines, and return the axes."""
    fig, ax = plt.subplots()
    ax.scatter(x, y, color="black", label="data")
    ax.set(xlabel="x", ylabel="y")
    line1 = x * w_map[1]
    line2 = x * w_mle[1]
    ax.plot(x, line1, label="MLE")
    ax.plot(x, line2, "--", label="MAP")
    ax.legend(loc="upper left")
    return ax


plot_lines(x, y, w_mle, w_map)
show_plot()  # like plt.show(), and also describes the plot for screen readers

# %% right: end points and format strings
def plot_lines(x, y, w_mle, w_map):
    """Draw the data and both lines, and return the axes."""
    fig, ax = plt.subplots()
    ax.scatter(x, y, color="black", label="data")
    ax.set(xlabel="x", ylabel="y")
    lo, hi = min(x), max(x)
    ax.plot([lo,hi], [w_mle[0]+w_mle[1]*lo, w_mle[0]+w_mle[1]*hi], 'r--', label='MLE')
    ax.plot([lo,hi], [w_map[0]+w_map[1]*lo, w_map[0]+w_map[1]*hi], 'b-', label='MAP')
    ax.legend()
    return ax


plot_lines(x, y, w_mle, w_map)
show_plot()  # like plt.show(), and also describes the plot for screen readers

# %% right: pyplot calls with a design matrix
def plot_lines(x, y, w_mle, w_map):
    """Draw the data and both lines, and return the axes."""
    fig, ax = plt.subplots()
    ax.scatter(x, y, color="black", label="data")
    ax.set(xlabel="x", ylabel="y")
    xs = np.sort(x)
    A = np.column_stack([np.ones(len(xs)), xs])
    plt.plot(xs, A @ w_mle, label="MLE")
    plt.plot(xs, A @ w_map, label="MAP", linestyle="dashed")
    plt.title("MLE vs MAP")
    plt.legend()
    return ax


plot_lines(x, y, w_mle, w_map)
show_plot()  # like plt.show(), and also describes the plot for screen readers

# %% right: lists built in a loop
def plot_lines(x, y, w_mle, w_map):
    """Draw the data and both lines, and return the axes."""
    fig, ax = plt.subplots()
    ax.scatter(x, y, color="black", label="data")
    ax.set(xlabel="x", ylabel="y")
    xs = []; a = []; b = []
    for v in sorted(x):
        xs.append(v)
        a.append(w_mle[1]*v + w_mle[0])
        b.append(w_map[1]*v + w_map[0])
    ax.plot(xs, b, label="MAP", ls="--")
    ax.plot(xs, a, label="MLE")
    ax.grid(True)
    ax.legend(loc="best")
    return ax


plot_lines(x, y, w_mle, w_map)
show_plot()  # like plt.show(), and also describes the plot for screen readers
