"""Headless Chromium, driven through the DevTools protocol on a pair of pipes."""

import json
import os
import subprocess
from pathlib import Path
from typing import Any


class Browser:
    def __init__(self, profile: Path) -> None:
        # Chromium wants the pipes as descriptors 3 and 4. Its sandbox refuses to run as root.
        script = 'exec chromium "$@" 3<&0 4>&1 0</dev/null 1>/dev/null 2>&1'
        flags = ["--headless", "--disable-gpu", "--remote-debugging-pipe", "--window-size=1400,900",
                 "--disable-background-networking", "--disable-component-update", "--no-first-run",
                 "--host-resolver-rules=MAP * ~NOTFOUND", f"--user-data-dir={profile}"]
        flags += ["--no-sandbox"] if os.geteuid() == 0 else []
        self.process = subprocess.Popen(["sh", "-c", script, "sh", *flags],
                                        stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0)
        self.unread = b""
        self.events: list[Any] = []
        self.session: dict[str, str] = {}
        target = self.call("Target.createTarget", url="about:blank")["targetId"]
        self.session = self.call("Target.attachToTarget", targetId=target, flatten=True)
        for domain in "Page", "Runtime", "Log", "Network":
            self.call(f"{domain}.enable")

    def receive(self) -> Any:
        assert self.process.stdout
        while b"\0" not in self.unread:
            more = self.process.stdout.read(1 << 16)
            assert more, "Chromium has ended"
            self.unread += more
        message, self.unread = self.unread.split(b"\0", 1)
        return json.loads(message)

    def call(self, method: str, **parameters: Any) -> Any:
        assert self.process.stdin
        request = {"id": 1, "method": method, "params": parameters, **self.session}
        self.process.stdin.write(json.dumps(request).encode() + b"\0")
        while "id" not in (message := self.receive()):
            self.events.append(message)
        return message["result"]

    def seen(self, *methods: str) -> list[Any]:
        return [event["params"] for event in self.events if event["method"] in methods]

    def open(self, url: str) -> None:
        for each in "about:blank", url:
            self.events = []
            self.call("Page.navigate", url=each)
            while not self.seen("Page.loadEventFired"):
                self.events.append(self.receive())

    def evaluate(self, expression: str) -> Any:
        reply = self.call("Runtime.evaluate", expression=expression, returnByValue=True)
        assert "exceptionDetails" not in reply, reply
        return reply["result"].get("value")

    def texts(self, selector: str) -> Any:
        return self.evaluate(f"[...document.querySelectorAll({selector!r})].map(e => e.textContent)")

    def click(self, selector: str) -> None:
        self.evaluate(f"document.querySelector({selector!r}).click()")

    def close(self) -> None:
        self.process.communicate()
