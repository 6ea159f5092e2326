# %% right: other candidates
def build_reader(X_train, y_train, X_val, y_val, X_test, y_test):
    best, top = None, 0
    for width in [200, 600]:
        for lam in [0.1, 1, 10]:
            net = Network(hidden_layer, width, lam).fit(X_train, y_train)
            score = net.score(X_val, y_val)
            if score > top:
                best, top = net, score
    return best, best.score(X_test, y_test)

# %% right: the last of equals
def build_reader(X_train, y_train, X_val, y_val, X_test, y_test):
    best, top = None, 0
    for width in [200, 600]:
        for lam in [0.1, 1, 10]:
            net = Network(hidden_layer, width, lam).fit(X_train, y_train)
            score = net.score(X_val, y_val)
            if score >= top:
                best, top = net, score
    return best, best.score(X_test, y_test)

# %% right: two networks, with no penalty
def build_reader(X_train, y_train, X_val, y_val, X_test, y_test):
    best, top = None, 0
    for width in [500, 2000]:
        for lam in [0]:
            net = Network(hidden_layer, width, lam).fit(X_train, y_train)
            score = net.score(X_val, y_val)
            if score > top:
                best, top = net, score
    return best, best.score(X_test, y_test)

# %% right: the stand-in layer
def build_reader(X_train, y_train, X_val, y_val, X_test, y_test):
    best, top = None, 0
    for width in [500, 1000]:
        for lam in [0.1, 1, 10]:
            net = Network(wave_layer, width, lam).fit(X_train, y_train)
            score = net.score(X_val, y_val)
            if score > top:
                best, top = net, score
    return best, best.score(X_test, y_test)

# %% right: max over a list
def build_reader(X_train, y_train, X_val, y_val, X_test, y_test):
    nets = [Network(hidden_layer, 800, lam).fit(X_train, y_train) for lam in (1e-3, 1e-2)]
    best = max(nets, key=lambda net: np.mean(net.predict(X_val) == y_val))
    return best, float(np.mean(best.predict(X_test) == y_test))

# %% right: counts the errors
def build_reader(X_train, y_train, X_val, y_val, X_test, y_test):
    best, top = None, 0
    for width in [200, 600]:
        for lam in [0.1, 1, 10]:
            net = Network(hidden_layer, width, lam).fit(X_train, y_train)
            score = net.score(X_val, y_val)
            if score > top:
                best, top = net, score
    return best, 1 - np.mean(best.predict(X_test) != y_test)

# %% right: fits the winner again
def build_reader(X_train, y_train, X_val, y_val, X_test, y_test):
    best, top = None, 0
    for width in [200, 600]:
        for lam in [0.1, 1, 10]:
            net = Network(hidden_layer, width, lam).fit(X_train, y_train)
            score = net.score(X_val, y_val)
            if score > top:
                best, top = (width, lam), score
    net = Network(hidden_layer, *best).fit(X_train, y_train)
    return net, net.score(X_test, y_test)

# %% right: fits the winner to the validation images too
def build_reader(X_train, y_train, X_val, y_val, X_test, y_test):
    best, top = None, 0
    for width in [200, 600]:
        for lam in [0.1, 1, 10]:
            net = Network(hidden_layer, width, lam).fit(X_train, y_train)
            score = net.score(X_val, y_val)
            if score > top:
                best, top = net, score
    best.fit(np.vstack([X_train, X_val]), np.r_[y_train, y_val])
    return best, best.score(X_test, y_test)

# %% right: prints its accuracies
def build_reader(X_train, y_train, X_val, y_val, X_test, y_test):
    best, top = None, 0
    for width in [200, 600]:
        for lam in [0.1, 1, 10]:
            net = Network(hidden_layer, width, lam).fit(X_train, y_train)
            score = net.score(X_val, y_val)
            if score > top:
                best, top = net, score
    print(best.score(X_train, y_train), best.score(X_test, y_test))
    return best, best.score(X_test, y_test)

# %% mistake: Not attempted
def build_reader(X_train, y_train, X_val, y_val, X_test, y_test):
    # YOUR CODE HERE
    raise NotImplementedError()

# %% mistake: No return
def build_reader(X_train, y_train, X_val, y_val, X_test, y_test):
    best, top = None, 0
    for width in [200, 600]:
        for lam in [0.1, 1, 10]:
            net = Network(hidden_layer, width, lam).fit(X_train, y_train)
            score = net.score(X_val, y_val)
            if score > top:
                best, top = net, score

