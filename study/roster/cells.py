"""The roster's columns, and reading one value of each. A ValueError's text is fit for the user."""

import math
import re
from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import Final

from spreadsheets.errors import quoted
from spreadsheets.header import column_key
from spreadsheets.numbers import parse_number
from study.names import country_code, folded, language_code, zone_name

LONGEST_ID: Final = 64
LONGEST_TEXT: Final = 1000
OLDEST: Final = 120

_HEADINGS = {
    "id": "respondent_id participant_id person_id study_id unique_id identifier identifiant id_participant"
    " id_participante id_repondant id_repondante",
    "phone": "phone_number phone_no telephone telephone_number tel tel_no mobile mobile_number mobile_no mobile_phone"
    " cell cell_phone cellphone msisdn contact_number whatsapp_number numero_de_telephone numero_telephone"
    " numero_de_tel n_de_telephone no_de_telephone n_telephone n_tel portable"
    " telephone_portable numero_whatsapp",
    "channel": "canal",
    "language": "lang langue preferred_language",
    "country": "pays",
    "timezone": "time_zone fuseau fuseau_horaire",
    "age": "age_years age_in_years age_ans age_en_annees",
    "site": "study_site",
    "enumerator": "enumerator_id interviewer enqueteur enquetrice",
    "active": "actif",
    "stratum": "strata strate",
    "cluster": "psu grappe",
    "weight": "sampling_weight sample_weight survey_weight poids poids_de_sondage ponderation",
    "arm": "study_arm bras",
}
# These headings may also mean body weight, and do so beside a heading such as "sampling weight".
EITHER_WEIGHT: Final = ("weight", "poids")
# In a file, one of these is the id if no heading above is.
FALLBACK_IDS: Final = frozenset(
    {"hhid", "hh_id", "household_id", "id_menage", "case_id", "record_id", "subject_id", "beneficiary_id", "woman_id"}
    | {"member_id", "individual_id", "resp_id", "respondentid", "participantid", "pid", "uid", "id_beneficiaire"}
)
KNOWN_COLUMNS: Final = tuple(_HEADINGS)
_ALIASES = {alias: key for key, aliases in _HEADINGS.items() for alias in (key, *aliases.split())}

_CHANNELS = {
    "sms": "sms text texto",
    "whatsapp": "whatsapp whats_app wa",
    "telegram": "telegram",
    "enumerator": "enumerator interviewer phone call phone_call phoned enqueteur enquetrice appel telephone",
    "api": "api",
    "web": "web link web_link weblink online lien lien_web",
}
_YES = ("yes", "y", "true", "1", "active", "oui", "o", "vrai", "actif")
_NO = ("no", "n", "false", "0", "inactive", "withdrawn", "non", "faux", "inactif")
_NOTHING = frozenset(
    {"", "-", "--", "–", "—", ".", "?", "na", "n/a", "nan", "null", "none", "no phone", "unknown"}
    | {"aucun", "aucune", "néant", "inconnu", "inconnue", "pas de téléphone", "sans téléphone"}
)
_AGE = re.compile(r"([0-9]{1,3})(?:[.,][0-9]+)? ?(?:years?|yrs?|y|ans?)?", re.IGNORECASE)
_ROUNDED = re.compile(r"[0-9][.,][0-9]+[eE]\+[0-9]+")
_NOT_TEXT = re.compile(r"[\0\ud800-\udfff]")


def known_column(key: str) -> str | None:
    return _ALIASES.get(folded(key))


@lru_cache(16)
def column_keys(headings: tuple[str, ...]) -> tuple[str, ...]:
    """The key of each heading, such as phone for "Téléphone". An alias stays as it is if its key is a heading too."""
    keys = [column_key(heading) for heading in headings]
    if any(known_column(key) == "weight" for key in keys if key not in EITHER_WEIGHT):
        keys = ["body_weight" if key in EITHER_WEIGHT else key for key in keys]
    meant = [known_column(key) or key for key in keys]
    return tuple(key if other in keys else other for key, other in zip(keys, meant, strict=True))


@lru_cache(4096)
def read_cell(column: str, text: str) -> str | int | bool | None:
    """None for a blank cell. A phone number is left as typed, since reading it needs the person's country."""
    if len(text) > LONGEST_TEXT:
        raise ValueError(f"it has over {LONGEST_TEXT:,} characters")
    if _NOT_TEXT.search(text):
        raise ValueError(f"{quoted(text)} holds a character that is not text")
    if (read := _READERS.get(column)) is None:
        return text or None
    # NA is also Namibia's code.
    if is_blank(text) and (column, text) != ("country", "NA"):
        return None
    return read(text)


def is_blank(text: str) -> bool:
    return text.lower() in _NOTHING


def read_id(text: str) -> str:
    if not text:
        raise ValueError("it is empty. Everyone needs an id")
    if len(text) > LONGEST_ID or not text.isprintable():
        raise ValueError(f"{quoted(text)} is not an id, which is one line of up to {LONGEST_ID} characters")
    if _ROUNDED.fullmatch(text):
        raise ValueError(
            f"{quoted(text)} is how a spreadsheet rounds a long number. Format the column as text, and type it again"
        )
    return text


def _channel(text: str) -> str:
    form = folded(text)
    for channel, names in _CHANNELS.items():
        if form in names.split():
            return channel
    raise ValueError(f"{quoted(text)} is not a channel. Write one of: {', '.join(_CHANNELS)}")


def _age(text: str) -> int:
    if not (found := _AGE.fullmatch(text)) or not 0 < int(found[1]) <= OLDEST:
        raise ValueError(f"{quoted(text)} is not an age in years, from 1 to {OLDEST}. Leave it empty if unknown")
    return int(found[1])


def _active(text: str) -> bool:
    if (form := folded(text)) not in (*_YES, *_NO):
        raise ValueError(f"{quoted(text)} is neither yes nor no")
    return form in _YES


def _weight(text: str) -> str:
    """The weight with a decimal point and no grouping, as any statistics program reads it."""
    weight = parse_number(text, None if "," in text else ".")
    if not 0 < weight < math.inf:
        raise ValueError(f"{quoted(text)} is not a sampling weight, which is a number above 0")
    return repr(weight).removesuffix(".0")


_READERS: Mapping[str, Callable[[str], str | int | bool]] = {
    "phone": str,
    "channel": _channel,
    "language": language_code,
    "country": country_code,
    "timezone": zone_name,
    "age": _age,
    "active": _active,
    "weight": _weight,
}
