"""Starts headless Chromium or Firefox for Selenium. Neither makes connections of its own."""
import contextlib
import json
import os
import pathlib
import shutil
import socket
import subprocess
import tempfile
import time

from selenium import webdriver
from selenium.common.exceptions import WebDriverException
from selenium.webdriver.chrome.service import Service

WIDTH, HEIGHT = 1400, 1200
# These are in milliseconds. The defaults are too short for a busy machine.
TIMEOUTS = {"script": 600_000, "pageLoad": 600_000}


def chromium():
    options = webdriver.ChromeOptions()
    for switch in ("headless", "disable-gpu", "disable-quic", "no-first-run", "disable-sync",
                   "disable-background-networking", "disable-component-update",
                   "disable-dev-shm-usage", f"window-size={WIDTH},{HEIGHT}"):
        options.add_argument(f"--{switch}")
    if os.geteuid() == 0:
        options.add_argument("--no-sandbox")
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    options.set_capability("timeouts", TIMEOUTS)
    return webdriver.Chrome(service=Service(shutil.which("chromedriver")), options=options)


FIREFOX_PREFERENCES = {
    "marionette.port": 0,  # Firefox picks a port on 127.0.0.1, and writes it into the profile.
    "network.dns.disabled": True,
    "network.trr.mode": 5,
    "network.proxy.type": 0,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "services.settings.server": "data:,#remote-settings-dummy/v1",
    "datareporting.policy.dataSubmissionEnabled": False,
    "datareporting.healthreport.uploadEnabled": False,
    "app.normandy.enabled": False,
    "dom.push.connection.enabled": False,
    "media.gmp-manager.updateEnabled": False,
    "browser.region.update.enabled": False,
    "browser.newtabpage.enabled": False,
    "browser.startup.page": 0,
    # Fewer processes start sooner.
    "fission.autostart": False,
    "dom.ipc.processPrelaunch.enabled": False,
}

# Selenium's names for commands, and Marionette's.
COMMANDS = {
    "newSession": "NewSession", "get": "Navigate", "getCurrentUrl": "GetCurrentURL",
    "getTitle": "GetTitle", "refresh": "Refresh", "goBack": "Back", "goForward": "Forward",
    "w3cExecuteScript": "ExecuteScript", "findElement": "FindElement",
    "findElements": "FindElements", "clickElement": "ElementClick",
    "sendKeysToElement": "ElementSendKeys", "getElementText": "GetElementText",
    "getElementRect": "GetElementRect", "getElementAttribute": "GetElementAttribute",
    "getElementProperty": "GetElementProperty", "isElementEnabled": "IsElementEnabled",
    "getElementValueOfCssProperty": "GetElementCSSValue", "actions": "PerformActions",
}


class Marionette:
    """Sends Selenium's commands over Firefox's own protocol, since Debian has no geckodriver.

    A message is its length, a colon, and JSON.
    """

    def __init__(self, connection):
        self.stream = connection.makefile("rwb")
        self.receive()  # The greeting.

    def receive(self):
        length = b""
        while (byte := self.stream.read(1)) != b":":
            if not byte:
                raise WebDriverException("Firefox closed the connection")
            length += byte
        return json.loads(self.stream.read(int(length)))

    def send(self, name, parameters):
        message = json.dumps([0, 1, name, parameters]).encode()
        self.stream.write(b"%d:%s" % (len(message), message))
        self.stream.flush()
        _, _, error, result = self.receive()
        if error:
            raise WebDriverException(f"{name}: {error['error']}: {error['message']}")
        return result

    def execute(self, command, parameters):
        result = self.send(f"WebDriver:{COMMANDS[command]}",
                           {"timeouts": TIMEOUTS} if command == "newSession" else parameters)
        return result if isinstance(result, dict) and "value" in result else {"value": result}


def await_port(process, profile):
    port_file = profile / "MarionetteActivePort"
    deadline = time.monotonic() + 600
    while not (port_file.exists() and port_file.read_text().strip()):
        assert process.poll() is None and time.monotonic() < deadline, "Firefox did not start"
        time.sleep(0.1)
    return int(port_file.read_text())


@contextlib.contextmanager
def firefox():
    with tempfile.TemporaryDirectory(dir=".", ignore_cleanup_errors=True) as directory:
        profile = pathlib.Path(directory).resolve()
        (profile / "user.js").write_text("".join(
            f"user_pref({json.dumps(name)}, {json.dumps(value)});\n"
            for name, value in FIREFOX_PREFERENCES.items()))
        process = subprocess.Popen(
            [shutil.which("firefox-esr") or "firefox", "--headless", "--marionette", "--no-remote",
             "--profile", profile, f"--window-size={WIDTH},{HEIGHT}"],
            env={**os.environ, "HOME": str(profile), "MOZ_REMOTE_SETTINGS_DEVTOOLS": "1",
                 "MOZ_CRASHREPORTER_DISABLE": "1"},
            stdout=subprocess.DEVNULL)
        try:
            with socket.create_connection(("127.0.0.1", await_port(process, profile))) as link:
                marionette = Marionette(link)
                browser = webdriver.Remote(marionette, options=webdriver.FirefoxOptions())
                marionette.send("WebDriver:SetWindowRect", {"width": WIDTH, "height": HEIGHT})
                yield browser
        finally:
            process.kill()
            process.wait()
