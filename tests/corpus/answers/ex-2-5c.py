# %% right: intercept plus slope times x
def plot_lines(x, y, w_mle, w_map):
    fig, ax = plt.subplots()
    ax.scatter(x, y, label="data")
    ax.plot(x, w_mle[0] + w_mle[1] * x, label="MLE")
    ax.plot(x, w_map[0] + w_map[1] * x, label="MAP", linestyle="--")
    ax.legend()
    return ax


# %% right: the legend on the figure
def plot_lines(x, y, w_mle, w_map):
    fig, ax = plt.subplots()
    ax.plot(x, w_mle[0] + w_mle[1] * x, label="MLE")
    ax.plot(x, w_map[0] + w_map[1] * x, label="MAP", linestyle="--")
    fig.legend()
    return ax


# %% right: a design matrix on a finer grid
def plot_lines(x, y, w_mle, w_map):
    fig, ax = plt.subplots()
    ax.scatter(x, y, label="data")
    grid = np.linspace(x.min(), x.max())
    design = np.column_stack([np.ones(50), grid])
    ax.plot(grid, design @ w_mle, label="MLE")
    ax.plot(grid, design @ w_map, label="MAP", linestyle="--")
    ax.legend()
    return ax


# %% right: pyplot calls, longer labels, MAP first
def plot_lines(x, y, w_mle, w_map):
    fig, ax = plt.subplots()
    ax.scatter(x, y, label="data")
    plt.plot(x, w_map[0] + w_map[1] * x, "--", label="ridge ($w_{MAP}$)")
    plt.plot(x, w_mle[0] + w_mle[1] * x, label="w_mle")
    plt.legend()
    plt.show()
    return ax


# %% right: axline
def plot_lines(x, y, w_mle, w_map):
    fig, ax = plt.subplots()
    ax.scatter(x, y, label="data")
    ax.axline((0, w_mle[0]), slope=w_mle[1], label="MLE")
    ax.axline((0, w_map[0]), (1, w_map.sum()), color="red", label="MAP", linestyle="--")
    ax.legend()
    return ax


# %% right: names given to the legend
def plot_lines(x, y, w_mle, w_map):
    fig, ax = plt.subplots()
    ax.scatter(x, y, label="data")
    (first,) = ax.plot(x, w_mle[0] + w_mle[1] * x)
    (second,) = ax.plot(x, w_map[0] + w_map[1] * x, linestyle="--")
    ax.legend([first, second], ["MLE", "MAP"])
    return ax


# %% right: extra lines
def plot_lines(x, y, w_mle, w_map):
    fig, ax = plt.subplots()
    ax.scatter(x, y, label="data")
    ax.axhline(0)
    ax.axvline(0)
    ax.plot(x, 2 * x + 1, label="truth")
    ax.plot(x, w_mle[0] + w_mle[1] * x, label="MLE")
    ax.plot(x, w_map[0] + w_map[1] * x, label="MAP", linestyle="--")
    ax.legend()
    return ax


# %% mistake: Not attempted
def plot_lines(x, y, w_mle, w_map):
    fig, ax = plt.subplots()
    ax.scatter(x, y, color="black", label="data")
    ax.set(xlabel="x", ylabel="y")
    # Draw the two lines here.
    return ax


# %% mistake: No return
def plot_lines(x, y, w_mle, w_map):
    fig, ax = plt.subplots()
    ax.scatter(x, y, label="data")
    ax.plot(x, w_mle[0] + w_mle[1] * x, label="MLE")
    ax.plot(x, w_map[0] + w_map[1] * x, label="MAP", linestyle="--")
    ax.legend()


# %% mistake: Returns more than was asked
def plot_lines(x, y, w_mle, w_map):
    fig, ax = plt.subplots()
    ax.scatter(x, y, label="data")
    ax.plot(x, w_mle[0] + w_mle[1] * x, label="MLE")
    ax.plot(x, w_map[0] + w_map[1] * x, label="MAP", linestyle="--")
    ax.legend()
    return fig, ax


# %% mistake: Wrong kind of result
def plot_lines(x, y, w_mle, w_map):
    fig, ax = plt.subplots()
    ax.scatter(x, y, label="data")
    ax.plot(x, w_mle[0] + w_mle[1] * x, label="MLE")
    ax.plot(x, w_map[0] + w_map[1] * x, label="MAP", linestyle="--")
    ax.legend()
    return fig


