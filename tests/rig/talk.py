"""A typed conversation in this process, with a clock of its own."""

from datetime import datetime, timedelta

from daemon.journal.view import Viewer
from daemon.llm import never

MONDAY = datetime(2026, 3, 2, 9, 0)


class Talk:
    def __init__(self, app, user=None):
        self.app, self.dialogue, self.now = app, app.dialogue(viewer=Viewer(user)), MONDAY
        self.stores = app.search.stores(app.journal.view(user))

    def __call__(self, said, **later):
        """An hour after the last turn, unless another gap is given."""
        self.now += timedelta(**(later or {"hours": 1}))
        response = self.dialogue.respond(said, self.now)
        self.dialogue.played(response, self.now)
        return response

    def then(self, said):
        return self(said, seconds=5)

    def as_person(self, name, *turns):
        """The last response of a conversation that begins with that name."""
        return [self(f"this is {name}"), *map(self.then, turns)][-1]

    def tell(self, *statements):
        for statement in statements:
            assert self(statement).category == "tell"

    def answer(self, question, **later):
        response = self(question, **later)
        assert response.known, response.reply
        return response.reply.lower()

    def extract(self):
        while self.app.extractor.advance(never):
            pass
