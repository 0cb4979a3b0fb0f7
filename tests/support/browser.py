"""Drives headless Chromium through its debugging pipe, which needs no port."""

import base64
import json
import os
import subprocess
import tempfile

FLAGS = """--headless --disable-gpu --disable-quic --no-first-run
    --disable-background-networking --disable-component-update --disable-sync
    --remote-debugging-pipe""".split() + ["--no-sandbox"] * (os.geteuid() == 0)
HELPERS = """
var all = query => [...document.querySelectorAll(query)];
var texts = query => all(query).map(element => element.textContent);
var named = (query, text) => all(query).find(each => each.textContent === text);
var box = element => element.getBoundingClientRect();
"""
KEY_CODES = {"Tab": 9, "Enter": 13, "Escape": 27, "ArrowLeft": 37,
             "ArrowRight": 39, "ArrowDown": 40, "ArrowUp": 38, " ": 32}


class Browser:
    def __init__(self):
        self.profile = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        # Chromium reads commands from descriptor 3, and answers on 4.
        self.process = subprocess.Popen(
            ["sh", "-c", 'exec "$@" 3<&0 4>&1 >/dev/null 2>&1', "sh",
             "chromium", *FLAGS, f"--user-data-dir={self.profile.name}"],
            stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.received, self.events, self.session = b"", [], None
        target = self.call("Target.createTarget", url="about:blank")
        self.session = self.call("Target.attachToTarget", flatten=True,
                                 **target)["sessionId"]
        self.call("Page.enable")
        self.call("Runtime.enable")
        self.call("Emulation.setFocusEmulationEnabled", enabled=True)

    def close(self):
        self.process.communicate(b'{"id": 2, "method": "Browser.close"}\0', 60)
        self.profile.cleanup()

    def receive(self):
        while b"\0" not in self.received:
            chunk = self.process.stdout.read1(1 << 20)
            assert chunk, "Chromium has gone"
            self.received += chunk
        text, self.received = self.received.split(b"\0", 1)
        message = json.loads(text)
        assert message.get("method") != "Runtime.exceptionThrown", message
        self.events.append(message.get("method"))
        return message

    def call(self, method, **params):
        session = {"sessionId": self.session} if self.session else {}
        self.process.stdin.write(json.dumps(
            {"id": 1, "method": method, "params": params, **session}
        ).encode() + b"\0")
        self.process.stdin.flush()
        while "id" not in (message := self.receive()):
            pass
        assert "error" not in message, message
        return message["result"]

    def load(self, method, **params):
        self.events.clear()
        self.call(method, **params)
        while "Page.loadEventFired" not in self.events:
            self.receive()

    def open(self, path, width=1200, height=900):
        self.call("Emulation.setDeviceMetricsOverride", width=width,
                  height=height, deviceScaleFactor=1, mobile=False)
        self.load("Page.navigate", url="about:blank")
        self.load("Page.navigate", url=path.as_uri())

    def reload(self):
        self.load("Page.reload")

    def go_to(self, script):
        """Runs a script that changes the address, and waits for the page."""
        self.call("Runtime.evaluate", awaitPromise=True, expression=(
            "new Promise(done => {"
            f"addEventListener('hashchange', () => done()); {script}}})"))

    def evaluate(self, expression):
        answer = self.call("Runtime.evaluate", expression=HELPERS + expression,
                           returnByValue=True)
        assert "exceptionDetails" not in answer, answer
        return answer["result"].get("value")

    def texts(self, query):
        return self.evaluate(f"texts({query!r})")

    def click(self, element, times=1):
        """Clicks with the mouse, so the element must not be covered."""
        x, y = self.evaluate(
            f"var target = {element};"
            "target.scrollIntoView({block: 'center', inline: 'center'});"
            "var lines = target.getClientRects();"
            "var area = lines[Math.floor(lines.length / 2)];"
            "[area.x + area.width / 2, area.y + area.height / 2]")
        for count in range(1, times + 1):
            for kind in ("mousePressed", "mouseReleased"):
                self.call("Input.dispatchMouseEvent", type=kind, x=x, y=y,
                          button="left", clickCount=count)

    def press(self, *keys):
        for key in keys:
            for kind in ("keyDown", "keyUp"):
                self.call("Input.dispatchKeyEvent", type=kind, key=key,
                          windowsVirtualKeyCode=KEY_CODES[key],
                          text={"Enter": "\r", " ": " "}.get(key, "")
                          * (kind == "keyDown"))

    def pdf(self):
        """The page as it prints on A4."""
        return base64.b64decode(self.call(
            "Page.printToPDF", paperWidth=8.27, paperHeight=11.69)["data"])

    def printed_text(self):
        return subprocess.run(["pdftotext", "-raw", "-", "-"], input=self.pdf(),
                              capture_output=True, check=True).stdout.decode()
