"""What Mynah's speed is compared with: the limit, and the two usual recipes. Each is a daemon like `mynah run`.

python -m benchmarks.recipes limit|vector|graph

They use Mynah's own home, models and sound path. Vosk runs during the press. The whole reply is written, then spoken.
"""

import signal
import sys
from functools import partial

import numpy as np

BUTTON = {signal.SIGUSR1, signal.SIGUSR2}
signal.pthread_sigmask(signal.SIG_BLOCK, BUTTON)  # before any library starts a thread

from llama_cpp import Llama  # noqa: E402

from audio.cards import Cards  # noqa: E402
from daemon.appliance.notify import notify  # noqa: E402
from daemon.cli.access import owning  # noqa: E402

NOTES = 5
FACTS = 10
ANSWER = "You are a voice assistant with a memory. Answer briefly, from these memories alone.\n"
NAME_ENTITIES = "List the people and things that the question is about, separated by commas. Write nothing else."


def complete(llama, system, user, max_tokens):
    messages = [{"role": "system", "content": system}, {"role": "user", "content": user}]
    return llama.create_chat_completion(messages, temperature=0, max_tokens=max_tokens)["choices"][0]["message"][
        "content"
    ]


def vector(app, llama, question):
    """The five nearest notes, with type and date, in the system prompt."""
    notes = app.journal.all.facts(app.search.vectors.search(question, NOTES))
    return complete(llama, ANSWER + "\n".join(f"[fact, {m.at:%Y-%m-%d}] {m.text}" for m in notes), question, 48)


def graph(app, llama, question):
    """The model names the question's entities, and answers from the triples within two hops."""
    stores = app.search.stores(app.journal.all)
    names = stores.dictionary.entities(complete(llama, NAME_ENTITIES, question, 16))
    near = stores.graph.edges(names)
    far = stores.graph.edges({name for edge in near for name in (edge.subject, edge.object)})
    facts = [*sorted(near), *sorted(far - near)][:FACTS]
    return complete(llama, ANSWER + "\n".join(" ".join(edge[:3]) for edge in facts), question, 48)


def main():
    with owning() as app:
        reply = lambda _: "It's in the hall."  # noqa: E731
        if sys.argv[1] != "limit":
            llama = Llama(str(app.engines.path("llm")), n_ctx=1024, n_threads=app.engines.threads, verbose=False)
            reply = partial({"vector": vector, "graph": graph}[sys.argv[1]], app, llama)
        cards = Cards(app.settings.audio.input, app.settings.audio.output)
        microphone, speaker = cards.microphone, cards.speaker
        recognizer, voice, transcription = app.engines.recognizer, app.engines.voice, None
        reply("hello")
        notify("READY=1")
        while True:
            if signal.sigwait(BUTTON) == signal.SIGUSR1:
                speaker.stop()
                transcription = recognizer.begin(microphone.device.rate)
                microphone.listen(transcription.feed)
                notify("STATUS=listening")
                continue
            microphone.ignore()
            if text := transcription.finish().text:
                first_sentence = next(voice.say([reply(text)]), np.zeros(1, np.float32))
                speaker.play(first_sentence, voice.rate)
            else:
                notify("STATUS=ready")


if __name__ == "__main__":
    main()
