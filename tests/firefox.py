"""The system's Firefox, through its Marionette protocol. Playwright drives only its own build."""

import json
import socket
import subprocess
import time
from contextlib import contextmanager

import psutil

NAMED_KEYS = {"\n": "\ue006", "\x1b": "\ue00c"}  # WebDriver's Enter and Escape
ALT = "\ue00a"


class FirefoxTab:
    """Its methods are named as Playwright's are."""

    def __init__(self, stream):
        self.stream = stream
        self.receive()
        self.send("NewSession")

    def receive(self):
        length = b"".join(iter(lambda: self.stream.read(1) or b":", b":"))
        return json.loads(self.stream.read(int(length)))

    def send(self, command, **arguments):
        message = json.dumps([0, 1, f"WebDriver:{command}", arguments]).encode()
        self.stream.write(b"%d:%s" % (len(message), message))
        self.stream.flush()
        _, _, error, reply = self.receive()
        if error:
            raise RuntimeError(error["message"])
        return reply

    def goto(self, url):
        self.send("Navigate", url=url)

    def reload(self):
        self.send("Refresh")

    def go_back(self):
        self.send("Back")

    def evaluate(self, expression):
        return self.send("ExecuteScript", script=f"return {expression}", args=[])["value"]

    def type(self, text):
        keys = [NAMED_KEYS.get(key, key) for key in text]
        actions = [{"type": move, "value": key} for key in keys for move in ("keyDown", "keyUp")]
        self.send("PerformActions", actions=[{"type": "key", "id": "keys", "actions": actions}])

    def press_with_alt(self, key):
        moves = [("keyDown", ALT), ("keyDown", key), ("keyUp", key), ("keyUp", ALT)]
        actions = [{"type": move, "value": value} for move, value in moves]
        self.send("PerformActions", actions=[{"type": "key", "id": "keys", "actions": actions}])


@contextmanager
def firefox_tab(program, profile):
    """Starts a headless Firefox with a new profile in that folder."""
    profile.mkdir()
    (profile / "user.js").write_text('user_pref("marionette.port", 0);')
    command = [program, "--headless", "--marionette", "--no-remote", "--profile", profile]
    firefox = psutil.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    try:
        port, deadline = profile / "MarionetteActivePort", time.monotonic() + 120
        while not (port.exists() and port.read_text()):
            assert firefox.poll() is None and time.monotonic() < deadline, "Firefox did not start"
            time.sleep(0.1)
        with socket.create_connection(("127.0.0.1", int(port.read_text())), 120) as connection:
            yield FirefoxTab(connection.makefile("rwb"))
    finally:
        firefox.terminate()
        firefox.wait(60)
