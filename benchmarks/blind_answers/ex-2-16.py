# %% right: nested loops that keep the best network so far
def build_reader(X_train, y_train, X_val, y_val, X_test, y_test):
    """Return (the network that you choose, its test accuracy)."""
    best_net = None
    best_acc = -1
    for width in [300, 1000, 2000]:
        for lam in [0.1, 1]:
            net = Network(hidden_layer, width, lam).fit(X_train, y_train)
            acc = net.score(X_val, y_val)
            print(width, lam, acc)
            if acc > best_acc:
                best_net, best_acc = net, acc
    return best_net, best_net.score(X_test, y_test)


# %% right: fits a list of networks, and takes the one with the fewest validation mistakes
def build_reader(X_train, y_train, X_val, y_val, X_test, y_test):
    """Return (the network that you choose, its test accuracy)."""
    nets = [Network(hidden_layer, w, l).fit(X_train, y_train) for w in (800, 1500) for l in (0.03, 0.3, 3)]
    winner = min(nets, key=lambda net: np.sum(net.predict(X_val) != y_val))
    correct = np.sum(winner.predict(X_test) == y_test)
    return winner, correct / len(y_test)


# %% right: fills a table of validation accuracies, then fits the best pair again on the training images
def build_reader(X_train, y_train, X_val, y_val, X_test, y_test):
    """Return (the network that you choose, its test accuracy)."""
    widths = [200, 1000, 1600]
    lams = [0.2, 2.0]
    table = np.zeros((len(widths), len(lams)))
    for i in range(len(widths)):
        for j in range(len(lams)):
            model = Network(hidden_layer, widths[i], lams[j])
            model.fit(X_train, y_train)
            table[i, j] = model.score(X_val, y_val)
    i, j = np.unravel_index(table.argmax(), table.shape)
    final = Network(hidden_layer, widths[i], lams[j])
    final.fit(X_train, y_train)
    return final, final.score(X_test, y_test)


# %% wrong: chooses the network by its test accuracy
def build_reader(X_train, y_train, X_val, y_val, X_test, y_test):
    """Return (the network that you choose, its test accuracy)."""
    nets = []
    scores = []
    for width in [500, 1000, 2000]:
        for lam in [0.1, 1]:
            net = Network(hidden_layer, width, lam).fit(X_train, y_train)
            nets.append(net)
            scores.append(net.score(X_test, y_test))
    k = np.argmax(scores)
    return nets[k], scores[k]


# %% wrong: returns the winner's validation accuracy instead of its test accuracy
def build_reader(X_train, y_train, X_val, y_val, X_test, y_test):
    """Return (the network that you choose, its test accuracy)."""
    results = {}
    for width in [400, 1200]:
        for lam in [0.01, 0.1, 1]:
            net = Network(hidden_layer, width, lam).fit(X_train, y_train)
            results[net] = net.score(X_val, y_val)
    best = max(results, key=results.get)
    return best, results[best]


# %% wrong: never updates the best accuracy, so the last network always wins
def build_reader(X_train, y_train, X_val, y_val, X_test, y_test):
    """Return (the network that you choose, its test accuracy)."""
    best_accuracy = 0
    for width in [500, 1500]:
        for lam in [0.01, 0.1, 1]:
            network = Network(hidden_layer, width, lam)
            network.fit(X_train, y_train)
            accuracy = network.score(X_val, y_val)
            if accuracy > best_accuracy:
                best_network = network
    return best_network, best_network.score(X_test, y_test)


# %% wrong: chooses on validation, but tests every network instead of only the winner
def build_reader(X_train, y_train, X_val, y_val, X_test, y_test):
    """Return (the network that you choose, its test accuracy)."""
    rows = []
    for width in [600, 1200]:
        for lam in [0.1, 0.5, 2]:
            net = Network(hidden_layer, width, lam).fit(X_train, y_train)
            rows.append((net.score(X_val, y_val), net.score(X_test, y_test), net))
    rows.sort(key=lambda row: row[0], reverse=True)
    val_acc, test_acc, net = rows[0]
    return net, test_acc


# %% wrong: reuses one Network for each width and changes its lam, so the kept best is overwritten by later fits
def build_reader(X_train, y_train, X_val, y_val, X_test, y_test):
    """Return (the network that you choose, its test accuracy)."""
    best, top = None, -1
    for width in [700, 1400]:
        net = Network(hidden_layer, width, 1)
        for lam in [0.1, 1, 10]:
            net.lam = lam
            net.fit(X_train, y_train)
            score = net.score(X_val, y_val)
            if score > top:
                best, top = net, score
    return best, best.score(X_test, y_test)


# %% wrong: chooses the network by its training accuracy
def build_reader(X_train, y_train, X_val, y_val, X_test, y_test):
    """Return (the network that you choose, its test accuracy)."""
    best = None
    best_score = 0
    for w in [2000, 1000, 500]:
        for l in [0.1, 1.0]:
            n = Network(hidden_layer, w, l)
            n.fit(X_train, y_train)
            s = n.score(X_train, y_train)
            if s > best_score:
                best = n
                best_score = s
    return best, best.score(X_test, y_test)


# %% wrong: returns the best network with the test accuracy of the last one (the loop variable)
def build_reader(X_train, y_train, X_val, y_val, X_test, y_test):
    """Return (the network that you choose, its test accuracy)."""
    best_val = -1
    for lam in [0.1, 1, 10]:
        for width in [1500, 500]:
            net = Network(hidden_layer, width, lam).fit(X_train, y_train)
            val = net.score(X_val, y_val)
            if val > best_val:
                best_val = val
                best_net = net
    test_accuracy = net.score(X_test, y_test)
    return best_net, test_accuracy
