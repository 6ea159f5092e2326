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
# %% right: two end points and a format string
def plot_lines(x, y, w_mle, w_map):
    """Draw the data and both lines, and return the axes."""
    fig, ax = plt.subplots()
    ax.scatter(x, y, color="black", label="data")
    ax.set(xlabel="x", ylabel="y")
    # YOUR CODE HERE: draw the two lines, then add the legend.
    lo = min(x); hi = max(x)
    ax.plot([lo,hi], [w_mle[0]+w_mle[1]*lo, w_mle[0]+w_mle[1]*hi], 'b-', label='MLE')
    ax.plot([lo,hi], [w_map[0]+w_map[1]*lo, w_map[0]+w_map[1]*hi], 'r--', label='MAP')
    ax.legend(loc='upper left')
    return ax


plot_lines(x, y, w_mle, w_map)
show_plot()  # like plt.show(), and also describes the plot for screen readers
# %% wrong: sorts x for the plot but computes the heights from the unsorted x
def plot_lines(x, y, w_mle, w_map):
    """Draw the data and both lines, and return the axes."""
    fig, ax = plt.subplots()
    ax.scatter(x, y, color="black", label="data")
    ax.set(xlabel="x", ylabel="y")
    y_mle = w_mle[0] + w_mle[1] * x
    y_map = w_map[0] + w_map[1] * x
    ax.plot(sorted(x), y_mle, label = "MLE")
    ax.plot(sorted(x), y_map, label = "MAP", linestyle = "--")
    ax.legend()
    return ax


plot_lines(x, y, w_mle, w_map)
show_plot()  # like plt.show(), and also describes the plot for screen readers
# %% wrong: both lines are dashed AND the legend is never called
def plot_lines(x, y, w_mle, w_map):
    """Draw the data and both lines, and return the axes."""
    fig, ax = plt.subplots()
    ax.scatter(x, y, color="black", label="data")
    ax.set(xlabel="x", ylabel="y")
    xs = np.sort(x)
    for w, name in [(w_mle, "MLE"), (w_map, "MAP")]:
        ax.plot(xs, w[0] + w[1]*xs, label=name, linestyle="--")
    ax.legend
    return ax


plot_lines(x, y, w_mle, w_map)
show_plot()  # like plt.show(), and also describes the plot for screen readers
# %% wrong: the MAP line uses the MLE intercept
def plot_lines(x, y, w_mle, w_map):
    """Draw the data and both lines, and return the axes."""
    fig, ax = plt.subplots()
    ax.scatter(x, y, color="black", label="data")
    ax.set(xlabel="x", ylabel="y")
    xx=np.linspace(x.min(),x.max(),100)
    line1=w_mle[0]+w_mle[1]*xx
    line2=w_mle[0]+w_map[1]*xx
    ax.plot(xx,line1,label="MLE",color="green")
    ax.plot(xx,line2,label="MAP",color="orange",linestyle="--")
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
    xs = np.array(sorted(x))
    D = np.column_stack([np.ones(len(xs)), xs])
    #plt.plot(w_mle)
    plt.plot(xs, D @ w_mle, linestyle="--", label="MLE")
    plt.plot(xs, D @ w_map, label="MAP")
    plt.title("MLE vs MAP")
    plt.legend()
    return ax


plot_lines(x, y, w_mle, w_map)
show_plot()  # like plt.show(), and also describes the plot for screen readers
# %% wrong: leaves out the intercepts AND draws both lines solid
def plot_lines(x, y, w_mle, w_map):
    """Draw the data and both lines, and return the axes."""
    fig, ax = plt.subplots()
    ax.scatter(x, y, color="black", label="data")
    ax.set(xlabel="x", ylabel="y")
    slopeMle = w_mle[1]
    slopeMap = w_map[1]
    ax.plot(x, slopeMle * x, color="red", label="MLE")
    ax.plot(x, slopeMap * x, color="blue", label="MAP")
    ax.legend()
    return ax


plot_lines(x, y, w_mle, w_map)
show_plot()  # like plt.show(), and also describes the plot for screen readers
# %% wrong: gives the names only to the legend, so MLE names the dots and MAP names the MLE line
def plot_lines(x, y, w_mle, w_map):
    """Draw the data and both lines, and return the axes."""
    fig, ax = plt.subplots()
    ax.scatter(x, y, color="black", label="data")
    ax.set(xlabel="x", ylabel="y")
    t = np.linspace(min(x), max(x))
    ax.plot(t, w_mle[0] + t*w_mle[1])
    ax.plot(t, w_map[0] + t*w_map[1], '--')
    ax.legend(["MLE", "MAP"])
    return ax


plot_lines(x, y, w_mle, w_map)
show_plot()  # like plt.show(), and also describes the plot for screen readers
# %% wrong: plots the weights themselves as the lines
def plot_lines(x, y, w_mle, w_map):
    """Draw the data and both lines, and return the axes."""
    fig, ax = plt.subplots()
    ax.scatter(x, y, color="black", label="data")
    ax.set(xlabel="x", ylabel="y")
    # YOUR CODE HERE: draw the two lines, then add the legend.
    ends = [x.min(), x.max()]
    ax.plot(ends, w_mle, label="MLE")
    ax.plot(ends, w_map, label="MAP", linestyle="--")
    ax.legend()
    return ax


plot_lines(x, y, w_mle, w_map)
show_plot()  # like plt.show(), and also describes the plot for screen readers
# %% right: builds lists of points in a loop
def plot_lines(x, y, w_mle, w_map):
    """Draw the data and both lines, and return the axes."""
    fig, ax = plt.subplots()
    ax.scatter(x, y, color="black", label="data")
    ax.set(xlabel="x", ylabel="y")
    xs = []
    mleY = []
    mapY = []
    for val in np.sort(x):
        xs.append(val)
        mleY.append(w_mle[1] * val + w_mle[0])
        mapY.append(w_map[1] * val + w_map[0])
    ax.plot(xs, mapY, label="MAP", ls="dashed", lw=2)
    ax.plot(xs, mleY, label="MLE", lw=2)
    ax.grid(True)
    ax.legend()
    return ax


plot_lines(x, y, w_mle, w_map)
show_plot()  # like plt.show(), and also describes the plot for screen readers
