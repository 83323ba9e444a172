"""English words: splitting, the closed classes, and the terms that are indexed."""

import re
import threading
import unicodedata
from collections.abc import Callable, Iterable
from functools import lru_cache

import snowballstemmer
from num2words import num2words


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


def _pairs(text: str) -> dict[str, str]:
    return dict(pair.split(":") for pair in text.split())


def any_of(phrases: Iterable[str]) -> str:
    """A pattern for any of the phrases, the longest first."""
    return "(?:" + "|".join(sorted(phrases, key=lambda phrase: (-len(phrase), phrase))) + ")"


DETERMINERS = word_set("the a an my our your his her their its this that these those any some every each")
SUBJECTS = word_set("i we you he she it they there")
THIRD_PERSON = word_set("he she it they him her them his its their hers theirs")
FIRST_PERSON = word_set("i me my mine myself we us our ours ourselves")
BE = word_set("am is are was were")
AUXILIARIES = BE | word_set("do does did have has had can could will would shall should may might must")
WH_WORDS = word_set("what where when who whom whose which why how whereabouts")
PREPOSITIONS = word_set(
    "in on at under behind inside beside by near above below over with from to into onto of for about up down"
    " off out through around between beneath underneath outside next opposite across along till until after before"
)
PLACE_PREPOSITIONS = PREPOSITIONS - word_set("of for about till until after before off")
CONJUNCTIONS = word_set("and but so because or though although since if unless while whenever")
NEGATIONS = word_set("not no never cannot nobody nothing none neither nor without")
HESITATIONS = word_set("um umm uh uhh er erm ah hmm hm mm huh eh")
OPENERS = HESITATIONS | word_set(
    "okay ok nah so well oh hey hi hello right alright now and but actually anyway also yeah please mynah"
    " listen look dear"
)
STOP_WORDS = (
    DETERMINERS | SUBJECTS | THIRD_PERSON | FIRST_PERSON | AUXILIARIES | WH_WORDS | PREPOSITIONS | CONJUNCTIONS
    | (OPENERS - {"look"})
    | word_set(
        "be been being having doing not no yes yours yourself yourselves himself herself as than then too very"
        " just really quite"
        " all both more most such only own same here again once ever still even much many lot thing things stuff"
        " anything something get gets got getting go goes going gonna tell told say said says know remind remember"
        " supposed meant ones let thanks thank like apparently honestly basically"
    )
) - {"may"}  # fmt: skip

IRREGULAR_VERBS = _pairs(
    "took:take taken:take gave:give given:give lent:lend left:leave kept:keep bought:buy brought:bring paid:pay"
    " sold:sell made:make saw:see seen:see came:come ate:eat eaten:eat drove:drive driven:drive wore:wear"
    " worn:wear hid:hide hidden:hide found:find lost:lose met:meet sent:send spent:spend wrote:write"
    " written:write rang:ring broke:break broken:break chose:choose chosen:choose taught:teach fed:feed"
    " hung:hang flew:fly ran:run slept:sleep built:build heard:hear froze:freeze frozen:freeze drank:drink"
)
IRREGULAR = IRREGULAR_VERBS | _pairs(
    "goes:go children:child kids:child kid:child men:man women:woman feet:foot teeth:tooth"
)
# One name for what households call in several ways. The owner adds more in the settings.
SAME_THING = _pairs(
    "dad:father daddy:father mum:mother mom:mother mummy:mother mommy:mother mam:mother"
    " grandma:grandmother granny:grandmother gran:grandmother grandpa:grandfather grandad:grandfather"
    " granddad:grandfather auntie:aunt hubby:husband dr:doctor mr:mister tv:television telly:television"
    " colour:color neighbour:neighbor neighbours:neighbor favourite:favorite grey:gray"
)
LIGHT_VERBS = word_set("put take keep need want make come give use leave go call find look see think")
CONTRACTED_STEMS = {"ca": "can", "wo": "will", "sha": "shall", "ai": "is"}
CLITICS = {"'s": "is", "'re": "are", "'m": "am", "'ve": "have", "'ll": "will", "'d": "would"}
TAKES_IS = SUBJECTS | WH_WORDS | {"that", "here"}
APOSTROPHE_LEFT_OUT = {
    word.replace("'", ""): word
    for word in word_set(
        "what's where's when's who's how's that's there's don't doesn't didn't isn't aren't wasn't can't won't"
        " haven't hasn't shouldn't wouldn't couldn't i'm i've"
    )
}
WORD = re.compile(r"\d+(?:[.:]\d+)+|[^\W_]+(?:'[^\W_]+)*")

_stemmer = snowballstemmer.stemmer("english")
_stemming = threading.Lock()  # the stemmer keeps its state in itself


def _remembered(split: Callable[[str], list[str]]) -> Callable[[str], list[str]]:
    """An answer splits the same few texts thousands of times. Each caller gets a list of its own."""
    cached = lru_cache(maxsize=4096)(split)
    return lambda text: cached(text).copy()


@_remembered
def words(text: str) -> list[str]:
    """In lower case, without punctuation."""
    found = WORD.findall(unicodedata.normalize("NFKC", text).casefold().replace("’", "'"))
    return [APOSTROPHE_LEFT_OUT.get(word, word) for word in found]


@_remembered
def expanded(text: str) -> list[str]:
    """The words with contractions spelt out. A noun's 's stays, since it may be a possessive."""
    result = []
    for word in words(text):
        base, apostrophe, clitic = word.partition("'")
        if word == "gimme":
            result += ["give", "me"]
        elif word.endswith("n't"):
            result += [CONTRACTED_STEMS.get(word[:-3], word[:-3]), "not"]
        elif apostrophe + clitic in CLITICS and (clitic != "s" or base in TAKES_IS):
            result += [base, CLITICS[apostrophe + clitic]]
        else:
            result.append(word)
    return result


@_remembered
def content_words(text: str) -> list[str]:
    bare = (word.removesuffix("'s") for word in expanded(text))
    return [word for word in bare if word not in STOP_WORDS]


@lru_cache(maxsize=20_000)
def stem(word: str) -> str:
    with _stemming:
        return str(
            _stemmer.stemWord(
                SAME_THING.get(word) or SAME_THING.get(word.removesuffix("s")) or IRREGULAR.get(word, word)
            )
        )


@_remembered
def terms(text: str) -> list[str]:
    """What the keyword index holds. Changing this needs a migration that builds the index again."""
    found = []
    for word in content_words(text):
        found += words(num2words(int(word))) if re.fullmatch(r"[0-9]{1,2}", word) else [word]
    return [stem(word) for word in found]


def is_negative(text: str) -> bool:
    return not NEGATIONS.isdisjoint(expanded(text))


def is_light(term: str) -> bool:
    """Whether it is one of the verbs that go with anything, and so say little about the topic."""
    return term in LIGHT_VERBS


def claims(text: str) -> set[str]:
    """The pieces that carry meaning. An answer may hold none that its sources lack."""
    return set(terms(text))


def share_of(word: str, text: str) -> float:
    """How much of a word that the text lacks is there all the same. English letters mean nothing by themselves."""
    return 0.0
