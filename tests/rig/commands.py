"""The `mynah` command in this process, where the engines are already loaded."""

import json

from click.testing import CliRunner

from daemon.cli import mynah
from daemon.errors import MynahError


def run(*arguments, stdin=None, succeeds=True):
    done = CliRunner().invoke(mynah, list(map(str, arguments)), input=stdin)
    if done.exception and not isinstance(done.exception, MynahError | SystemExit):
        raise done.exception
    assert (done.exit_code == 0) == succeeds, (done.output, done.exception)
    return done


def as_json(*arguments):
    return json.loads(run(*arguments, "--json").stdout)


def refusal(*arguments):
    done = run(*arguments, succeeds=False)
    return done.stderr + str(done.exception)


def export(*options):
    return [json.loads(line) for line in run("export", *options).stdout.splitlines()]


def texts(*options):
    return [memory["text"] for memory in as_json("list", *options)["memories"]]
