# %% wrong: swaps intercept and slope
def plot_lines(x, y, w_mle, w_map):
    """Draw the data and both lines, and return the axes."""
    fig, ax = plt.subplots()
    ax.scatter(x, y, color="black", label="data")
    ax.set(xlabel="x", ylabel="y")
    m1, c1 = w_mle
    m2, c2 = w_map
    # y = mx + c
    ax.plot(x, m1*x + c1, label="MLE")
    ax.plot(x, m2*x + c2, label="MAP", linestyle="--")
    ax.legend()
    return ax


plot_lines(x, y, w_mle, w_map)
show_plot()  # like plt.show(), and also describes the plot for screen readers
# %% wrong: sorts x for the horizontal axis but computes heights from unsorted x
def plot_lines(x, y, w_mle, w_map):
    """Draw the data and both lines, and return the axes."""
    fig, ax = plt.subplots()
    ax.scatter(x, y, color="black", label="data")
    ax.set(xlabel="x", ylabel="y")
    # YOUR CODE HERE: draw the two lines, then add the legend.
    y1 = w_mle[0] + w_mle[1]*x
    y2 = w_map[0] + w_map[1]*x
    ax.plot(sorted(x), y1, label="MLE")
    ax.plot(sorted(x), y2, label="MAP", linestyle="--")
    ax.legend()
    return ax


plot_lines(x, y, w_mle, w_map)
show_plot()
# %% wrong: legend is named but not called
def plot_lines(x, y, w_mle, w_map):
    fig, ax = plt.subplots()
    ax.scatter(x, y, color="black", label="data")
    ax.set(xlabel="x", ylabel="y")
    xs=np.linspace(min(x),max(x))
    ax.plot(xs,w_mle[0]+w_mle[1]*xs,'b',label='MLE')
    ax.plot(xs,w_map[0]+w_map[1]*xs,'r--',label='MAP')
    ax.legend
    return ax

plot_lines(x, y, w_mle, w_map)
show_plot()
# %% wrong: the MAP line uses the MLE's intercept
def plot_lines(x, y, w_mle, w_map):
    """Draw the data and both lines, and return the axes."""
    fig, ax = plt.subplots()
    ax.scatter(x, y, color="black", label="data")
    ax.set(xlabel="x", ylabel="y")
    mleY = []
    mapY = []
    for val in x:
        mleY.append(w_mle[0] + w_mle[1] * val)
        mapY.append(w_mle[0] + w_map[1] * val)
    ax.plot(x, mleY, label = "MLE", color = "green")
    ax.plot(x, mapY, label = "MAP", color = "purple", linestyle = "--")
    ax.legend()
    return ax


plot_lines(x, y, w_mle, w_map)
show_plot()
# %% wrong: gives the legend a list of names, so MLE labels the dots and MAP labels the MLE line
def plot_lines(x, y, w_mle, w_map):
    fig, ax = plt.subplots()
    ax.scatter(x, y, color="black", label="data")
    ax.set(xlabel="x", ylabel="y")
    plt.plot(x, w_mle[1]*x + w_mle[0]);
    plt.plot(x, w_map[1]*x + w_map[0], '--');
    plt.legend(['MLE', 'MAP']);
    return ax

plot_lines(x, y, w_mle, w_map)
show_plot()
# %% wrong: leaves out the intercepts AND both lines are solid
def plot_lines(x, y, w_mle, w_map):
    """Draw the data and both lines, and return the axes."""
    fig, ax = plt.subplots()
    ax.scatter(x, y, color="black", label="data")
    ax.set(xlabel="x", ylabel="y")
    #ax.plot(x, w_mle, label="MLE")
    ax.plot(x, x*w_mle[1], label="MLE")
    ax.plot(x, x*w_map[1], label="MAP")
    ax.legend()
    return ax


plot_lines(x, y, w_mle, w_map)
show_plot()
# %% wrong: the labels are swapped AND both lines are dashed
def plot_lines(x, y, w_mle, w_map):
    """Draw the data and both lines, and return the axes."""
    fig, ax = plt.subplots()
    ax.scatter(x, y, color="black", label="data")
    ax.set(xlabel="x", ylabel="y")
    xx = np.sort(x)
    for w, name in zip([w_mle, w_map], ["MAP", "MLE"]):
        ax.plot(xx, w[0] + w[1]*xx, label=name, linestyle="--")
    ax.legend(loc="upper left")
    return ax


plot_lines(x, y, w_mle, w_map)
show_plot()
# %% right: two end points for each line
def plot_lines(x, y, w_mle, w_map):
    """Draw the data and both lines, and return the axes."""
    fig, ax = plt.subplots()
    ax.scatter(x, y, color="black", label="data")
    ax.set(xlabel="x", ylabel="y")
    lo = min(x); hi = max(x)
    ax.plot([lo,hi], [w_mle[0]+w_mle[1]*lo, w_mle[0]+w_mle[1]*hi], "b--", label="MLE")
    ax.plot([lo,hi], [w_map[0]+w_map[1]*lo, w_map[0]+w_map[1]*hi], "r", label="MAP")
    ax.legend()
    ax.set_title("MLE vs MAP")
    return ax


plot_lines(x, y, w_mle, w_map)
show_plot()
# %% right: design matrix times weights, drawn through plt
def plot_lines(x, y, w_mle, w_map):
    fig, ax = plt.subplots()
    ax.scatter(x, y, color="black", label="data")
    ax.set(xlabel="x", ylabel="y")
    grid = np.linspace(np.min(x)-0.2, np.max(x)+0.2, 100)
    G = np.column_stack([np.ones(100), grid])
    plt.plot(grid, G @ w_mle, label='MLE', lw=2)
    plt.plot(grid, G @ w_map, label='MAP', ls='dashed', lw=2)
    plt.grid(True)
    plt.legend()
    return ax

plot_lines(x, y, w_mle, w_map)
show_plot()
# %% right: a helper and sorted lists
def line(w, xs):
    return [w[0] + w[1]*v for v in xs]

def plot_lines(x, y, w_mle, w_map):
    """Draw the data and both lines, and return the axes."""
    fig, ax = plt.subplots()
    ax.scatter(x, y, color="black", label="data")
    ax.set(xlabel="x", ylabel="y")
    # x.sort()
    s = sorted(x)
    ax.plot(s, line(w_map, s), label="MAP", linestyle="--")
    ax.plot(s, line(w_mle, s), label="MLE")
    ax.legend()
    return ax


plot_lines(x, y, w_mle, w_map)
show_plot()
