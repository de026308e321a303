"""Changing the configuration while the bot runs: the study, the providers' settings, and whether the study runs."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Final, Literal

from pydantic import ValidationError
from sqlalchemy import Connection, Engine, select

from bot.config.saved import Saved, read_values
from bot.config.settings import EnvironmentSettings, Settings, faults_in
from bot.config.study_copy import normalised
from bot.config.study_file import Mistake, examine_study, refusal
from bot.config.study_sync import Trouble, copy_of, effects_on_stored, require_harmless, store_file, synchronise
from bot.config.wordings import load_wordings
from bot.errors import UserError
from bot.operations.study_check import check_study, warnings_on
from bot.providers.generic.provider import Generic
from bot.providers.registry import PROVIDERS
from study import notes
from study.database import Lock, add_missing, has_any, reaching_database, snapshot, take_lock
from study.effects import Effect
from study.protocol import Study
from study.roster.writing import fill_in_country
from study.tables import interviews, practice, saved_settings
from study.versions import STUDY, add_version, read_versions, text_of

PUBLIC: Final = "public"
LONGEST_VALUE: Final = 2000
Standing = Literal["not_launched", "running", "paused"]


class Outdated(UserError):
    def __init__(self) -> None:
        super().__init__("The study was changed by someone else meanwhile, so nothing was saved.")


class SettingsRefused(UserError):
    """`faults` are by the setting's name, or by "" for the whole group. They quote no value."""

    def __init__(self, faults: Mapping[str, str]) -> None:
        super().__init__("\n".join(": ".join(filter(None, fault)) for fault in faults.items()))
        self.faults = faults


@dataclass(frozen=True)
class StudyText:
    text: str
    version: int
    is_locked: bool
    trouble: Trouble | None


@dataclass(frozen=True)
class Preview:
    study: Study | None
    mistakes: list[Mistake]
    effects: list[Effect]
    warnings: list[str]

    @property
    def may_save(self) -> bool:
        return not self.mistakes and not any(effect.is_refused for effect in self.effects)


@dataclass(frozen=True)
class Setting:
    name: str
    state: Literal["unset", "saved", "locked"]
    is_secret: bool
    value: str


@contextmanager
def changing(database: Engine) -> Iterator[Connection]:
    with reaching_database(), database.begin() as connection:
        take_lock(connection, Lock.CONFIGURATION)
        yield connection


def read_study(settings: Settings, database: Engine) -> StudyText:
    with reaching_database(), database.begin() as connection:
        trouble = synchronise(connection, settings, datetime.now(UTC))
        return StudyText(*_latest(connection), not copy_of(settings).is_writable, trouble)


def preview_study(settings: Settings, database: Engine, text: str, now: datetime) -> Preview:
    wordings, _ = load_wordings(settings.wording_dir)
    study, mistakes = examine_study(normalised(text), wordings, for_use=True)
    if study is None or mistakes:
        return Preview(study, mistakes, [], [])
    with snapshot(database) as connection:
        effects = effects_on_stored(connection, settings, study, now.date())
    return Preview(study, [], effects, list(warnings_on(study, settings, now.date())))


def save_study(settings: Settings, database: Engine, text: str, version: int, author: str, now: datetime) -> int:
    """`version` is the one from which `text` was made. Returns the new one."""
    text, copy = normalised(text), copy_of(settings)
    if (trouble := read_study(settings, database).trouble) and trouble.kind != "missing":
        raise UserError(f"Nothing was saved, as the study file needs attention first. {trouble.detail}")
    preview = preview_study(settings, database, text, now)
    with changing(database) as connection:
        latest, number = _latest(connection)
        if number != version or copy.text() not in (latest, None):
            raise Outdated
        if preview.mistakes:
            raise refusal(settings.study_path, preview.mistakes)
        require_harmless(preview.effects)
        if text == latest:
            return number
        if not number and not _has_begun(connection):
            notes.pause(connection, now)
            notes.put_note(connection, notes.NOT_LAUNCHED, "yes")
        _store_implied_country(connection, settings, latest, preview.study, now)
        stored = add_version(connection, STUDY, text.encode(), ".toml", author, now)
        copy.write(text)
    # Reading marks the file as holding the new version. That must wait until the version is committed.
    read_study(settings, database)
    return stored.number


def _store_implied_country(
    connection: Connection, settings: Settings, old_text: str, new: Study | None, now: datetime
) -> None:
    """A person with no country counts as in the study's only one. That is written down when a second is added."""
    old, _ = examine_study(old_text, load_wordings(settings.wording_dir)[0])
    if old and new and len(old.countries) == 1 and old.countries.keys() < new.countries.keys():
        fill_in_country(connection, next(iter(old.countries)), now)


