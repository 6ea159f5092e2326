# %% wrong: The weights are read as [slope, intercept], the reverse of their order.
def plot_lines(x, y, w_mle, w_map):
    """Draw the data and both lines, and return the axes."""
    fig, ax = plt.subplots()
    ax.scatter(x, y, color="black", label="data")
    ax.set(xlabel="x", ylabel="y")
    ax.plot(x, np.polyval(w_mle, x), label="MLE")
    ax.plot(x, np.polyval(w_map, x), "--", label="MAP")
    ax.legend()
    return ax


plot_lines(x, y, w_mle, w_map)
show_plot()  # like plt.show(), and also describes the plot for screen readers
# %% right: two end points for each line
def plot_lines(x, y, w_mle, w_map):
    """Draw the data and both lines, and return the axes."""
    fig, ax = plt.subplots()
    ax.scatter(x, y, color="black", label="data")
    ax.set(xlabel="x", ylabel="y")
    ends = np.array([min(x), max(x)])
    ax.plot(ends, w_mle[0] + w_mle[1] * ends, 'r-', label="MLE")
    ax.plot(ends, w_map[0] + w_map[1] * ends, 'b--', label="MAP")
    ax.legend(loc="upper left")
    return ax


plot_lines(x, y, w_mle, w_map)
show_plot()  # like plt.show(), and also describes the plot for screen readers
# %% wrong: The two weights themselves are plotted as if they were points on the line.
def plot_lines(x, y, w_mle, w_map):
    """Draw the data and both lines, and return the axes."""
    fig, ax = plt.subplots()
    ax.scatter(x, y, color="black", label="data")
    ax.set(xlabel="x", ylabel="y")
    ax.plot(w_mle, label="MLE")
    ax.plot(w_map, label="MAP", linestyle="--")
    ax.legend()
    return ax


plot_lines(x, y, w_mle, w_map)
show_plot()  # like plt.show(), and also describes the plot for screen readers
# %% wrong: Both lines are dashed, so colour is still the only difference.
def plot_lines(x, y, w_mle, w_map):
    """Draw the data and both lines, and return the axes."""
    fig, ax = plt.subplots()
    ax.scatter(x, y, color="black", label="data")
    ax.set(xlabel="x", ylabel="y")
    for w, name in [(w_mle, "MLE"), (w_map, "MAP")]:
        ys = []
        for xi in x:
            ys.append(w[0] + w[1] * xi)
        ax.plot(x, ys, label=name, linestyle="--")
    ax.legend()
    return ax


plot_lines(x, y, w_mle, w_map)
show_plot()  # like plt.show(), and also describes the plot for screen readers
# %% wrong: ax.legend is named but never called, so there is no legend.
def plot_lines(x, y, w_mle, w_map):
    """Draw the data and both lines, and return the axes."""
    fig, ax = plt.subplots()
    ax.scatter(x, y, color="black", label="data")
    ax.set(xlabel="x", ylabel="y")
    xs = np.sort(x)
    ax.plot(xs, w_mle[0] + w_mle[1] * xs, label="MLE")
    ax.plot(xs, w_map[0] + w_map[1] * xs, label="MAP", linestyle="--")
    ax.legend
    return ax


plot_lines(x, y, w_mle, w_map)
show_plot()  # like plt.show(), and also describes the plot for screen readers
# %% wrong: The MAP line was copied from the MLE line and still uses the MLE's intercept.
def plot_lines(x, y, w_mle, w_map):
    """Draw the data and both lines, and return the axes."""
    fig, ax = plt.subplots()
    ax.scatter(x, y, color="black", label="data")
    ax.set(xlabel="x", ylabel="y")
    xx = np.linspace(x.min(), x.max(), 100)
    ax.plot(xx, w_mle[1]*xx + w_mle[0], label="MLE")
    ax.plot(xx, w_map[1]*xx + w_mle[0], label="MAP", linestyle="--")
    ax.legend()
    return ax


plot_lines(x, y, w_mle, w_map)
show_plot()  # like plt.show(), and also describes the plot for screen readers
# %% right: design matrix on sorted x, drawn through pyplot
def plot_lines(x, y, w_mle, w_map):
    """Draw the data and both lines, and return the axes."""
    fig, ax = plt.subplots()
    ax.scatter(x, y, color="black", label="data")
    ax.set(xlabel="x", ylabel="y")
    xs = np.sort(x)
    D = np.column_stack([np.ones(len(xs)), xs])
    plt.plot(xs, D @ w_mle, label="MLE", linestyle="--")
    plt.plot(xs, D @ w_map, label="MAP")
    plt.legend()
    return ax


