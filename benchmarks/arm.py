"""Gives the same work to this Python and to an ARM one, and compares what they make of it. See `benchmarks/arm.sh`.

Each stage is a process of its own, which runs this file with `--stage`. On ARM it has only the wheel to import from.
"""

import argparse
import base64
import io
import json
import os
import platform
import random
import resource
import subprocess
import sys
import tempfile
from contextlib import closing
from datetime import datetime
from pathlib import Path

import numpy as np
import soundfile

import daemon
from audio.clips import hear_clip
from daemon.app import App
from daemon.control.session import Session
from daemon.journal.records import Fact, Kind
from daemon.llm import never
from daemon.settings import load_settings
from daemon.system.home import Home
from daemon.understanding.parser import Parser
from models.catalogue import catalogue

STATEMENT, QUESTION, ANSWER = "the green ladder is in the garden", "where is the ladder", "garden"
OTHER_NOTES = ("the spare key is under the blue pot", "the ladder cost forty pounds")
EXTRACTED = "i left the bicycle in the garage"
NOW = datetime(2026, 3, 2, 9)
SAMPLE = {"intents": 160, "chooser": 30, "comparer": 20, "updates": 40}  # each takes about as long, emulated
MOST_NOTES = 4  # in a scene, since each costs the emulator seconds
MOST_POINTS_APART = 1


def spoken(app, text):
    file, voice = io.BytesIO(), app.engines.voice
    soundfile.write(file, np.concatenate(list(voice.say([text]))), voice.rate, "PCM_16", format="WAV")
    return file.getvalue()


def the_statement(app):
    return app.journal.all.newest(Kind.FACT, 1)[0]


def package(app, _):
    return {
        "machine": platform.machine(),
        "python": platform.python_version(),
        "installed": Path(daemon.__file__).is_relative_to(sys.prefix),
        "adapters": [model.folder for model in catalogue().values() if model.adapter],  # named by their hashes
    }


def statement(app, _):
    session = Session(app)
    for note in OTHER_NOTES:
        session.say(note)
    reply = session.hear(base64.b64encode(spoken(app, f"{STATEMENT}.")))
    session.settle()
    return {"heard": reply["heard"], "reply": reply["reply"], "held": ANSWER in the_statement(app).text}


def question(app, _):
    # Before the writer starts, which would build a lost index again.
    vectors, told = app.search.vectors, the_statement(app)
    index_kept = vectors.backlog == 0 and told.id in vectors.search(STATEMENT, 1)
    reply = Session(app).hear(base64.b64encode(spoken(app, f"{QUESTION}?")))
    aloud = hear_clip(app.engines.recognizer, spoken(app, reply["reply"])).text
    answered = reply["known"] and [source["id"] for source in reply["sources"]] == [told.id] and ANSWER in aloud
    found = {"index_kept": index_kept, "heard": reply["heard"], "reply": reply["reply"], "reply_heard_as": aloud}
    return found | {"held": index_kept and answered}


def hearing(app, _):
    clip = app.journal.all.clip(the_statement(app))
    heard = " ".join(word.text for word in app.engines.transcriber.transcribe(clip, (), never))
    app.engines.transcriber.rest()
    return {"heard": heard, "held": ANSWER in heard.lower()}


def extraction(app, _):
    fact = app.storage.facts.add(Fact(text=EXTRACTED, at=NOW))
    app.extractor.advance(never)
    triples = app.journal.all.triples(fact)
    return {"triples": triples, "held": bool(triples)}


def intents(app, cases):
    parser = Parser(app.engines.tagger, app.language)
    for text, context in cases:
        slots = parser.slots(text, NOW, context)
        found = {slot.name: slots.each(slot.name) for slot in slots.tagging.slots if slots.each(slot.name)}
        yield [parser.choose_label(slots), found], list(slots.tagging.chances.values())


def chooser(app, cases, role="chooser"):
    for asked, notes in cases:
        odds = np.array([getattr(app.engines, role).relevance(asked, note) for note in notes])
        yield notes[odds.argmax()], (1 / (1 + np.exp(-odds))).tolist()


def comparer(app, cases):
    return chooser(app, cases, "comparer")


def updates(app, cases):
    for earlier, later in cases:
        chances = app.engines.updates.relate(earlier, later)
        yield max(chances, key=chances.get), list(chances.values())


# They share a home, where the question and the hearing find the statement.
TURNS = {stage.__name__: stage for stage in (package, statement, question, hearing, extraction)}
# Each yields a decision and the scores behind it.
MODELS = {stage.__name__: stage for stage in (intents, chooser, comparer, updates)}
SLOW_MODELS = {
    "hearing": {"MYNAH_MODEL_TRANSCRIBER": "whisper-tiny-en"},
    "extraction": {"MYNAH_MODEL_LLM": "smollm2-360m"},
}


def do_stage(name, folder):
    home, cases = Home(Path(folder)), json.load(sys.stdin)
    with closing(App(home, load_settings(home.config, os.environ))) as app:
        print(json.dumps(TURNS[name](app, cases) if name in TURNS else list(MODELS[name](app, cases))))