# %% mistake: Uses a notebook variable
def plot_lines(x, y, w_mle, w_map):
    fig, ax = plt.subplots()
    ax.scatter(x, y, label="data")
    ax.plot(x, X @ w_mle, label="MLE")
    ax.plot(x, X @ w_map, label="MAP", linestyle="--")
    ax.legend()
    return ax


# %% mistake: Intercept and slope swapped
def plot_lines(x, y, w_mle, w_map):
    fig, ax = plt.subplots()
    ax.scatter(x, y, label="data")
    ax.plot(x, np.polyval(w_mle, x), label="MLE")
    ax.plot(x, np.polyval(w_map, x), label="MAP", linestyle="--")
    ax.legend()
    return ax


# %% mistake: Intercept left out
def plot_lines(x, y, w_mle, w_map):
    fig, ax = plt.subplots()
    ax.scatter(x, y, label="data")
    ax.plot(x, w_mle[1] * x, label="MLE")
    ax.plot(x, w_map[1] * x, label="MAP", linestyle="--")
    ax.legend()
    return ax


# %% mistake: Shapes do not fit
def plot_lines(x, y, w_mle, w_map):
    fig, ax = plt.subplots()
    ax.scatter(x, y, label="data")
    design = np.column_stack([np.ones(8), x])
    ax.plot(x, design @ w_mle, label="MLE")
    ax.plot(x, design @ w_map, label="MAP", linestyle="--")
    ax.legend()
    return ax


# %% mistake: Labels swapped
def plot_lines(x, y, w_mle, w_map):
    fig, ax = plt.subplots()
    ax.scatter(x, y, label="data")
    ax.plot(x, w_map[0] + w_map[1] * x, label="MLE")
    ax.plot(x, w_mle[0] + w_mle[1] * x, label="MAP", linestyle="--")
    ax.legend()
    return ax


# %% mistake: MAP line drawn from w_mle
def plot_lines(x, y, w_mle, w_map):
    fig, ax = plt.subplots()
    ax.scatter(x, y, label="data")
    ax.plot(x, w_mle[0] + w_mle[1] * x, label="MLE")
    ax.plot(x, w_mle[0] + w_mle[1] * x, label="MAP", linestyle="--")
    ax.legend()
    return ax


# %% mistake: Plots the weights themselves
def plot_lines(x, y, w_mle, w_map):
    fig, ax = plt.subplots()
    ax.scatter(x, y, label="data")
    ax.plot(w_mle, label="MLE")
    ax.plot(w_map, label="MAP", linestyle="--")
    ax.legend()
    return ax


# %% mistake: A line is missing
def plot_lines(x, y, w_mle, w_map):
    fig, ax = plt.subplots()
    ax.scatter(x, y, label="data")
    ax.plot(x, w_mle[0] + w_mle[1] * x, label="MLE")
    ax.legend()
    return ax


# %% mistake: Legend lacks MLE or MAP
def plot_lines(x, y, w_mle, w_map):
    fig, ax = plt.subplots()
    ax.scatter(x, y, label="data")
    ax.plot(x, w_map[0] + w_map[1] * x, linestyle="--")
    ax.plot(x, w_mle[0] + w_mle[1] * x)
    ax.legend()
    return ax


# %% mistake: No legend, and MLE or MAP missing
def plot_lines(x, y, w_mle, w_map):
    fig, ax = plt.subplots()
    ax.scatter(x, y, label="data")
    ax.plot(x, w_mle[0] + w_mle[1] * x)
    ax.plot(x, w_map[0] + w_map[1] * x, linestyle="--")
    return ax


# %% mistake: No legend
def plot_lines(x, y, w_mle, w_map):
    fig, ax = plt.subplots()
    ax.scatter(x, y, label="data")
    ax.plot(x, w_mle[0] + w_mle[1] * x, label="MLE")
    ax.plot(x, w_map[0] + w_map[1] * x, label="MAP", linestyle="--")
    return ax


# %% mistake: Slope has the wrong sign
def plot_lines(x, y, w_mle, w_map):
    fig, ax = plt.subplots()
    ax.scatter(x, y, label="data")
    ax.plot(x, w_mle[0] + w_mle[1] * x, label="MLE")
    ax.plot(x, w_map[0] - w_map[1] * x, label="MAP", linestyle="--")
    ax.legend()
    return ax


