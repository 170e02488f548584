"""Headless Chromium, as the tests of the HTML report drive it."""

import os
import shutil

from selenium import webdriver
from selenium.webdriver.chrome.service import Service

# These cost a new process for each page, or draw a toolbar that nobody sees.
COSTLY_FEATURES = [
    "BackForwardCache",
    "InitialWebUI",
    "PreloadTopChromeWebUI",
    "ProactivelySwapBrowsingInstance",
    "RenderDocument",
    "SpareRendererForSitePerProcess",
    "WebUIOmniboxAimPopup",
    "WebUIOmniboxPopup",
    "WebUIReloadButton",
]

FLAGS = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-dev-shm-usage",
    "--disable-smooth-scrolling",
    f"--disable-features={','.join(COSTLY_FEATURES)}",
    "--window-size=1280,1400",
]


def find(program):
    path = shutil.which(program)
    if not path:
        raise FileNotFoundError(f"{program} is not on PATH; scripts/install-deps installs it")
    return path


def start():
    options = webdriver.ChromeOptions()
    options.binary_location = find("chromium")
    # Chromium's sandbox refuses to run as root.
    for flag in FLAGS + (["--no-sandbox"] if os.geteuid() == 0 else []):
        options.add_argument(flag)
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    return webdriver.Chrome(service=Service(find("chromedriver")), options=options)
