"""The pages in WebKit, the engine of every browser on an iPhone."""

import os
import shutil
import subprocess

import pytest

from tests.support.required import do_without


@pytest.fixture(scope="module")
def webkit():
    driver, xvfb = shutil.which("WebKitWebDriver"), shutil.which("Xvfb")
    if not (driver and xvfb):
        do_without("WebKit was not found: install Debian's webkit2gtk-driver and xvfb")
    from selenium.webdriver import WebKitGTK, WebKitGTKOptions, WebKitGTKService

    command = [xvfb, "-displayfd", "1", "-nolisten", "tcp"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as screen:
        try:
            display = {"DISPLAY": f":{screen.stdout.readline().strip()}", "WEBKIT_DISABLE_COMPOSITING_MODE": "1"}
            with WebKitGTK(WebKitGTKOptions(), WebKitGTKService(driver, env=os.environ | display)) as browser:
                browser.implicitly_wait(30)
                browser.set_window_size(390, 800)
                yield browser
        finally:
            screen.terminate()


def find(browser, selector):
    return browser.find_element("css selector", selector)


def tap(browser, selector):
    browser.execute_script("arguments[0].click()", find(browser, selector))


def fits_the_window(browser):
    return browser.execute_script("return document.documentElement.scrollWidth <= innerWidth && innerWidth < 640")


def test_the_replay_page_steps_to_a_finding(webkit, run, samples, tmp_path):
    run("replay", samples / "disputed.json", "--html", tmp_path / "replay.html")
    webkit.get((tmp_path / "replay.html").as_uri())
    tap(webkit, '[data-do="finding"]')
    assert "while holding" in find(webkit, ".uk-finding").text
    assert find(webkit, ".uk-centre .uk-fault").size["height"] > 30 and fits_the_window(webkit)


def test_the_report_unpacks_a_replay_and_comes_back_from_it(webkit, run, samples, tmp_path):
    run("report", samples / "disputed.json", "-o", tmp_path / "report.html")
    webkit.get((tmp_path / "report.html").as_uri())
    assert "Aroha" in find(webkit, "table.figures").text and fits_the_window(webkit)
    tap(webkit, 'a[href^="#replay="]')
    assert find(webkit, "dialog[open] .uk-plate b").text
    tap(webkit, '[data-do="close"]')
    assert find(webkit, "dialog:not([open])")
