"""`mynah mcp`, with the official client."""

import asyncio
import os

from mcp import Client, StdioServerParameters

from daemon.cli.access import serving_others
from tests.rig.processes import MYNAH


def with_a_client(use, *options, command=MYNAH):
    async def connected():
        server = StdioServerParameters(command=str(command), args=["mcp", *options], env=dict(os.environ))
        async with Client(server) as client:

            async def call(tool, **arguments):
                result = await client.call_tool(tool, arguments)
                return result.content[0].text if result.is_error else result.structured_content

            return await use(call)

    return asyncio.run(connected())


def test_with_no_daemon_it_opens_the_home_itself(environ):
    async def use(call):
        (kept,) = (await call("remember", text="The spare key is under the blue pot"))["sources"]
        answer = await call("ask", question="Where is the spare key?")
        assert answer["known"] and answer["sources"] == [kept] and kept["at"]

    environ({"MYNAH_MODEL_LLM": "none"})
    with_a_client(use)


def test_each_tool_through_the_daemon(app, session):
    async def use(call):
        (kept,) = (await call("remember", text="Idris has our ladder"))["sources"]
        assert (await call("search", query="ladder"))["sources"] == [kept]
        session.settle()
        assert [each["text"] for each in (await call("entity", name="Idris"))["told"]] == [kept["text"]]
        await call("add_to_list", name="shopping", items=["milk", "jam"])
        milk, _ = (await call("lists"))["lists"][0]["items"]
        await call("forget", id=milk["id"])
        assert "milk" not in (await call("ask", question="what's on the shopping list"))["reply"]
        await call("remind", when="tomorrow at noon", what="ring the vet")
        assert "ring the vet" in str((await call("schedule"))["scheduled"])

        await call("forget", id=kept["id"])
        assert not (await call("ask", question="who has our ladder"))["known"]
        await call("bring_back", id=kept["id"])
        assert (await call("ask", question="who has our ladder"))["known"]

        assert "limit of 2000" in await call("remember", text="word " * 500)
        assert "No memory has that id" in await call("forget", id="ladder")

    with serving_others(app):
        with_a_client(use)


def test_a_question_changes_nothing_and_a_statement_orders_nothing(session):
    session.remember("the ladder is in the shed")
    for words in ("forget about the ladder", "the hose is in the garage", "put milk on the shopping list"):
        session.ask(words)
    assert [each.text for each in session._app.journal.all.unerased() if each.live] == ["the ladder is in the shed"]
    session.remember("forget about the ladder")
    assert session._app.journal.all.count() == 2


def test_secrets_are_seen_only_with_their_owners_name(app, session, talk):
    talk("the safe code is four one two nine keep this private")
    secret = talk.as_person("ann", "the ring is in the loft keep this private").sources[0]

    async def use(call):
        asked = [await call("ask", question=each) for each in ("this is ann where is the ring", "what's the safe code")]
        found = [await call("search", query="ring safe"), await call("entity", name="ring")]
        return str([asked, found, await call("bring_back", id=secret.id)])

    with serving_others(app):
        household, bob, ann = (with_a_client(use, *options) for options in ([], ["--user", "bob"], ["--user", "Ann"]))
    assert "loft" in ann and "loft" not in household + bob and "four one" not in household + bob