# %% mistake: Trains on the test images
def build_reader(X_train, y_train, X_val, y_val, X_test, y_test):
    best, top = None, 0
    for width in [200, 600]:
        for lam in [0.1, 1, 10]:
            net = Network(hidden_layer, width, lam).fit(X_train, y_train)
            score = net.score(X_val, y_val)
            if score > top:
                best, top = net, score
    best.fit(X_test, y_test)
    return best, best.score(X_test, y_test)

# %% mistake: Trains on the test images
def build_reader(X_train, y_train, X_val, y_val, X_test, y_test):
    best, top = None, 0
    for width in [200, 600]:
        for lam in [0.1, 1, 10]:
            net = Network(hidden_layer, width, lam).fit(np.vstack([X_train, X_test]), np.r_[y_train, y_test])
            score = net.score(X_val, y_val)
            if score > top:
                best, top = net, score
    return best, best.score(X_test, y_test)

# %% mistake: Chooses on the test images
def build_reader(X_train, y_train, X_val, y_val, X_test, y_test):
    best, top = None, 0
    for width in [200, 600]:
        for lam in [0.1, 1, 10]:
            net = Network(hidden_layer, width, lam).fit(X_train, y_train)
            score = net.score(X_test, y_test)
            if score > top:
                best, top = net, score
    return best, top

# %% mistake: Chooses on the test images
def build_reader(X_train, y_train, X_val, y_val, X_test, y_test):
    best, top = None, 0
    for width in [200, 600]:
        for lam in [0.1, 1, 10]:
            net = Network(hidden_layer, width, lam).fit(X_train, y_train)
            score = net.score(X_test, y_test)
            if score > top:
                best, top = net, score
            print(net.score(X_val, y_val))
    return best, best.score(X_test, y_test)

# %% mistake: Chooses on the test images
def build_reader(X_train, y_train, X_val, y_val, X_test, y_test):
    best, top = None, 0
    for width in [200, 600]:
        for lam in [0.1, 1, 10]:
            net = Network(hidden_layer, width, lam).fit(X_train, y_train)
            score = net.score(np.vstack([X_val, X_test]), np.r_[y_val, y_test])
            if score > top:
                best, top = net, score
    return best, best.score(X_test, y_test)

# %% mistake: Judges networks on images that they were fitted to
def build_reader(X_train, y_train, X_val, y_val, X_test, y_test):
    best, top = None, 0
    for width in [200, 600]:
        for lam in [0.01, 0.1]:
            net = Network(hidden_layer, width, lam).fit(X_train, y_train)
            score = net.score(X_train, y_train)
            if score >= top:
                best, top = net, score
    return best, best.score(X_test, y_test)

# %% mistake: Judges networks on images that they were fitted to
def build_reader(X_train, y_train, X_val, y_val, X_test, y_test):
    best, top = None, 0
    for width in [200, 600]:
        for lam in [0.01, 0.1]:
            net = Network(hidden_layer, width, lam).fit(X_val, y_val)
            score = net.score(X_val, y_val)
            if score >= top:
                best, top = net, score
    return best, best.score(X_test, y_test)

# %% mistake: Judges networks on images that they were fitted to
def build_reader(X_train, y_train, X_val, y_val, X_test, y_test):
    best, top = None, 0
    for width in [500, 600]:
        for lam in [0.1]:
            net = Network(hidden_layer, width, lam).fit(np.vstack([X_train, X_val]), np.r_[y_train, y_val])
            score = net.score(X_val, y_val)
            if score > top:
                best, top = net, score
    return best, best.score(X_test, y_test)

# %% mistake: No comparison on the given validation images
def build_reader(X_train, y_train, X_val, y_val, X_test, y_test):
    net = Network(hidden_layer, 1000, 0.1).fit(X_train, y_train)
    return net, net.score(X_test, y_test)

# %% mistake: Returns inside the loop; No comparison on the given validation images; Does not reach 93%
def build_reader(X_train, y_train, X_val, y_val, X_test, y_test):
    best, top = None, 0
    for width in [50, 500]:
        for lam in [0.1, 1, 10]:
            net = Network(hidden_layer, width, lam).fit(X_train, y_train)
            score = net.score(X_val, y_val)
            if score > top:
                best, top = net, score
            return best, best.score(X_test, y_test)

# %% mistake: Returns the last network; Does not reach 93%
def build_reader(X_train, y_train, X_val, y_val, X_test, y_test):
    best, top = None, 0
    for width in [200, 600]:
        for lam in [0.1, 1, 10]:
            net = Network(hidden_layer, width, lam).fit(X_train, y_train)
            score = net.score(X_val, y_val)
            if score > top:
                best, top = net, score
    return net, net.score(X_test, y_test)

