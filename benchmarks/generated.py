"""Seeded memories by the thousand, with five triples each, two hubs, and a few facts planted among the oldest."""

import itertools
import random
from datetime import datetime, timedelta

from daemon.graph.entities import Entities
from daemon.journal import links, updates
from daemon.journal.records import Annotation, Fact, Reading, Triple
from daemon.language.meaning import Mention

HUB, BUSIEST = "garage", "morag"  # in three of ten memories, and in half of them
SYLLABLES = "ba be da do fi ga ka ko la li ma mo na ne ra ri sa so ta tu va zi".split()
VERBS = "left put stored moved hid dropped repaired painted wrapped found".split()
COLOURS = "red green blue yellow white black brown silver wooden plastic old small large spare heavy".split()
THINGS = (
    "key ladder drill kettle radio torch charger blanket helmet camera folder wallet hammer basket lamp umbrella"
    " jacket mirror bucket suitcase notebook cable tent saddle clock vase whistle trowel stool pump"
).split()
PLACES = "drawer shelf cupboard crate locker trunk cabinet bin box closet".split()
READ = Annotation(reading=Reading(kind="deed"), frames=())
START = datetime(2020, 1, 1)

# A question, the memory that answers it, and any other that it needs. They share common words with the rest.
PLANTED = (
    ("where is the passport", "i put the passport in the blue drawer in the garage"),
    ("what is the code for the garage door", "the garage door code is four four one seven"),
    ("how many tablets does dad take", "dad takes two tablets with breakfast"),
    ("who has the spare key to the boat", "the spare key to the boat is with the harbour master"),
    ("who looks after my teeth", "my dentist is doctor okafor"),
    ("what size is the furnace filter", "the furnace filter is a sixteen by twenty"),
    ("where did i leave the violin", "i left the violin in the red trunk"),
    ("what can't the baby eat", "the baby is allergic to sesame"),
    ("when is the car's service due", "the car's service is due on the ninth of march"),
    ("what's the wifi password", "the wifi password is copper kettle nine"),
)


def memories():
    """Endlessly, each as its text and its triples."""
    yield from ((text, []) for _, text in PLANTED)
    chance = random.Random(0)
    people = ["".join(parts) for parts in itertools.product(SYLLABLES, repeat=3)]
    chance.shuffle(people)
    for count in itertools.count():
        # The circle of people grows with the memory, and a few of them are in most of it.
        one, other = (people[int(chance.random() ** 2 * min(len(people), 20 + count // 10))] for _ in range(2))
        one = BUSIEST if chance.random() < 0.5 else one
        verb, thing = chance.choice(VERBS), f"{chance.choice(COLOURS)} {chance.choice(THINGS)}"
        place = f"{chance.choice(COLOURS)} {chance.choice(PLACES)}"
        room = HUB if chance.random() < 0.3 else f"{chance.choice(people[:500])} room"
        triples = [(one, verb, thing), (other, "has", thing), (thing, "is in", place), (place, "is in", room)]
        yield f"{one} {verb} {other}'s {thing} in the {place} in the {room}", [*triples, (one, "was in", room)]


def questions(count):
    """The planted ones, then some about the generated memories, the hub among them."""
    texts = (triples for _, triples in itertools.islice(memories(), len(PLANTED), None))
    forms = itertools.cycle(["where is {1[0]}'s {1[2]}", "what did {0[0]} leave in the " + HUB])
    made = (form.format(*triples) for form, triples in zip(forms, texts, strict=True))
    return list(itertools.islice(itertools.chain((question for question, _ in PLANTED), made), count))


def mentions(text, triples, entities):
    """The subjects, each linked to the entity of that name, or to a new one."""
    found = []
    for number, name in enumerate(dict.fromkeys(subject for subject, *_ in triples if subject in text), 1):
        entity, start = next(iter(entities.with_graph_name(name)), -number), text.index(name)
        kind, proper = ("thing", "") if " " in name else ("person", name)
        found.append(Mention(start, start + len(name), name, kind, name, proper, entity=entity))
    return found


def grow(app, size):
    """Add memories, already linked, extracted and compared, until the home holds this many."""
    journal, entities = app.journal, Entities(app.journal.all)
    wanted = itertools.islice(enumerate(memories()), journal.all.count(), size)
    while batch := list(itertools.islice(wanted, 1000)):
        with journal.transaction():
            for number, (text, triples) in batch:
                memory = journal.insert(Fact(text=text, at=START + timedelta(minutes=30 * number), annotation=READ))
                journal.set_triples(memory, [Triple(*triple) for triple in triples])
                updates.store(journal, memory, [], [])
                links.store(journal.database, memory.sequence, mentions(text, triples, entities), ())
    while app.search.vectors.advance():
        pass