# %% mistake: Name not beside its line
# The legend calls the dots MLE and the MLE line MAP.
def plot_lines(x, y, w_mle, w_map):
    fig, ax = plt.subplots()
    ax.scatter(x, y, color="black", label="data")
    ax.set(xlabel="x", ylabel="y")
    ax.plot(x, w_mle[0] + w_mle[1] * x, label="MLE")
    ax.plot(x, w_map[0] + w_map[1] * x, linestyle="--", label="MAP")
    ax.legend(["MLE", "MAP"])
    return ax


# %% mistake: Name not beside its line
# Both lines are right; the legend names the dots.
def plot_lines(x, y, w_mle, w_map):
    fig, ax = plt.subplots()
    ax.scatter(x, y, color="black", label="data")
    ax.set(xlabel="x", ylabel="y")
    ax.plot(x, w_mle[0] + w_mle[1] * x)
    ax.plot(x, w_map[0] + w_map[1] * x, linestyle="--")
    ax.legend(["MLE", "MAP"])
    return ax


# %% mistake: One point for a line; Both lines have the same style
# It draws one point for each fit.
def plot_lines(x, y, w_mle, w_map):
    fig, ax = plt.subplots()
    ax.scatter(x, y, color="black", label="data")
    ax.set(xlabel="x", ylabel="y")
    ax.plot(w_mle[0], w_mle[1], label="MLE")
    ax.plot(w_map[0], w_map[1], label="MAP")
    ax.legend()
    return ax


# %% mistake: Heights drawn at other x values; Both lines have the same style
# x is sorted and the predictions are not.
def plot_lines(x, y, w_mle, w_map):
    fig, ax = plt.subplots()
    ax.scatter(x, y, color="black", label="data")
    ax.set(xlabel="x", ylabel="y")
    ax.plot(np.sort(x), w_mle[0] + w_mle[1] * x, label="MLE")
    ax.plot(np.sort(x), w_map[0] + w_map[1] * x, label="MAP")
    ax.legend()
    return ax


# %% mistake: Weights of the two lines mixed
# The MAP line uses the slope of w_mle, left over from copying the first line.
def plot_lines(x, y, w_mle, w_map):
    """Draw the data and both lines, and return the axes."""
    fig, ax = plt.subplots()
    ax.scatter(x, y, color="black", label="data")
    ax.set(xlabel="x", ylabel="y")
    y_mle = w_mle[0] + w_mle[1] * x
    y_map = w_map[0] + w_mle[1] * x
    ax.plot(x, y_mle, label="MLE")
    ax.plot(x, y_map, label="MAP", linestyle="--")
    ax.legend()
    return ax


plot_lines(x, y, w_mle, w_map);


# %% right: axline from intercept and slope
def plot_lines(x, y, w_mle, w_map):
    """Draw the data and both lines, and return the axes."""
    fig, ax = plt.subplots()
    ax.scatter(x, y, color="black", label="data")
    ax.set(xlabel="x", ylabel="y")
    ax.axline((0, w_mle[0]), slope=w_mle[1], label="MLE")
    ax.axline((0, w_map[0]), slope=w_map[1], label="MAP", color="red", linestyle="--")
    ax.legend()
    return ax


plot_lines(x, y, w_mle, w_map);


# %% mistake: Function not called; No legend
# Writes ax.legend without calling it.
def plot_lines(x, y, w_mle, w_map):
    """Draw the data and both lines, and return the axes."""
    fig, ax = plt.subplots()
    ax.scatter(x, y, color="black", label="data")
    ax.set(xlabel="x", ylabel="y")
    ax.plot(x, w_mle[0] + w_mle[1] * x, label="MLE")
    ax.plot(x, w_map[0] + w_map[1] * x, label="MAP", linestyle="--")
    ax.legend
    return ax


plot_lines(x, y, w_mle, w_map);


# %% mistake: Weights of the two lines mixed
# The MAP line keeps the MLE slope from copy and paste.
def plot_lines(x, y, w_mle, w_map):
    """Draw the data and both lines, and return the axes."""
    fig, ax = plt.subplots()
    ax.scatter(x, y, color="black", label="data")
    ax.set(xlabel="x", ylabel="y")
    y1 = w_mle[0] + w_mle[1] * x
    y2 = w_map[0] + w_mle[1] * x
    ax.plot(x, y1, label="MLE")
    ax.plot(x, y2, label="MAP", linestyle="--")
    ax.legend()
    return ax


plot_lines(x, y, w_mle, w_map);