def run_stage(python, name, home, cases=None):
    """Its result, and the processor time that it took."""
    from tests.rig import MODELS as MODEL_FOLDER

    inherited = {key: value for key, value in os.environ.items() if not key.startswith("MYNAH_")}
    settings = {"MYNAH_MODEL_LLM": "none", "MYNAH_MODEL_TRANSCRIBER": "none", "MYNAH_MODEL_THREADS": "1"}
    paths = {"MYNAH_MODELS": os.environ.get("MYNAH_MODELS", MODEL_FOLDER), "PYTHONPATH": Path(__file__).parents[1]}
    environment, before = inherited | paths | settings | SLOW_MODELS.get(name, {}), children_s()
    command = [python, "-P", __file__, "--stage", name, home]
    done = subprocess.run(command, input=json.dumps(cases), stdout=subprocess.PIPE, text=True, env=environment)
    if done.returncode:
        sys.exit(f"The stage {name} ended with status {done.returncode} in {python}")
    return json.loads(done.stdout), children_s() - before


def children_s():
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    return used.ru_utime + used.ru_stime


def held_out(name, seed):
    """In a seeded order, each case with the decisions that are right."""
    from training.examples import SLOTS, utterances
    from training.notes import Notes

    shuffler = random.Random(seed)

    def shuffled(items):
        return shuffler.sample(items, len(items))

    if name == "intents":
        for example in shuffled(list(utterances("en", "held-out"))):
            marked = {slot: [w.strip(" ,.:") for w in example.slot(slot)] for slot in SLOTS if example.slot(slot)}
            yield (example.text, example.context or "none"), [[label, marked] for label in example.labels]
    elif name == "updates":
        for pair in shuffled(list(Notes("en", seed).updates(held_out=True))):
            yield (pair.first, pair.second), pair.labels
    else:
        for scene in shuffled(Notes("en", seed).scenes(held_out=True)):
            for asked, right in scene.answers.items():
                if right and asked not in scene.halves and 1 < len(scene.notes) <= MOST_NOTES:
                    yield (asked, scene.notes), right


def compare_turn(name, sides):
    results = {}
    for side, (python, home) in sides.items():
        results[side], taken = run_stage(python, name, home)
        print(f"{name}, {side}, {taken:.0f} s: {json.dumps(results[side])}", flush=True)
    x86, arm = results.values()
    if name == "package":
        return arm["machine"] == "aarch64" and arm["installed"] and arm["adapters"] == x86["adapters"]
    return x86["held"] and arm["held"]


def compare_model(name, sides, count, seed):
    cases, wanted = zip(*list(held_out(name, seed))[:count], strict=True)
    (x86, _), (arm, taken) = (run_stage(python, name, home, cases) for python, home in sides.values())
    right = [sum(made in good for (made, _), good in zip(side, wanted, strict=True)) for side in (x86, arm)]
    differing = [(case, one, other) for case, (one, _), (other, _) in zip(cases, x86, arm, strict=True) if one != other]
    gaps = [np.abs(np.subtract(one, other)).max() for (_, one), (_, other) in zip(x86, arm, strict=True)]
    print(
        f"{name}, {taken:.0f} s: {len(cases) - len(differing)} of {len(cases)} decided alike;"
        f" {right[0]} right on x86, {right[1]} on ARM; scores {np.median(gaps):.4f} apart, at most {max(gaps):.4f}",
        flush=True,
    )
    for case, one, other in differing:
        print(f"  {case}\n    x86: {one}\n    ARM: {other}")
    return len(cases), *right


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("python", help="the ARM one")
    parser.add_argument("--skip", nargs="+", default=[], choices=[*TURNS, *MODELS], metavar="STAGE")
    parser.add_argument("--times", type=float, default=1, help="multiply the size of each sample")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    if "statement" in options.skip:
        options.skip += ["question", "hearing"]
    with tempfile.TemporaryDirectory() as x86_home, tempfile.TemporaryDirectory() as arm_home:
        sides = {"x86": (sys.executable, x86_home), "ARM": (options.python, arm_home)}
        failed = [name for name in TURNS if name not in options.skip and not compare_turn(name, sides)]
        counts = {name: max(1, round(options.times * SAMPLE[name])) for name in MODELS if name not in options.skip}
        tallies = [compare_model(name, sides, count, options.seed) for name, count in counts.items()]
    if tallies:
        # Taken together, since in a sample of under a hundred one near tie is more than a point.
        cases, x86, arm = np.sum(tallies, axis=0)
        print(f"Of {cases} decisions, {x86 / cases:.1%} were right on x86 and {arm / cases:.1%} on ARM")
        failed += ["decisions"] * int(100 * abs(x86 - arm) > MOST_POINTS_APART * cases)
    if failed:
        sys.exit(f"These did not hold: {', '.join(failed)}")


if __name__ == "__main__":
    if sys.argv[1:2] == ["--stage"]:
        do_stage(*sys.argv[2:])
    else:
        main()
