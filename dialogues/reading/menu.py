"""Reading a typed reply to a menu. Whatever could mean two things means nothing."""

import re
import unicodedata
from string import ascii_lowercase

from rapidfuzz import fuzz

from catalog.scripts import LETTER
from dialogues.engine.question import Choice, Question, Turn
from dialogues.reading.phrases import WORD, blanked, in_order, words_of

_CLOSE_SPELLING = 82
_LONGEST_REPLY = 200
_LONGEST_NUMBER = 12
_YES_OR_NO = ("eaten", "which_food")
_LETTERS = frozenset("abcdefghij")
_KEYS = rf"(?:\d\d?|[A-J])(?:(?: *[,&+] *| +| +{LETTER}{{1,3}} +)(?:\d\d?|[A-J])\b)*"
_WITH_REMARK = (
    re.compile(rf"(?P<choice>{_KEYS})(?P<sign> *[.,;:!)\n]\s*| +)(?P<remark>{LETTER}.*)", re.DOTALL),
    re.compile(rf"(?P<choice>[^.,;!\n]{{1,12}})(?P<sign>[.,;!\n]+\s*)(?P<remark>{LETTER}++\W+\w.*)", re.DOTALL),
    re.compile(rf"(?P<remark>.*{LETTER}{{2}})(?P<sign> *[.,;] *(?:{LETTER}+ )?)(?P<choice>[A-J])\.?", re.DOTALL),
    re.compile(rf"(?P<remark>\D*{LETTER}{{2}})(?P<sign> *[.!] +)(?P<choice>{_KEYS})\.?", re.DOTALL),
    re.compile(rf"(?P<remark>(?:{LETTER}{{2,}} +)*{LETTER}{{2,}})(?P<sign> +)(?P<choice>[A-H])\.?"),
)
_BARE_NUMBER = re.compile(r"\b\d+\s*(?:[,.;]|$)")
_WORDED_RANGE = re.compile(rf"\b(\d\d?) +({LETTER}+) +(\d\d?)\b")
_OPEN_RANGE = re.compile(r"(?<![\d-])(\d+)\s*-\s*(\d+)(?![\d-])")


def chosen(turn: Turn, question: Question, text: str) -> list[str]:
    """The values of the choices that a reply names, by key or in words."""
    return [choice.value for choice in _choices_in(turn, question, text) or ()]


def _choices_in(turn: Turn, question: Question, text: str) -> list[Choice] | None:
    if len(text) > _LONGEST_REPLY:
        return None
    if question.lettered and (choices := _by_letters(turn, question, text)):
        return choices
    if not text.strip().isdecimal() and (choice := _by_words(turn, question, text)):
        return [choice]
    several = [choice for choice in question.choices if not choice.alone]
    if several and (turn.words("all").is_all_of(text) or (len(several) == 2 and turn.words("both").is_all_of(text))):
        return several
    numbers = spell_out_ranges(turn, text) if several else text
    return _combinable(by_numbers(turn, question, numbers) or _by_several_labels(turn, question, text))


def chosen_with_remark(turn: Turn, question: Question, text: str) -> tuple[list[str], str] | None:
    """Splits a reply into a choice and a remark that is no answer in itself: "2 haha not yam", "a small bit, A"."""
    splits = [parts for pattern in _WITH_REMARK if len(text) <= _LONGEST_REPLY and (parts := pattern.fullmatch(text))]
    if not splits or chosen(turn, question, text):
        return None
    for parts in splits:
        if not (values := chosen(turn, question, parts["choice"])):
            continue
        remark, reading = parts["remark"], turn.read(parts["remark"])
        if parts["sign"].strip():
            changes_choice = False
        elif parts.start("remark") == 0:
            is_lowest = not question.takes_several and values[0] == question.choices[0].value
            changes_choice = _may_qualify(turn, remark, is_lowest=is_lowest)
        else:
            # In "2 eggs" and "A handful", the first word belongs to the rest.
            foods = [food for food in turn.read_foods(text)[:1] if food.span[0] <= parts.start("remark")]
            changes_choice = any(f.amount and f.amount.words for f in foods) or _starts_with_measure(turn, remark)
        goes_on = reading.opens_with("or") or (reading.opens_with("and") and not reading.has("was"))
        has_more_keys = goes_on or _BARE_NUMBER.search(remark) or chosen(turn, question, remark) not in ([], values)
        if not (changes_choice or has_more_keys or reading.has("sorry", "meant", "except")):
            return values, remark
    return None


