# %% right: list of fitted networks, max with a key
def build_reader(X_train, y_train, X_val, y_val, X_test, y_test):
    """Return (the network that you choose, its test accuracy)."""
    nets = [Network(hidden_layer, w, l).fit(X_train, y_train) for w in (500, 1000, 2000) for l in (0.1, 1)]
    best = max(nets, key=lambda net: net.score(X_val, y_val))
    return best, best.score(X_test, y_test)


# %% right: dictionary of scores, then refits the winning pair on the training images
def build_reader(X_train, y_train, X_val, y_val, X_test, y_test):
    """Return (the network that you choose, its test accuracy)."""
    scores = {}
    for width in [200, 800, 1500]:
        for lam in np.logspace(-2, 0, 3):
            net = Network(hidden_layer, width, lam).fit(X_train, y_train)
            scores[(width, lam)] = net.score(X_val, y_val)
    width, lam = max(scores, key=scores.get)
    final = Network(hidden_layer, width, lam)
    final.fit(X_train, y_train)
    return final, final.score(X_test, y_test)


# %% right: one width and three penalties, counts mistakes by hand, prints training accuracy too
def build_reader(X_train, y_train, X_val, y_val, X_test, y_test):
    """Return (the network that you choose, its test accuracy)."""
    fewest = len(y_val) + 1
    for lam in [0.03, 0.3, 3]:
        net = Network(hidden_layer, 2000, lam).fit(X_train, y_train)
        mistakes = np.sum(net.predict(X_val) != y_val)
        print(lam, net.score(X_train, y_train), mistakes)
        if mistakes <= fewest:
            fewest, winner = mistakes, net
    return winner, float(np.mean(winner.predict(X_test) == y_test))


# %% wrong: chooses on the test images
def build_reader(X_train, y_train, X_val, y_val, X_test, y_test):
    """Return (the network that you choose, its test accuracy)."""
    best_net = None
    best_acc = 0
    for width in [100, 500, 2000]:
        for lam in [0.1, 1, 10]:
            net = Network(hidden_layer, width, lam)
            net.fit(X_train, y_train)
            acc = net.score(X_test, y_test)
            if acc > best_acc:
                best_acc = acc
                best_net = net
    return best_net, best_net.score(X_test, y_test)


# %% wrong: chooses on the training images
def build_reader(X_train, y_train, X_val, y_val, X_test, y_test):
    """Return (the network that you choose, its test accuracy)."""
    best_net = None
    best_acc = 0
    for width in [100, 500, 2000]:
        for lam in [0.1, 1, 10]:
            net = Network(hidden_layer, width, lam)
            net.fit(X_train, y_train)
            acc = net.score(X_train, y_train)
            if acc > best_acc:
                best_acc = acc
                best_net = net
    return best_net, best_net.score(X_test, y_test)


# %% wrong: returns the validation accuracy
def build_reader(X_train, y_train, X_val, y_val, X_test, y_test):
    """Return (the network that you choose, its test accuracy)."""
    best_net = None
    best_acc = 0
    for width in [100, 500, 2000]:
        for lam in [0.1, 1, 10]:
            net = Network(hidden_layer, width, lam)
            net.fit(X_train, y_train)
            acc = net.score(X_val, y_val)
            if acc > best_acc:
                best_acc = acc
                best_net = net
    return best_net, best_acc


# %% wrong: tests the last network and not the winner
def build_reader(X_train, y_train, X_val, y_val, X_test, y_test):
    """Return (the network that you choose, its test accuracy)."""
    best_net = None
    best_acc = 0
    for width in [100, 500, 2000]:
        for lam in [0.1, 1, 10]:
            net = Network(hidden_layer, width, lam)
            net.fit(X_train, y_train)
            acc = net.score(X_val, y_val)
            if acc > best_acc:
                best_acc = acc
                best_net = net
    return best_net, net.score(X_test, y_test)


# %% wrong: the best accuracy is never updated, so the last network wins
def build_reader(X_train, y_train, X_val, y_val, X_test, y_test):
    """Return (the network that you choose, its test accuracy)."""
    best_net = None
    best_acc = 0
    for width in [100, 500, 2000]:
        for lam in [0.1, 1, 10]:
            net = Network(hidden_layer, width, lam)
            net.fit(X_train, y_train)
            acc = net.score(X_val, y_val)
            if acc > best_acc:
                best_net = net
    return best_net, best_net.score(X_test, y_test)


# %% wrong: networks too narrow to reach 93%
def build_reader(X_train, y_train, X_val, y_val, X_test, y_test):
    """Return (the network that you choose, its test accuracy)."""
    best_net = None
    best_acc = 0
    for width in [10, 20, 50]:
        for lam in [0.1, 1, 10]:
            net = Network(hidden_layer, width, lam)
            net.fit(X_train, y_train)
            acc = net.score(X_val, y_val)
            if acc > best_acc:
                best_acc = acc
                best_net = net
    return best_net, best_net.score(X_test, y_test)


# %% wrong: tests every network, though it chooses on validation
def build_reader(X_train, y_train, X_val, y_val, X_test, y_test):
    """Return (the network that you choose, its test accuracy)."""
    results = []
    for width in [500, 1000, 2000]:
        for lam in [0.1, 1]:
            model = Network(hidden_layer, width, lam).fit(X_train, y_train)
            results.append((model.score(X_val, y_val), model.score(X_test, y_test), model))
    top = max(results, key=lambda r: r[0])
    return top[2], top[1]


# %% wrong: refits with the loop's last width and lam instead of the best pair
def build_reader(X_train, y_train, X_val, y_val, X_test, y_test):
    """Return (the network that you choose, its test accuracy)."""
    best_score = -1
    for width in [2000, 1000, 300]:
        for lam in [0.01, 0.1, 1]:
            score = Network(hidden_layer, width, lam).fit(X_train, y_train).score(X_val, y_val)
            if score > best_score:
                best_score, best_width, best_lam = score, width, lam
    reader = Network(hidden_layer, width, lam).fit(X_train, y_train)
    return reader, reader.score(X_test, y_test)