# %% mistake: Intercept left out
# Leaves out the intercepts.
def plot_lines(x, y, w_mle, w_map):
    """Draw the data and both lines, and return the axes."""
    fig, ax = plt.subplots()
    ax.scatter(x, y, color="black", label="data")
    ax.set(xlabel="x", ylabel="y")
    ax.plot(x, w_mle[1] * x, label="MLE")
    ax.plot(x, w_map[1] * x, label="MAP", linestyle="--")
    ax.legend()
    return ax


plot_lines(x, y, w_mle, w_map);


# %% mistake: Shapes do not fit
# Passes the weights to plot as y values, so the lengths do not match.
def plot_lines(x, y, w_mle, w_map):
    """Draw the data and both lines, and return the axes."""
    fig, ax = plt.subplots()
    ax.scatter(x, y, color="black", label="data")
    ax.set(xlabel="x", ylabel="y")
    ax.plot(x, w_mle, label="MLE")
    ax.plot(x, w_map, label="MAP", linestyle="--")
    ax.legend()
    return ax


plot_lines(x, y, w_mle, w_map);


# %% mistake: A line is missing; Dots in place of lines; No legend
# Draws scattered points instead of lines, and adds no legend.
def plot_lines(x, y, w_mle, w_map):
    """Draw the data and both lines, and return the axes."""
    fig, ax = plt.subplots()
    ax.scatter(x, y, color="black", label="data")
    ax.set(xlabel="x", ylabel="y")
    ax.scatter(x, w_mle[0] + w_mle[1] * x, label="MLE")
    ax.scatter(x, w_map[0] + w_map[1] * x, label="MAP")
    return ax


plot_lines(x, y, w_mle, w_map);


# %% right: polyval on a grid with flipped weights
def plot_lines(x, y, w_mle, w_map):
    """Draw the data and both lines, and return the axes."""
    fig, ax = plt.subplots()
    ax.scatter(x, y, color="black", label="data")
    ax.set(xlabel="x", ylabel="y")
    t = np.linspace(min(x), max(x), 100);
    plt.plot(t, np.polyval(w_mle[::-1], t), "b-", label="MLE");
    plt.plot(t, np.polyval(w_map[::-1], t), "r--", label="MAP");
    plt.legend();
    return ax


plot_lines(x, y, w_mle, w_map);


# %% mistake: Labels swapped; No legend; Both lines have the same style
# Swaps the two labels and adds no legend.
def plot_lines(x, y, w_mle, w_map):
    """Draw the data and both lines, and return the axes."""
    fig, ax = plt.subplots()
    ax.scatter(x, y, color="black", label="data")
    ax.set(xlabel="x", ylabel="y")
    for w, name in zip([w_mle, w_map], ["MAP", "MLE"]):
        ax.plot(x, w[0] + w[1] * x, label=name)
    return ax


plot_lines(x, y, w_mle, w_map);


# %% mistake: Line not straight
# Multiplies the slopes by y instead of x.
def plot_lines(x, y, w_mle, w_map):
    """Draw the data and both lines, and return the axes."""
    fig, ax = plt.subplots()
    ax.scatter(x, y, color="black", label="data")
    ax.set(xlabel="x", ylabel="y")
    ax.plot(x, w_mle[0] + w_mle[1] * y, label="MLE")
    ax.plot(x, w_map[0] + w_map[1] * y, label="MAP", linestyle="--")
    ax.legend()
    return ax


plot_lines(x, y, w_mle, w_map);


# %% mistake: Both lines have the same style
def plot_lines(x, y, w_mle, w_map):
    fig, ax = plt.subplots()
    ax.scatter(x, y, color="black", label="data")
    ax.plot(x, w_mle[0] + w_mle[1] * x, label="MLE")
    ax.plot(x, w_map[0] + w_map[1] * x, label="MAP")
    ax.legend()
    return ax


# %% mistake: Line not straight
def plot_lines(x, y, w_mle, w_map):
    fig, ax = plt.subplots()
    ax.scatter(x, y, color="black", label="data")
    ax.plot(x, np.exp(np.sin(x)) * w_mle[0], label="MLE")
    ax.plot(x, np.exp(np.sin(x)) * w_map[0], "--", label="MAP")
    ax.legend()
    return ax


