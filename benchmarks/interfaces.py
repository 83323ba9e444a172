"""The start, the commands, the page's screens, Wyoming and MCP, with a small memory and with a large one.

python -m benchmarks.interfaces [SIZE...]
"""

import os
import shutil
import statistics
import subprocess
import sys
import time
from contextlib import closing
from functools import partial

import psutil
import requests
from playwright.sync_api import sync_playwright

from benchmarks.bench import bench
from benchmarks.latency import FILLER, HOUSEHOLD, MANY, events, told_home
from tests.bridges.test_mcp import with_a_client
from tests.bridges.test_wyoming import in_the
from tests.rig import eventually, free_port
from tests.rig.page import CHROMIUM
from tests.rig.processes import MYNAH, call

RUNS = 7
COMMANDS = ("status", "list", "lists add shopping thing{}")
ANSWERED = """() => Math.max(0, ...performance.getEntriesByType("resource").map((each) => each.responseEnd))"""


def timed(work, *given):
    began = time.perf_counter()
    work(*given)
    return 1000 * (time.perf_counter() - began)


def processor_ms(daemon):
    process = psutil.Process(daemon.process.pid)
    return 1000 * sum(sum(each.cpu_times()[:2]) for each in (process, *process.children()))


def commands():
    for command in COMMANDS:
        run = partial(subprocess.run, check=True, capture_output=True)
        yield command.split(" shop")[0], [timed(run, [MYNAH, *command.format(n).split()]) for n in range(RUNS)]


def screens(url, token):
    """From opening its address to the last reply that it waits for."""
    with sync_playwright() as playwright:
        context = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=CHROMIUM).new_context()
        context.add_cookies([{"name": "mynah", "value": token, "url": url}])

        def opened(address):
            with closing(context.new_page()) as page:
                page.goto(address, wait_until="networkidle")
                return page.evaluate(ANSWERED), page.eval_on_selector_all("nav a", "all => all.map(a => a.href)")

        times = {address: [opened(address)[0] for _ in range(3)] for address in opened(url)[1]}
    return [(f"screen {address.rpartition('#')[2]}", each) for address, each in times.items()]


def answers(url, client, wyoming_port):
    """Each has questions of its own, so that none finds another's work done."""
    questions = [event["say"] for event in events(HOUSEHOLD, "ask")]

    def on_the_page(method, **given):
        client.post(f"{url}/api/{method}", json=given).raise_for_status()

    async def by_mcp(use):
        times = []
        for question in questions[2::3]:
            began = time.perf_counter()
            await use("ask", question=question)
            times.append(1000 * (time.perf_counter() - began))
        return times

    yield "page answer", [timed(partial(on_the_page, "say", say=each)) for each in questions[::3]]
    yield "Wyoming answer", [timed(in_the, each, each, wyoming_port) for each in questions[1::3]]
    yield "MCP answer", with_a_client(by_mcp)
    yield "page search", [timed(partial(on_the_page, "find", query=each)) for each in ("key", "shoe size", "pasport")]


def measure(rig, size):
    home = shutil.copytree(told_home(size), rig.folder / str(size))
    url, wyoming_port = f"http://127.0.0.1:{(port := free_port())}", free_port()
    os.environ |= {"MYNAH_HOME": str(home), "MYNAH_PAGE_ENABLED": "true", "MYNAH_PAGE_ADDRESS": "127.0.0.1"}
    os.environ |= {"MYNAH_PAGE_PORT": str(port), "MYNAH_WYOMING_ENABLED": "true"}
    os.environ["MYNAH_WYOMING_PORT"] = str(wyoming_port)
    with rig.running(home, neo4j=True):  # the first start fills Neo4j and makes a backup
        eventually(lambda: call("settle") and call("status")["neo4j"]["in_step"], 3600)
    with rig.running(home, neo4j=True) as daemon, requests.Session() as client:
        call("settle")
        yield "processor for the start", [processor_ms(daemon)]
        yield from commands()
        client.trust_env, client.headers["Origin"] = False, url
        client.post(f"{url}/pair", json={"code": call("pair")}).raise_for_status()
        call("settle")
        yield from screens(url, client.cookies["mynah"])
        yield from answers(url, client, wyoming_port)


def main():
    with bench() as rig:
        for size in map(int, sys.argv[1:] or (FILLER, MANY)):
            print(f"\n{size:,} memories and a household's: median and slowest, in ms")
            for name, times in measure(rig, size):
                print(f"  {name:26}{statistics.median(times):7.0f}{max(times):7.0f}", flush=True)


if __name__ == "__main__":
    main()
