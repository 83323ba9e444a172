"""A typed conversation in this process, with a clock of its own."""

from datetime import datetime, timedelta

from daemon.llm import never

MONDAY = datetime(2026, 3, 2, 9, 0)


class Talk:
    def __init__(self, parts, user=None):
        self.parts, self.dialogue, self.now = parts, parts.dialogue(user=user), MONDAY
        self.stores = parts.stores(parts.journal.view(user))

    def __call__(self, said, **later):
        """An hour after the last turn, unless another gap is given."""
        self.now += timedelta(**(later or {"hours": 1}))
        return self.dialogue.respond(said, self.now)[1]

    def then(self, said):
        return self(said, seconds=5)

    def tell(self, *statements):
        for statement in statements:
            assert self(statement).intent == "tell"

    def answer(self, question, **later):
        response = self(question, **later)
        assert response.known, response.reply
        return response.reply.lower()

    def extract(self):
        while self.parts.extractor.advance(never):
            pass
