"""One conversation: spoken and typed turns both come through here."""

import logging
from datetime import datetime

from audio.recognizer import Heard
from daemon.dialogue.response import Response
from daemon.language import Language
from daemon.language.meaning import Act
from daemon.llm import InterruptedCallError, LanguageModel, ModelOutputError, Stop, Task, never
from daemon.memory.database import SaveError
from daemon.memory.journal import Journal
from daemon.memory.recall import Recall

log = logging.getLogger(__name__)

LETTERS = "ABC"
NEAR_ENOUGH = 0.35


class Dialogue:
    def __init__(self, journal: Journal, recall: Recall, model: LanguageModel, language: Language) -> None:
        self._journal = journal
        self._recall = recall
        self._model = model
        self._language = language
        self._choice = Task(*language.choice_prompt, max_tokens=1)

    def respond(self, said: str | Heard, at: datetime, stop: Stop = never) -> Response:
        text = said if isinstance(said, str) else said.text
        phrases = self._language.phrases
        if not text:
            return Response("unclear", phrases.heard_nothing)
        match self._language.interpret(text).act:
            case Act.ASK:
                return self._answer(text, stop)
            case Act.TELL | Act.FRAGMENT | Act.CORRECT:
                return self._keep(text, at)
            case Act.NOTHING | Act.YES | Act.NO:
                return Response("unclear", phrases.nothing_to_keep)
            case _:
                return Response("command", phrases.unable)

    def _keep(self, text: str, at: datetime) -> Response:
        try:
            memory = self._journal.record(text, at)
        except SaveError as error:
            log.error("%s", error)
            return Response("tell", self._language.phrases.could_not_save, fault=True)
        return Response("tell", self._language.phrases.kept.format(said=self._language.retell(text)), sources=(memory,))

    def _answer(self, question: str, stop: Stop) -> Response:
        language = self._language
        hits = self._recall.search(question, len(LETTERS))
        near = [hit.memory for hit in hits if hit.signals.get("vectors", 0) > NEAR_ENOUGH]
        if not near:
            return Response("ask", language.phrases.not_told)
        wanted = set(language.terms(question))
        plain = [memory for memory in near if wanted <= set(language.terms(memory.text))]
        if plain:
            chosen = max(plain, key=lambda memory: memory.order)
        else:
            notes = [f"{letter}: {memory.text}" for letter, memory in zip(LETTERS, near, strict=False)]
            prompt = "\n".join([*notes, f"Question: {question}"])
            try:
                *shares, none = self._model.weigh(self._choice, prompt, [*LETTERS[: len(near)], "N"], stop)
            except (InterruptedCallError, ModelOutputError):
                shares, none = [0.0], 1.0
            if none > max(shares):
                reply = language.phrases.not_sure.format(said=language.retell(near[0].text))
                return Response("ask", reply, sources=(near[0],))
            chosen = near[shares.index(max(shares))]
        return Response("ask", language.sentence(language.retell(chosen.text)), known=True, sources=(chosen,))
