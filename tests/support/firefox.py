"""Drives headless Firefox through Marionette, on a free port of loopback."""

import json
import pathlib
import socket
import subprocess
import tempfile
import time

from support.browser import HELPERS

PREFERENCES = {"marionette.port": 0, "network.dns.disabled": True,
               "network.captive-portal-service.enabled": False,
               "network.connectivity-service.enabled": False}


class Firefox:
    """It has as much of `Browser` as its tests need."""

    def __init__(self):
        self.profile = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        folder = pathlib.Path(self.profile.name)
        (folder / "user.js").write_text("".join(
            f"user_pref({json.dumps(name)}, {json.dumps(value)});\n"
            for name, value in PREFERENCES.items()))
        self.process = subprocess.Popen(
            ["env", f"HOME={folder}", "firefox-esr", "--headless",
             "--marionette", "--no-remote", "--profile", folder],
            stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        port = folder / "MarionetteActivePort"
        while not (port.exists() and port.read_text()):
            assert self.process.poll() is None, "Firefox has gone"
            time.sleep(0.1)
        self.link = socket.create_connection(
            ("127.0.0.1", int(port.read_text())), timeout=300)
        self.stream = self.link.makefile("rb")
        self.receive()
        self.call("NewSession")

    def close(self):
        self.stream.close()
        self.link.close()
        self.process.terminate()
        self.process.wait()
        self.profile.cleanup()

    def receive(self):
        length = b"".join(iter(lambda: self.stream.read(1) or b":", b":"))
        return json.loads(self.stream.read(int(length)))

    def call(self, method, **params):
        text = json.dumps([0, 1, f"WebDriver:{method}", params]).encode()
        self.link.sendall(b"%d:%s" % (len(text), text))
        _, _, error, result = self.receive()
        assert error is None, error
        return result.get("value")

    def open(self, path, width=1200, height=900):
        self.call("SetWindowRect", width=width, height=height)
        self.call("Navigate", url="about:blank")
        self.call("Navigate", url=path.as_uri())

    def evaluate(self, expression):
        return self.call("ExecuteScript", sandbox="default", args=[],
                         script=f"{HELPERS}return {expression}")

    def texts(self, query):
        return self.evaluate(f"texts({query!r})")

    def click(self, element):
        self.evaluate(f"({element}).scrollIntoView({{block: 'center'}})")
        self.call("ElementClick", id=[*self.evaluate(element).values()][0])
