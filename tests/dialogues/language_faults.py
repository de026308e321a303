"""What can be wrong with a built-in language's data. Each function gives the faults of one kind."""

import csv
import re
from collections import Counter

from bot.config.wordings import english_source, wording_parts
from catalog.catalogue import ADDED_FOODS
from catalog.matching.attributes.mentions import AS_SEASONING
from catalog.matching.rules import builtin_rules
from catalog.names import NAME_FILES
from catalog.scripts import is_latin
from dialogues.reading.commands import CARRIER_STOP_WORDS
from dialogues.reading.cues import MEAL_NAMES
from dialogues.reading.phrases import Phrases
from dialogues.wording.gsm import is_gsm
from dialogues.wording.texts import is_shown, parse_builtin
from dialogues.wording.translation import check_translation
from dialogues.wording.usage import instruments_covered, keys_to_translate, keys_used
from dialogues.wording.voice import Voice

COMMANDS = ("start", "back", "help", "language", "restart", "pause", "resume", "greeting")
ANSWERS = ("yes", "no", "nothing", "done", "unsure", "skip", "all", "thanks", *MEAL_NAMES)


def faults_in_wording(context, language):
    source, texts = english_source(), {}
    for name, part in wording_parts().items():
        if language != "en" and (file := part / f"{language}.toml").is_file():
            content = file.read_text(encoding="utf-8")
            own, digest = parse_builtin(content)
            texts |= own
            if digest != source.digest(name):
                yield f'{name}: follow the change in English, then set english = "{source.digest(name)}"'
            if "Model-translated" not in content:
                yield f"{name} does not say who translated it"
    covered = instruments_covered(source, context.wordings[language]) if texts else ()
    needed = {key for instrument in covered for key in keys_to_translate(source, instrument)}
    yield from (f"{key} is missing" for key in sorted(needed - texts.keys()))
    yield from (f"{each.key}: {each.problem}" for each in check_translation(source, texts, None, ()) if each.is_error)


def faults_by_sms(context, language):
    voice = Voice(context.wordings[language], sms=True)
    for key in filter(is_shown, voice.wording.texts):
        text = voice.template(key)
        if is_latin(text) and not is_gsm(text):
            yield f"{key} is not in GSM-7"
        if bool(CARRIER_STOP_WORDS.find(text)) != key.startswith("consent.opt_out"):
            yield f"{key}: the opt-out notice, and no other text, must name STOP"


def faults_in_commands(context, language):
    words = context.wordings[language].words
    meanings = Counter(phrase for meaning in COMMANDS for phrase in words(meaning).phrases)
    yield from (f"{' '.join(phrase)} is two commands" for phrase, count in meanings.items() if count > 1)
    names = (name for food in context.catalogue.foods.values() for name in food.every_name(language))
    taken = Phrases.of(name.text for name in names if name.language == language).phrases.union(
        *(words(meaning).phrases for meaning in (*COMMANDS, *ANSWERS))
    )
    for phrase in taken & (words("stop").phrases | words("privacy.erase").phrases):
        yield f"{' '.join(phrase)} is a food or an answer, and would end her interview"
    if not words("privacy.erase").find(context.wordings[language].texts["privacy.offer"]):
        yield "privacy.offer names no phrase that erases"


def faults_in_offered_words(context, language):
    """A word in capitals is one that she may send."""
    wording, source = context.wordings[language], english_source()
    keys = {key for instrument in instruments_covered(source, wording) for key in keys_used(source, instrument)}
    meanings = (*COMMANDS, "stop", "remove", "skip", "mesa.list", "privacy.confirm", "no")
    meanings += tuple(name for name in wording.meanings if name.startswith("desk."))
    for key in filter(is_shown, keys & wording.texts.keys()):
        text = wording.words("privacy.erase").without(wording.texts[key])
        for run in re.findall(r"\b[^\W\da-z]{2,}(?: [^\W\da-z]{2,})*\b", text):
            works = any(wording.words(meaning).is_all_of(run) for meaning in meanings) or run == "STOP"
            if run.isupper() and len(run) > 3 and not works:
                yield f"{key} offers {run}, which no list holds"


def faults_in_names_file(context, language):
    if language in NAME_FILES:
        with NAME_FILES[language].open(encoding="utf-8", newline="") as file:
            rows = list(csv.reader(file))[1:]
        yield from (f"{row} is not an id and its names" for row in rows if len(row) != 2 or not row[1])
        for key, count in Counter(row[0] for row in rows if row).items():
            if count > 1 or key not in context.catalogue.foods:
                yield f"{key} is no food's id, or has two rows"


def unnamed_foods(context, language):
    """The foods that the interview itself names: ingredients, general foods, and those that a rule puts in a menu."""
    foods, rules = context.catalogue.foods, builtin_rules()
    offers = " ".join((*rules.products.values(), *(rule.gives for rule in rules.tables["leftover"]))).split()
    general = (key for key, food in foods.items() if food.tags & {"head", "vague"})
    needed = {key for key in (*offers, *general) if key in foods and not foods[key].countries}
    needed |= {*ADDED_FOODS, *AS_SEASONING, *AS_SEASONING.values()}
    needed |= {key for dish in foods.values() for key in dish.ingredients}
    yield from sorted(key for key in needed if not foods[key].own_name(language))


FAULTS = (
    faults_in_wording,
    faults_by_sms,
    faults_in_commands,
    faults_in_offered_words,
    faults_in_names_file,
    unnamed_foods,
)