def _may_qualify(turn: Turn, words: str, *, is_lowest: bool) -> bool:
    """Whether the words before a letter may make it mean another choice: "not A", "less than B", "rice and C"."""
    reading = turn.read(words)
    sizes = ("more", "between", "amount.half", "amount.two", "amount.repeated", *(() if is_lowest else ("less",)))
    compares = turn.words("all", "joining", *sizes).find(words)
    names_food = any(told.mention.status == "sure" for told in reading.foods)
    return bool(compares) or names_food or reading.has("no", "not", "or")


def _starts_with_measure(turn: Turn, text: str) -> bool:
    return turn.words(*(name for name in turn.voice.wording.meanings if name.startswith("amount."))).starts(text)


def _combinable(choices: list[Choice] | None) -> list[Choice] | None:
    return None if not choices or (len(choices) > 1 and any(choice.alone for choice in choices)) else choices


def meant(turn: Turn, question: Question, text: str) -> Choice | None:
    """The choice that a longer reply amounts to: "yes dear, that's all" is a yes."""
    if not any(choice.meanings for choice in question.choices):
        return None
    reading = turn.read(text)
    answer = reading.answer
    if answer is None and question.name in _YES_OR_NO and not (reading.topic or reading.has("but", "hedge", "except")):
        # At these questions a leading yes is enough: "yes, with its vegetables".
        answer = "yes" if reading.opens_with("yes") and not reading.has("no") else None
    return _only([choice for choice in question.choices if answer in choice.meanings])


def letters_in(turn: Turn, text: str) -> list[str]:
    """The letters of a reply that holds nothing else: "a c", "AC", "A and C"."""
    own = in_order(turn.voice.template("words.grammar.letters"))
    text = WORD.sub(lambda word: ascii_lowercase[own[key]] if (key := words_of(word[0])) in own else word[0], text)
    words = words_of(text)
    if not _LETTERS.issuperset(words):
        filler = turn.words("filler", "joining", "sorry", "only", "cue.polite")
        words = words_of(blanked(text, (s for s in filler.find(text) if text[slice(*s)].lower() not in _LETTERS)))
    letters = list("".join(words))
    is_run = len(words) == len(letters) or (len(words) == 1 and letters == sorted(set(letters)))
    return [letter.upper() for letter in letters] if is_run and _LETTERS.issuperset(letters) else []


def _by_letters(turn: Turn, question: Question, text: str) -> list[Choice] | None:
    letters, menu = letters_in(turn, text), question.letters
    # "A-C" is refused, since it may or may not include B.
    if not set(letters) <= menu.keys() or ("-" in text and len(letters) == 2 and ord(letters[1]) - ord(letters[0]) > 1):
        return None
    return _combinable([menu[letter] for letter in dict.fromkeys(letters)])


def spell_out_ranges(turn: Turn, text: str) -> str:
    """Writes out each range in words: "1 to 4" becomes "1 2 3 4"."""

    def spell_out(match: re.Match[str]) -> str:
        low, high = int(match[1]), int(match[3])
        is_range = low < high and turn.words("through").is_all_of(match[2])
        return " ".join(map(str, range(low, high + 1))) if is_range else match[0]

    return _WORDED_RANGE.sub(spell_out, text)