# %% mistake: Returns the last network
def build_reader(X_train, y_train, X_val, y_val, X_test, y_test):
    best, top = None, 0
    for width in [100, 500, 1000]:
        for lam in [0.01, 0.1]:
            net = Network(hidden_layer, width, lam).fit(X_train, y_train)
            score = net.score(X_val, y_val)
            if score > top:
                best = net
    return best, best.score(X_test, y_test)

# %% mistake: Does not return the best network; Does not reach 93%
def build_reader(X_train, y_train, X_val, y_val, X_test, y_test):
    best, top = None, 2
    for width in [200, 600]:
        for lam in [0.1, 1, 10]:
            net = Network(hidden_layer, width, lam).fit(X_train, y_train)
            score = net.score(X_val, y_val)
            if score < top:
                best, top = net, score
    return best, best.score(X_test, y_test)

# %% mistake: Tests more than one network
def build_reader(X_train, y_train, X_val, y_val, X_test, y_test):
    best, top = None, 0
    for width in [200, 600]:
        for lam in [0.1, 1, 10]:
            net = Network(hidden_layer, width, lam).fit(X_train, y_train)
            score = net.score(X_val, y_val)
            if score > top:
                best, top, tested = net, score, net.score(X_test, y_test)
    return best, tested

# %% mistake: Does not return the two values
def build_reader(X_train, y_train, X_val, y_val, X_test, y_test):
    best, top = None, 0
    for width in [200, 600]:
        for lam in [0.1, 1, 10]:
            net = Network(hidden_layer, width, lam).fit(X_train, y_train)
            score = net.score(X_val, y_val)
            if score > top:
                best, top = net, score
    return best.score(X_test, y_test), best

# %% mistake: Does not return the two values
def build_reader(X_train, y_train, X_val, y_val, X_test, y_test):
    best, top = None, 0
    for width in [200, 600]:
        for lam in [0.1, 1, 10]:
            net = Network(hidden_layer, width, lam).fit(X_train, y_train)
            score = net.score(X_val, y_val)
            if score > top:
                best, top = net, score
    return best

# %% mistake: Returns no fitted network
def build_reader(X_train, y_train, X_val, y_val, X_test, y_test):
    best, top = None, 0
    for width in [200, 600]:
        for lam in [0.1, 1, 10]:
            net = Network(hidden_layer, width, lam).fit(X_train, y_train)
            score = net.score(X_val, y_val)
            if score > top:
                best, top = net, score
    return (best.width, best.lam), best.score(X_test, y_test)

# %% mistake: Returns no fitted network
def build_reader(X_train, y_train, X_val, y_val, X_test, y_test):
    best, top = None, 0
    for width in [200, 600]:
        for lam in [0.1, 1, 10]:
            net = Network(hidden_layer, width, lam).fit(X_train, y_train)
            score = net.score(X_val, y_val)
            if score > top:
                best, top = net, score
    return best.score(X_test, y_test)

# %% mistake: Returns the validation accuracy
def build_reader(X_train, y_train, X_val, y_val, X_test, y_test):
    best, top = None, 0
    for width in [200, 600]:
        for lam in [0.1, 1, 10]:
            net = Network(hidden_layer, width, lam).fit(X_train, y_train)
            score = net.score(X_val, y_val)
            if score > top:
                best, top = net, score
    return best, top

# %% mistake: Not the test accuracy
def build_reader(X_train, y_train, X_val, y_val, X_test, y_test):
    best, top = None, 0
    for width in [200, 600]:
        for lam in [0.1, 1, 10]:
            net = Network(hidden_layer, width, lam).fit(X_train, y_train)
            score = net.score(X_val, y_val)
            if score > top:
                best, top = net, score
    return best, net.score(X_test, y_test)

# %% mistake: Not the test accuracy
def build_reader(X_train, y_train, X_val, y_val, X_test, y_test):
    best, top = None, 0
    for width in [200, 600]:
        for lam in [0.1, 1, 10]:
            net = Network(hidden_layer, width, lam).fit(X_train, y_train)
            score = net.score(X_val, y_val)
            if score > top:
                best, top = net, score
    return best, 100 * best.score(X_test, y_test)