# %% mistake: Legend lacks MLE or MAP
def plot_lines(x, y, w_mle, w_map):
    fig, ax = plt.subplots()
    ax.scatter(x, y, color="black", label="data")
    ax.plot(x, w_mle[0] + w_mle[1] * x, label="first")
    ax.plot(x, w_map[0] + w_map[1] * x, "--", label="second")
    ax.legend()
    return ax


# %% mistake: No legend, and MLE or MAP missing
def plot_lines(x, y, w_mle, w_map):
    fig, ax = plt.subplots()
    ax.scatter(x, y, color="black", label="data")
    ax.plot(x, w_mle[0] + w_mle[1] * x)
    ax.plot(x, w_map[0] + w_map[1] * x, "--")
    return ax


# %% mistake: Legend lacks a line
def plot_lines(x, y, w_mle, w_map):
    fig, ax = plt.subplots()
    ax.scatter(x, y, color="black", label="data")
    ax.legend()
    ax.plot(x, w_mle[0] + w_mle[1] * x, label="MLE")
    ax.plot(x, w_map[0] + w_map[1] * x, "--", label="MAP")
    return ax


# %% mistake: x values left out
def plot_lines(x, y, w_mle, w_map):
    fig, ax = plt.subplots()
    ax.scatter(x, y, color="black", label="data")
    ax.plot(w_mle[0] + w_mle[1] * x, label="MLE")
    ax.plot(w_map[0] + w_map[1] * x, "--", label="MAP")
    ax.legend()
    return ax

# %% mistake: Legend given separate strings; Legend lacks a line
# Both lines are right; `legend` gets two strings.
def plot_lines(x, y, w_mle, w_map):
    fig, ax = plt.subplots()
    ax.scatter(x, y, color="black", label="data")
    ax.set(xlabel="x", ylabel="y")
    ax.plot(x, w_mle[0] + w_mle[1] * x, label="MLE")
    ax.plot(x, w_map[0] + w_map[1] * x, "--", label="MAP")
    ax.legend("MLE", "MAP")
    return ax

# %% mistake: Index out of range
# The weights are indexed from one, as in R, which raises an IndexError.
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


# %% mistake: Code that never runs
def plot_lines(x, y, w_mle, w_map):
    fig, ax = plt.subplots()
    ax.scatter(x, y, color="black", label="data")
    ax.set(xlabel="x", ylabel="y")
    return ax
    ax.plot(x, w_mle[0] + w_mle[1] * x, label="MLE")
    ax.plot(x, w_map[0] + w_map[1] * x, linestyle="--", label="MAP")
    ax.legend()


# %% mistake: Label given without its keyword
def plot_lines(x, y, w_mle, w_map):
    fig, ax = plt.subplots()
    ax.scatter(x, y, color="black", label="data")
    ax.set(xlabel="x", ylabel="y")
    ax.plot(x, w_mle[0] + w_mle[1] * x, "MLE")
    ax.plot(x, w_map[0] + w_map[1] * x, "MAP")
    ax.legend()
    return ax


# %% mistake: Weights added together
def plot_lines(x, y, w_mle, w_map):
    fig, ax = plt.subplots()
    ax.scatter(x, y, color="black", label="data")
    ax.set(xlabel="x", ylabel="y")
    ax.plot(x, (w_mle[0] + w_mle[1]) * x, label="MLE")
    ax.plot(x, (w_map[0] + w_map[1]) * x, "--", label="MAP")
    ax.legend()
    return ax


# %% mistake: Weights of the two lines mixed
def plot_lines(x, y, w_mle, w_map):
    fig, ax = plt.subplots()
    ax.plot(x, w_mle[0] + w_map[1] * x, label="MLE")
    ax.plot(x, w_map[0] + w_mle[1] * x, linestyle="--", label="MAP")
    ax.legend()
    return ax


# %% mistake: One line from the intercepts, and one from the slopes
def plot_lines(x, y, w_mle, w_map):
    fig, ax = plt.subplots()
    ax.plot(x, w_mle[0] + w_map[0] * x, label="MLE")
    ax.plot(x, w_mle[1] + w_map[1] * x, linestyle="--", label="MAP")
    ax.legend()
    return ax


# %% mistake: Changes its inputs
def plot_lines(x, y, w_mle, w_map):
    fig, ax = plt.subplots()
    ax.scatter(x, y, color="black", label="data")
    x.sort()
    ax.plot(x, w_mle[0] + w_mle[1] * x, label="MLE")
    ax.plot(x, w_map[0] + w_map[1] * x, linestyle="--", label="MAP")
    ax.legend()
    return ax