def numbers_in(turn: Turn, text: str) -> list[str]:
    """The numbers of a reply that holds nothing else, as digits."""
    if text.isdecimal() and len(text) < _LONGEST_NUMBER:
        return [text]
    spelt = in_order(turn.voice.template("words.numbers"))
    text = turn.words("filler", "joining", "sorry").without(unicodedata.normalize("NFKC", text))
    numbers = [str(spelt.get((word,), "0" if word == "o" else word)) for word in words_of(text)]
    return numbers if all(number.isdecimal() and len(number) < _LONGEST_NUMBER for number in numbers) else []


def by_numbers(turn: Turn, question: Question, text: str) -> list[Choice] | None:
    numbers, menu = numbers_in(turn, text), question.numbered
    if question.lettered and numbers != ["0"]:
        return None
    # "1-3" is refused, since it may or may not include 2.
    if not numbers or any(int(high) - int(low) > 1 for low, high in _OPEN_RANGE.findall(text)):
        return None
    if question.takes_several and len(numbers) == 1 and max(menu) < 10:
        numbers = list(numbers[0])
    if any(int(number) not in menu for number in numbers):
        return None
    return [menu[number] for number in dict.fromkeys(map(int, numbers))]


def _by_words(turn: Turn, question: Question, text: str) -> Choice | None:
    typed = words_of(text)
    for key, choice in (question.letters or question.numbered).items():
        label = words_of(choice.label)
        if typed and typed in (label, (str(key).lower(), *label)):
            return choice
    if typed in (phrase for choice in question.choices for phrase in choice.words.phrases):
        return _only([choice for choice in question.choices if typed in choice.words.phrases])
    if (question.takes_several or question.lettered) and question.write:
        # Here she may name foods or amounts of her own, and "milk" is not the "coconut milk" on offer.
        return None
    unhedged = words_of(turn.words("filler", "sorry", "unsure").without(text))
    core = tuple(word for word in unhedged if word not in words_of(question.subject))
    if not core or all(word.isdecimal() for word in core):
        return None
    menu = question.numbered
    if core[0].isdecimal() and len(core) > 1:
        named = menu.get(int(core[0]))
        return named if named and _fits(named, core[1:]) else None
    # "Yeah sure" is two ways to say one choice.
    said = [choice for choice in question.choices if not words_of(choice.words.without(" ".join(core)))]
    return _only(said) or _only([choice for choice in question.choices if _fits(choice, core)])


def _fits(choice: Choice, typed: tuple[str, ...]) -> bool:
    label = words_of(choice.label)
    if typed in choice.words.phrases:
        return True
    # A word or two from a label picks it, but not a short word such as "a" or "in".
    in_label = all(any(_spelt_like(word, known) for known in label) for word in typed)
    return in_label and max(map(len, typed)) > 2


def _spelt_like(word: str, known: str) -> bool:
    return word == known or (len(word) > 4 and fuzz.ratio(word, known) >= _CLOSE_SPELLING)


def _by_several_labels(turn: Turn, question: Question, text: str) -> list[Choice] | None:
    if not question.takes_several:
        return None
    parts = [part for part in re.split(r"[,;\n]", turn.words("joining").without(text)) if part.strip()]
    found = [_named_in_part(turn, question, part) for part in parts]
    return list(dict.fromkeys(choice for choices in found for choice in choices)) if all(found) else None


def _named_in_part(turn: Turn, question: Question, part: str) -> list[Choice]:
    """At a question of the study's own, numbers may stand among labels, and labels of one word need no commas."""
    if choice := _by_words(turn, question, part):
        return [choice]
    if not question.is_own:
        return []
    words = part.split()
    if all(map(str.isdecimal, words)):
        return by_numbers(turn, question, part) or []
    labelled = {words_of(choice.label): choice for choice in question.choices}
    return [labelled[words_of(word)] for word in words] if all(words_of(word) in labelled for word in words) else []


def _only(choices: list[Choice]) -> Choice | None:
    return choices[0] if len(choices) == 1 else None