plot_lines(x, y, w_mle, w_map)
show_plot()  # like plt.show(), and also describes the plot for screen readers
# %% wrong: The heights come from the notebook's global X rather than the x passed in, so other data breaks it.
def plot_lines(x, y, w_mle, w_map):
    """Draw the data and both lines, and return the axes."""
    fig, ax = plt.subplots()
    ax.scatter(x, y, color="black", label="data")
    ax.set(xlabel="x", ylabel="y")
    ax.plot(x, X @ w_mle, label="MLE")
    ax.plot(x, X @ w_map, label="MAP", linestyle="--")
    ax.legend()
    return ax


plot_lines(x, y, w_mle, w_map)
show_plot()  # like plt.show(), and also describes the plot for screen readers
# %% wrong: The x values are sorted but the heights are not, so the lines zigzag when x is out of order.
def plot_lines(x, y, w_mle, w_map):
    """Draw the data and both lines, and return the axes."""
    fig, ax = plt.subplots()
    ax.scatter(x, y, color="black", label="data")
    ax.set(xlabel="x", ylabel="y")
    y_mle = w_mle[0] + w_mle[1] * x
    y_map = w_map[0] + w_map[1] * x
    ax.plot(sorted(x), y_mle, label="MLE")
    ax.plot(sorted(x), y_map, label="MAP", linestyle="--")
    ax.legend()
    return ax


plot_lines(x, y, w_mle, w_map)
show_plot()  # like plt.show(), and also describes the plot for screen readers
# %% wrong: The weights are indexed from one, as in R, which raises an IndexError.
def plot_lines(x, y, w_mle, w_map):
    """Draw the data and both lines, and return the axes."""
    fig, ax = plt.subplots()
    ax.scatter(x, y, color="black", label="data")
    ax.set(xlabel="x", ylabel="y")
    ax.plot(x, w_mle[1] + w_mle[2] * x, label="MLE", color="red")
    ax.plot(x, w_map[1] + w_map[2] * x, label="MAP", color="blue", linestyle="--")
    ax.legend()
    return ax


plot_lines(x, y, w_mle, w_map)
show_plot()  # like plt.show(), and also describes the plot for screen readers
# %% wrong: The lines have no labels, and the legend's names go to the scatter and the MLE line instead.
def plot_lines(x, y, w_mle, w_map):
    """Draw the data and both lines, and return the axes."""
    fig, ax = plt.subplots()
    ax.scatter(x, y, color="black", label="data")
    ax.set(xlabel="x", ylabel="y")
    t = np.linspace(min(x), max(x))
    ax.plot(t, w_mle[0] + w_mle[1]*t)
    ax.plot(t, w_map[0] + w_map[1]*t, '--')
    ax.legend(['MLE', 'MAP'])
    return ax


plot_lines(x, y, w_mle, w_map)
show_plot()  # like plt.show(), and also describes the plot for screen readers
# %% wrong: The intercepts are left out, and both lines are solid.
def plot_lines(x, y, w_mle, w_map):
    """Draw the data and both lines, and return the axes."""
    fig, ax = plt.subplots()
    ax.scatter(x, y, color="black", label="data")
    ax.set(xlabel="x", ylabel="y")
    ax.plot(x, x*w_mle[1], label="MLE")
    ax.plot(x, x*w_map[1], label="MAP")
    ax.legend()
    return ax


plot_lines(x, y, w_mle, w_map)
show_plot()  # like plt.show(), and also describes the plot for screen readers
# %% right: loop over a grid with a style for each line
def plot_lines(x, y, w_mle, w_map):
    """Draw the data and both lines, and return the axes."""
    fig, ax = plt.subplots()
    ax.scatter(x, y, color="black", label="data")
    ax.set(xlabel="x", ylabel="y")
    grid = np.linspace(np.min(x) - 0.2, np.max(x) + 0.2, 25)
    for name, (b, m), style in zip(["MLE", "MAP"], [w_mle, w_map], ["-", "--"]):
        ax.plot(grid, [m * g + b for g in grid], label=name, linestyle=style)
    ax.legend()
    return ax


plot_lines(x, y, w_mle, w_map)
show_plot()  # like plt.show(), and also describes the plot for screen readers
