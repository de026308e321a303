"""The study, its people and how each behaves, and the roster as a field office would save it."""

from dataclasses import dataclass, field
from datetime import UTC, date, datetime, time, timedelta
from itertools import cycle
from pathlib import Path
from random import Random
from zoneinfo import ZoneInfo

from openpyxl import Workbook

NAME = "Mlo Bora"
ZONES = {"KE": ZoneInfo("Africa/Nairobi"), "SN": ZoneInfo("Africa/Dakar")}
QUIET_FROM, QUIET_UNTIL, REMINDERS = time(20), time(8), 2
PEOPLE_AN_ENUMERATOR = 50


@dataclass(frozen=True)
class Round:
    id: str
    opens: date
    closes: date
    blackout: date

    @property
    def start(self):
        """It is before dawn in both countries."""
        return datetime.combine(self.opens, time(), UTC)

    @property
    def end(self):
        """By then the last interview has expired."""
        return datetime.combine(self.closes + timedelta(days=2), time(6), UTC)


ROUNDS = (
    Round("baseline", date(2027, 3, 5), date(2027, 3, 10), date(2027, 3, 8)),
    Round("midline", date(2027, 4, 2), date(2027, 4, 7), date(2027, 4, 4)),
    Round("endline", date(2027, 4, 30), date(2027, 5, 5), date(2027, 5, 1)),
)
# Dealt in turn, so that even a small study has one of each.
SITUATIONS = (
    *("sms", "whatsapp", "telegram", "phoned", "shares", "shared", "sms", "whatsapp", "dead_number", "changes_number"),
    *("telegram", "phoned", "not_on_whatsapp", "never_joins", "called_back", "sms", "whatsapp", "telegram", "phoned"),
)
CHANNELS = {
    **{"whatsapp": "whatsapp", "not_on_whatsapp": "whatsapp", "telegram": "telegram", "never_joins": "telegram"},
    "phoned": "enumerator",
}
IN_CHAT = ("prompt", "late", "silent", "prompt", "stops", "reminded", "drops_out", "prompt", "pauses", "silent", "late")
ON_A_SHARED_PHONE = ("prompt", "reminded", "prompt", "silent", "late")
ON_A_CALL = ("answers", "parked", "second_try", "answers", "never_reached", "parked", "refuses")


@dataclass
class Woman:
    id: str
    name: str
    country: str
    language: str
    situation: str
    number: str
    manners: dict[str, str] = field(default_factory=dict)
    enumerator: str | None = None
    old_number: str | None = None

    @property
    def channel(self):
        return CHANNELS.get(self.situation, "sms")

    @property
    def is_sharing(self):
        return self.situation in ("shares", "shared")

    def local(self, at):
        return at.astimezone(ZONES[self.country])

    def today(self, at):
        return (self.local(at) - timedelta(hours=4)).date()


def number_of(country, serial):
    return f"+254712{serial:06}" if country == "KE" else f"+221771{serial:06}"


def cast(people, seed):
    random, women = Random(seed), []
    for serial, dealt in zip(range(1, people + 1), cycle(SITUATIONS)):
        # The last has nobody to share a phone with.
        situation = "sms" if (serial, dealt) == (people, "shares") else dealt
        country = women[-1].country if situation == "shared" else random.choice(list(ZONES))
        language = "fr" if random.random() < (0.9 if country == "SN" else 0.1) else "en"
        number = women[-1].number if situation == "shared" else number_of(country, serial)
        women.append(Woman(f"{serial:05}", f"Femme{serial}x", country, language, situation, number))
    chat, shared, call = map(cycle, (IN_CHAT, ON_A_SHARED_PHONE, ON_A_CALL))
    for round in ROUNDS:
        for woman in random.sample(women, people):
            if woman.situation in ("phoned", "called_back"):
                woman.enumerator = f"{woman.country}{int(woman.id) % max(1, people // 2 // PEOPLE_AN_ENUMERATOR) + 1}"
            woman.manners[round.id] = next(call if woman.enumerator else shared if woman.is_sharing else chat)
    # Consent is asked once in a study, so she can refuse it only at first.
    for woman in [woman for woman in women if not (woman.enumerator or woman.is_sharing)][1::15]:
        woman.manners[ROUNDS[0].id] = "refuses"
    return women


def write_study():
    rounds = "".join(f'[[rounds]]\nid = "{r.id}"\nopens = {r.opens}\ncloses = {r.closes}\n' for r in ROUNDS)
    zones = "".join(f'{code} = "{zone.key}"\n' for code, zone in ZONES.items())
    Path("study.toml").write_text(
        f'version = 1\nname = "{NAME}"\nlanguages = ["en", "fr"]\nexport_columns = ["village"]\n'
        f"[countries]\n{zones}"
        f'[sending]\nquiet_from = "{QUIET_FROM:%H:%M}"\nquiet_until = "{QUIET_UNTIL:%H:%M}"\n'
        f"reminders = {REMINDERS}\nblackout = [{', '.join(str(r.blackout) for r in ROUNDS)}]\n{rounds}"
    )


def write_roster(path, women):
    book, random = Workbook(), Random(path)
    sheet = book.active
    sheet.append([f"{NAME}: liste des participantes"])
    sheet.merge_cells("A1:E1")
    sheet.append(["Updated by the field office", date(2027, 2, 20)])
    sheet.append([])
    sheet.append(["Respondent ID ", "Name", "Téléphone", "Pays", "LANGUE", "Channel", "Enquêteur", "Village", "Weight"])
    for woman in women:
        country = random.choice({"KE": ("KE", "Kenya", "kenya "), "SN": ("SN", "Sénégal", "Senegal")}[woman.country])
        language = random.choice({"en": ("en", "English"), "fr": ("FR", "français", "French")}[woman.language])
        channel = random.choice(
            (woman.channel, woman.channel.upper(), None if woman.channel == "sms" else woman.channel)
        )
        typed = _as_typed(woman, random), country, language, channel, woman.enumerator
        sheet.append([woman.id, woman.name, *typed, village_of(woman), random.choice((1.5, "2,25"))])
        if random.random() < 0.3:
            # Excel keeps a number, and only shows the zeros.
            cell = sheet.cell(sheet.max_row, 1, int(woman.id))
            cell.number_format = "00000"
        if random.random() < 0.03:
            sheet.append([" "])
    book.save(path)


def village_of(woman):
    return f"{'Ahero' if woman.country == 'KE' else 'Thiès'} {int(woman.id) % 7}"


def _as_typed(woman, random):
    digits, national = woman.number[1:], woman.number[4:]
    spaced = f"{'0' * (woman.country == 'KE')}{national[:3]} {national[3:6]}-{national[6:]}"
    return random.choice(
        (woman.number, f"00{digits}", int(digits), int(national), spaced, f"(+{digits[:3]}) {national}")
    )