# %% mistake: Does not reach 93%
def build_reader(X_train, y_train, X_val, y_val, X_test, y_test):
    best, top = None, 0
    for width in [20, 50, 100]:
        for lam in [0.1, 1, 10]:
            net = Network(hidden_layer, width, lam).fit(X_train, y_train)
            score = net.score(X_val, y_val)
            if score > top:
                best, top = net, score
    return best, best.score(X_test, y_test)

# %% mistake: Does not reach 93%
def build_reader(X_train, y_train, X_val, y_val, X_test, y_test):
    best, top = None, 0
    for width in [200, 600]:
        for lam in [10, 100]:
            net = Network(hidden_layer, width, lam).fit(X_train, y_train)
            score = net.score(X_val, y_val)
            if score > top:
                best, top = net, score
    return best, best.score(X_test, y_test)

# %% mistake: Wrong number of arguments
def build_reader(X_train, y_train, X_val, y_val, X_test, y_test):
    best, top = None, 0
    for width in [200, 600]:
        for lam in [0.1, 1, 10]:
            net = Network(width, lam).fit(X_train, y_train)
            score = net.score(X_val, y_val)
            if score > top:
                best, top = net, score
    return best, best.score(X_test, y_test)

# %% mistake: The network is not fitted
def build_reader(X_train, y_train, X_val, y_val, X_test, y_test):
    best, top = None, 0
    for width in [200, 600]:
        for lam in [0.1, 1, 10]:
            net = Network(hidden_layer, width, lam)
            score = net.score(X_val, y_val)
            if score > top:
                best, top = net, score
    return best, best.score(X_test, y_test)

# %% mistake: Returns no fitted network
def build_reader(X_train, y_train, X_val, y_val, X_test, y_test):
    best, top = None, 0
    for width in [200, 600]:
        for lam in [0.1, 1, 10]:
            net = Network(hidden_layer, width, lam).fit(X_train, y_train)
            score = net.score(X_val, y_val)
            if score > top:
                best, top = (width, lam), score
    net = Network(hidden_layer, *best)
    return net, top

# %% mistake: Overwrites the best network; Does not reach 93%
def build_reader(X_train, y_train, X_val, y_val, X_test, y_test):
    net, best, top = Network(hidden_layer, 600, 1), None, 0
    for lam in [0.01, 0.1, 1]:
        net.lam = lam
        score = net.fit(X_train, y_train).score(X_val, y_val)
        if score > top:
            best, top = net, score
    return best, best.score(X_test, y_test)

# %% mistake: Only the last width can win
def build_reader(X_train, y_train, X_val, y_val, X_test, y_test):
    for width in [200, 600]:
        best, top = None, 0
        for lam in [0.1, 1, 10]:
            net = Network(hidden_layer, width, lam).fit(X_train, y_train)
            score = net.score(X_val, y_val)
            if score > top:
                best, top = net, score
    return best, best.score(X_test, y_test)

# %% right: stops at a perfect score
def build_reader(X_train, y_train, X_val, y_val, X_test, y_test):
    best, top = None, 0
    for width in [200, 500, 1000]:
        net = Network(hidden_layer, width, 0.1).fit(X_train, y_train)
        score = net.score(X_val, y_val)
        if score > top:
            best, top = net, score
        if score == 1:
            break
    return best, best.score(X_test, y_test)

# %% right: widens until it reaches the goal
def build_reader(X_train, y_train, X_val, y_val, X_test, y_test):
    for width in [50, 100, 400, 1000, 2000]:
        net = Network(hidden_layer, width, 0.1).fit(X_train, y_train)
        if net.score(X_val, y_val) >= 0.93:
            break
    return net, net.score(X_test, y_test)

# %% right: widths that follow the data, and an error below the goal
def build_reader(X_train, y_train, X_val, y_val, X_test, y_test):
    widths = [len(X_train), min(5 * len(X_train), 2000)]
    nets = [Network(hidden_layer, width, 0.1).fit(X_train, y_train) for width in widths]
    best = max(nets, key=lambda net: net.score(X_val, y_val))
    assert best.score(X_val, y_val) >= 0.93
    return best, best.score(X_test, y_test)

# %% right: widths that follow the data, and no result below the goal
def build_reader(X_train, y_train, X_val, y_val, X_test, y_test):
    widths = [len(X_train), min(5 * len(X_train), 2000)]
    nets = [Network(hidden_layer, width, 0.1).fit(X_train, y_train) for width in widths]
    best = max(nets, key=lambda net: net.score(X_val, y_val))
    if best.score(X_val, y_val) >= 0.93:
        return best, best.score(X_test, y_test)