def settle_study(
    settings: Settings, database: Engine, version: int, author: str, now: datetime, *, takes_file: bool
) -> None:
    """Ends a difference between the file and the latest version. A file that loses is kept beside the new one."""
    copy = copy_of(settings)
    with changing(database) as connection:
        latest, number = _latest(connection)
        if number != version:
            raise Outdated
        if takes_file:
            store_file(connection, settings, copy.text() or "", author, now)
        elif number:
            copy.keep_aside(now)
            copy.write(latest)
    read_study(settings, database)


def _latest(connection: Connection) -> tuple[str, int]:
    versions = read_versions(connection)
    return (text_of(connection, versions[-1]) if versions else ""), len(versions)


def _has_begun(connection: Connection) -> bool:
    """Whether real interviews exist. If so, saving a first study must not pause them until a launch."""
    return has_any(connection, interviews, interviews.c.id.not_in(select(practice.c.interview_id)))


def setting_groups() -> dict[str, tuple[type[EnvironmentSettings], list[str]]]:
    """What the browser may set. A provider's URL would send its secrets to another host, so it never is."""
    groups: dict[str, tuple[type[EnvironmentSettings], list[str]]] = {PUBLIC: (Settings, ["public_url"])}
    for kind in PROVIDERS:
        fields = kind.settings_model.model_fields
        # The generic gateway is nothing but a URL and what to send to it.
        if kind is not Generic:
            groups[kind.name] = kind.settings_model, [name for name in fields if not name.endswith("_url")]
    return groups


def read_settings(settings: Settings, database: Engine) -> dict[str, list[Setting]]:
    with snapshot(database) as connection:
        values = read_values(connection)
    found, given = dict[str, list[Setting]](), settings.with_saved(Saved(values))
    for group, (model, names) in setting_groups().items():
        section, locked = given if model is Settings else given.section(model), settings.locked(model)
        for name in names:
            is_secret = "SecretStr" in repr(model.model_fields[name].annotation)
            value = _as_typed(getattr(section, name)) if name in locked else values.get(name, "")
            setting = Setting(
                name,
                "locked" if name in locked else "saved" if name in values else "unset",
                is_secret,
                "" if is_secret else value,
            )
            found.setdefault(group, []).append(setting)
    return found


def _as_typed(value: object) -> str:
    return ",".join(sorted(value)) if isinstance(value, frozenset) else str(value or "")


def save_settings(settings: Settings, database: Engine, group: str, values: Mapping[str, str]) -> None:
    """A blank secret keeps the saved one, as no page can show it. Any other blank clears its setting."""
    model, names = setting_groups()[group]
    if unknown := values.keys() - set(names):
        raise SettingsRefused(dict.fromkeys(sorted(unknown), "cannot be set from the browser"))
    typed = {
        each.name: values[each.name].strip()
        for each in read_settings(settings, database)[group]
        if each.name in values and each.state != "locked" and (values[each.name].strip() or not each.is_secret)
    }
    if odd := [name for name, value in typed.items() if not value.isprintable() or len(value) > LONGEST_VALUE]:
        raise SettingsRefused(dict.fromkeys(odd, f"should be one line, of up to {LONGEST_VALUE:,} characters"))
    with changing(database) as connection:
        kept = {name: value for name, value in (read_values(connection) | typed).items() if value and name in names}
        try:
            checked = settings.section_with(model, kept)
        except ValidationError as error:
            raise SettingsRefused(dict(faults_in(error))) from None
        if isinstance(checked, Settings) and typed.get("public_url"):
            # It is used as it is stored, so it must be in its checked form, with no slash at the end.
            kept["public_url"] = str(checked.public_url)
        _replace_values(connection, names, kept)


def clear_settings(database: Engine, group: str) -> None:
    with changing(database) as connection:
        _replace_values(connection, setting_groups()[group][1], {})


def _replace_values(connection: Connection, names: list[str], values: Mapping[str, str]) -> None:
    connection.execute(saved_settings.delete().where(saved_settings.c.name.in_(names)))
    add_missing(connection, saved_settings, [{"name": name, "value": value} for name, value in values.items()])
    notes.put_note(connection, notes.HAS_SETTINGS, "yes" if read_values(connection) else "")


def standing(database: Engine) -> Standing:
    with snapshot(database) as connection:
        return _standing(connection)


def _standing(connection: Connection) -> Standing:
    found = notes.read_notes(connection)
    return "running" if notes.PAUSED not in found else "not_launched" if notes.NOT_LAUNCHED in found else "paused"


def launch(settings: Settings, database: Engine) -> None:
    check_study(settings)
    with changing(database) as connection:
        notes.resume(connection)


def pause(database: Engine, now: datetime) -> None:
    with changing(database) as connection:
        notes.pause(connection, now)


def resume(database: Engine) -> None:
    with changing(database) as connection:
        if _standing(connection) == "paused":
            notes.resume(connection)
