import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.rig import free_port
from tests.rig.page import CHROMIUM, NAME, Phone, Served


@pytest.fixture
def served(environ):
    port = free_port()
    environ({"MYNAH_PAGE_ADDRESS": "127.0.0.1", "MYNAH_PAGE_PORT": port, "MYNAH_PAGE_NAMES": NAME})
    environ({"MYNAH_CLOCK_TRUST": "never"})  # so that it keeps the time that it is told
    served = Served(port)
    yield served
    served.stop()


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        expect.set_options(timeout=30_000)
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=CHROMIUM)


@pytest.fixture
def open_phone(browser, served):
    phones = []

    def opened(section, **options):
        phones.append(Phone(browser, served, section, **options))
        return phones[-1]

    yield opened
    for phone in phones:
        phone.context.close()
    assert [problem for phone in phones for problem in phone.problems] == []