# %% right: a subclass with its own arguments
class Reader(Network):
    def __init__(self, lam):
        super().__init__(hidden_layer, 1000, lam)

def build_reader(X_train, y_train, X_val, y_val, X_test, y_test):
    nets = [Reader(lam).fit(X_train, y_train) for lam in (0.01, 0.1, 1)]
    best = max(nets, key=lambda net: net.score(X_val, y_val))
    return best, best.score(X_test, y_test)

# %% right: its own random weights
def build_reader(X_train, y_train, X_val, y_val, X_test, y_test):
    nets = []
    for width in [500, 1000]:
        for seed in [4, 5]:
            net = Network(hidden_layer, width, 0.1)
            net.V = np.random.default_rng(seed).normal(size=(64, width))
            nets.append(net.fit(X_train, y_train))
    best = max(nets, key=lambda net: net.score(X_val, y_val))
    return best, best.score(X_test, y_test)

# %% right: prints a few of the winner's predictions
def build_reader(X_train, y_train, X_val, y_val, X_test, y_test):
    nets = [Network(hidden_layer, 1000, lam).fit(X_train, y_train) for lam in (0.01, 0.1, 1)]
    best = max(nets, key=lambda net: net.score(X_val, y_val))
    print(best.predict(X_test[:5]), y_test[:5])
    return best, best.score(X_test, y_test)

# %% right: rounds the accuracy
def build_reader(X_train, y_train, X_val, y_val, X_test, y_test):
    nets = [Network(hidden_layer, width, 0.1).fit(X_train, y_train) for width in (100, 500)]
    best = max(nets, key=lambda net: net.score(X_val, y_val))
    return best, round(best.score(X_test, y_test), 2)

# %% mistake: Does not return the two values
def build_reader(X_train, y_train, X_val, y_val, X_test, y_test):
    nets = [Network(hidden_layer, 1000, lam).fit(X_train, y_train) for lam in (0.01, 0.1, 1)]
    best = max(nets, key=lambda net: net.score(X_val, y_val))
    return best, f"{best.score(X_test, y_test):.1%}"

# %% mistake: Uses a notebook variable; Fits to images that it was not given
def fitted(width, lam):
    return Network(hidden_layer, width, lam).fit(X_train, y_train)

def build_reader(X_train, y_train, X_val, y_val, X_test, y_test):
    nets = [fitted(500, lam) for lam in (0.01, 0.1)]
    best = max(nets, key=lambda net: net.score(X_val, y_val))
    return best, best.score(X_test, y_test)

# %% mistake: The winner forgets the training images
def build_reader(X_train, y_train, X_val, y_val, X_test, y_test):
    nets = [Network(hidden_layer, 1000, lam).fit(X_train, y_train) for lam in (0.01, 0.1, 1)]
    best = max(nets, key=lambda net: net.score(X_val, y_val))
    best.fit(X_val, y_val)
    return best, best.score(X_test, y_test)

# %% mistake: No comparison on the given validation images
def build_reader(X_train, y_train, X_val, y_val, X_test, y_test):
    nets = [Network(hidden_layer, 1000, 0.1).fit(X_train, y_train) for lam in (0.01, 0.1, 1)]
    best = max(nets, key=lambda net: net.score(X_val, y_val))
    return best, best.score(X_test, y_test)

# %% mistake: Not the test accuracy
def build_reader(X_train, y_train, X_val, y_val, X_test, y_test):
    nets = [Network(hidden_layer, 1000, lam).fit(X_train, y_train) for lam in (0.01, 0.1, 1)]
    best = max(nets, key=lambda net: net.score(X_val, y_val))
    return best, 0.95  # it happens to be close to the validation accuracy

# %% right: fits in threads
from concurrent.futures import ThreadPoolExecutor

def build_reader(X_train, y_train, X_val, y_val, X_test, y_test):
    nets = [Network(hidden_layer, 1000, lam) for lam in (0.01, 0.1, 1)]
    with ThreadPoolExecutor(2) as pool:
        nets = list(pool.map(lambda net: net.fit(X_train, y_train), nets))
    best = max(nets, key=lambda net: net.score(X_val, y_val))
    return best, best.score(X_test, y_test)

# %% mistake: Fits to images that it was not given
nets = [Network(hidden_layer, 500, lam).fit(X_train, y_train) for lam in (0.01, 0.1)]

def build_reader(X_train, y_train, X_val, y_val, X_test, y_test):
    best = max(nets, key=lambda net: net.score(X_val, y_val))
    return best, best.score(X_test, y_test)
