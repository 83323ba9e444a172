"""Commands, for tests that read their output as text or JSON."""

import json

from tests.rig.processes import mynah


def run(*arguments, succeeds=True):
    done = mynah(*arguments, check=False)
    assert (done.returncode == 0) == succeeds, done
    done.stdout_bytes, done.stdout, done.stderr = done.stdout, done.stdout.decode(), done.stderr.decode()
    return done


def as_json(*arguments):
    return json.loads(run(*arguments, "--json").stdout)


def refusal(*arguments):
    return run(*arguments, succeeds=False).stderr


def export(*options):
    return [json.loads(line) for line in run("export", *options).stdout.splitlines()]


def texts(*options):
    return [memory["text"] for memory in as_json("list", *options)["memories"]]
