# %% right: nested loops that keep the best so far
def build_reader(X_train, y_train, X_val, y_val, X_test, y_test):
    """Return (the network that you choose, its test accuracy)."""
    best_net = None
    best_acc = 0
    for width in [200, 1000, 2000]:
        for lam in [0.01, 0.1, 1]:
            net = Network(hidden_layer, width, lam)
            net.fit(X_train, y_train)
            acc = net.score(X_val, y_val)
            print(width, lam, acc)
            if acc > best_acc:
                best_acc = acc
                best_net = net
    return best_net, best_net.score(X_test, y_test)


# %% right: dictionary of validation scores, then fits the winning pair again on the training images
def build_reader(X_train, y_train, X_val, y_val, X_test, y_test):
    """Return (the network that you choose, its test accuracy)."""
    scores = {}
    for w in (500, 1500):
        for l in (0.03, 0.3, 3):
            scores[(w, l)] = Network(hidden_layer, w, l).fit(X_train, y_train).score(X_val, y_val)
    w, l = max(scores, key=scores.get)
    final = Network(hidden_layer, w, l).fit(X_train, y_train)
    return final, final.score(X_test, y_test)


# %% right: just two networks and an if, with accuracies computed from predict
def build_reader(X_train, y_train, X_val, y_val, X_test, y_test):
    """Return (the network that you choose, its test accuracy)."""
    net1 = Network(hidden_layer, 1000, 0.1).fit(X_train, y_train)
    net2 = Network(hidden_layer, 2000, 0.5).fit(X_train, y_train)
    acc1 = np.mean(net1.predict(X_val) == y_val)
    acc2 = np.mean(net2.predict(X_val) == y_val)
    if acc1 > acc2:
        winner = net1
    else:
        winner = net2
    correct = (winner.predict(X_test) == y_test).sum()
    return winner, correct / len(y_test)


# %% right: lists and argmax, and prints the training accuracy too without choosing by it
def build_reader(X_train, y_train, X_val, y_val, X_test, y_test):
    """Return (the network that you choose, its test accuracy)."""
    networks = [Network(hidden_layer, width, lam) for width in [100, 800, 2000] for lam in [0.1, 1.0]]
    val_scores = []
    for network in networks:
        network.fit(X_train, y_train)
        val_scores.append(network.score(X_val, y_val))
        print(network.width, network.lam, "train", network.score(X_train, y_train), "val", val_scores[-1])
    best = networks[np.argmax(val_scores)]
    test_accuracy = best.score(X_test, y_test)
    return (best, test_accuracy)


# %% wrong: chooses by the test accuracy
def build_reader(X_train, y_train, X_val, y_val, X_test, y_test):
    """Return (the network that you choose, its test accuracy)."""
    best, best_score = None, 0
    for width in [500, 1000, 2000]:
        for lam in [0.1, 1]:
            model = Network(hidden_layer, width, lam).fit(X_train, y_train)
            score = model.score(X_test, y_test)
            if score > best_score:
                best, best_score = model, score
    return best, best_score


# %% wrong: returns the validation accuracy in place of the test accuracy
def build_reader(X_train, y_train, X_val, y_val, X_test, y_test):
    """Return (the network that you choose, its test accuracy)."""
    best_network = None
    best_accuracy = -1
    for width in [300, 1000, 2000]:
        for lam in [0.1, 1]:
            network = Network(hidden_layer, width, lam).fit(X_train, y_train)
            accuracy = network.score(X_val, y_val)
            if accuracy > best_accuracy:
                best_network = network
                best_accuracy = accuracy
    return best_network, best_accuracy


# %% wrong: never updates the best accuracy, so the last network always wins
def build_reader(X_train, y_train, X_val, y_val, X_test, y_test):
    """Return (the network that you choose, its test accuracy)."""
    best_val = 0
    for width in [500, 1000, 2000]:
        for lam in [0.01, 0.1, 1]:
            net = Network(hidden_layer, width, lam).fit(X_train, y_train)
            val = net.score(X_val, y_val)
            if val > best_val:
                best_net = net
    return best_net, best_net.score(X_test, y_test)


# %% wrong: tests every network, although it chooses on validation
def build_reader(X_train, y_train, X_val, y_val, X_test, y_test):
    """Return (the network that you choose, its test accuracy)."""
    results = []
    for width in [400, 1200]:
        for lam in [0.01, 0.1, 1]:
            net = Network(hidden_layer, width, lam).fit(X_train, y_train)
            results.append({"net": net, "val": net.score(X_val, y_val), "test": net.score(X_test, y_test)})
    best = max(results, key=lambda r: r["val"])
    return best["net"], best["test"]


# %% wrong: chooses by the training accuracy
def build_reader(X_train, y_train, X_val, y_val, X_test, y_test):
    """Return (the network that you choose, its test accuracy)."""
    nets = []
    accs = []
    for width in [500, 1000, 2000]:
        for lam in [0.1, 1]:
            net = Network(hidden_layer, width, lam)
            net.fit(X_train, y_train)
            nets.append(net)
            accs.append(net.score(X_train, y_train))
    chosen = nets[accs.index(max(accs))]
    return chosen, chosen.score(X_test, y_test)


# %% wrong: the networks are too narrow to reach 93%
def build_reader(X_train, y_train, X_val, y_val, X_test, y_test):
    """Return (the network that you choose, its test accuracy)."""
    best = None
    best_acc = 0
    for width in [10, 20, 50]:
        for lam in [0.1, 1]:
            net = Network(hidden_layer, width, lam).fit(X_train, y_train)
            acc = net.score(X_val, y_val)
            if acc > best_acc:
                best, best_acc = net, acc
    return best, best.score(X_test, y_test)


# %% wrong: builds the final network from the loop's last lam, not from the best one
def build_reader(X_train, y_train, X_val, y_val, X_test, y_test):
    """Return (the network that you choose, its test accuracy)."""
    best_acc = 0
    for width in [500, 1000]:
        for lam in [0.01, 0.1, 1]:
            acc = Network(hidden_layer, width, lam).fit(X_train, y_train).score(X_val, y_val)
            if acc > best_acc:
                best_acc = acc
                best_width = width
                best_lam = lam
    reader = Network(hidden_layer, best_width, lam).fit(X_train, y_train)
    return reader, reader.score(X_test, y_test)


# %% wrong: fits the winner again on the test images before testing it
def build_reader(X_train, y_train, X_val, y_val, X_test, y_test):
    """Return (the network that you choose, its test accuracy)."""
    best_score = 0
    for width in [1000, 2000]:
        for lam in [0.01, 0.1, 1]:
            net = Network(hidden_layer, width, lam).fit(X_train, y_train)
            score = net.score(X_val, y_val)
            if score > best_score:
                best_score = score
                best_net = net
    best_net.fit(X_test, y_test)
    return best_net, best_net.score(X_test, y_test)


# %% wrong: scores the networks without fitting them
def build_reader(X_train, y_train, X_val, y_val, X_test, y_test):
    """Return (the network that you choose, its test accuracy)."""
    best_model = None
    best_acc = 0
    for width in [100, 500, 2000]:
        for lam in [0.1, 1]:
            model = Network(hidden_layer, width, lam)
            acc = model.score(X_val, y_val)
            if acc > best_acc:
                best_acc = acc
                best_model = model
    return best_model, best_model.score(X_test, y_test)
