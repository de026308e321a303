"""Writes docs/reference.md from the commands' help and the docstring under each setting and study key.

Run it from the project's root: python -m docs.make_reference
"""

import json
from collections.abc import Iterable, Iterator
from datetime import time
from pathlib import Path
from typing import Any, get_args

from pydantic import BaseModel
from pydantic.fields import FieldInfo
from typer.core import TyperArgument
from typer.main import get_command

from bot.cli.main import app
from bot.config.settings import EnvironmentSettings, Settings
from bot.operations.channels import field_docstrings
from bot.providers.registry import PROVIDERS
from study.protocol import Study

PAGE = Path(__file__).with_name("reference.md")

INTRODUCTION = """# Reference

This page is generated from the code by `python -m docs.make_reference`, so do not edit it."""

COMMANDS = """## Commands

Put `dietchat` before each command. Adding `--help` explains its options and gives an example, and `dietchat --version`
shows the version."""

SETTINGS = """## Settings

Settings come from the environment, or from a file called `.env` in the current folder, with lines such as
`DIETCHAT_COUNTRY=KE`. An empty value counts as unset. Restart the bot after a change."""

STUDY_KEYS = """## Study keys

The [study file](study.md#describe-the-study) is written in [TOML](https://toml.io), so text goes in straight quotation
marks. Keys that belong to no heading go at the top."""


def reference() -> str:
    parts = [INTRODUCTION, COMMANDS, _table(("Command", "What it does"), _command_rows(get_command(app)))]
    parts += [SETTINGS, _settings_table(Settings)]
    for provider in PROVIDERS:
        parts += [f"### {provider.__name__}", _settings_table(provider.settings_model)]
    parts += [STUDY_KEYS, *_study_parts()]
    return "\n\n".join(parts) + "\n"


def _table(heads: tuple[str, ...], rows: Iterable[tuple[str, ...]]) -> str:
    lines = ["| " + " | ".join(cell.replace("|", r"\|") for cell in row) + " |" for row in (heads, *rows)]
    return "\n".join([lines[0], "|" + "---|" * len(heads), *lines[1:]])


def _command_rows(group: Any, prefix: str = "") -> Iterator[tuple[str, str]]:
    for name, command in group.commands.items():
        if hasattr(command, "commands"):
            yield from _command_rows(command, f"{prefix}{name} ")
            continue
        arguments = [each for each in command.params if isinstance(each, TyperArgument)]
        usage = " ".join([prefix + name, *map(_placeholder, arguments)])
        flags = [
            flag for each in command.params if each not in arguments for flag in (*each.opts, *each.secondary_opts)
        ]
        first_sentence = command.help.split("\n")[0].split(". ")[0].removesuffix(".")
        yield f"`{usage}`", " ".join([f"{first_sentence}.", *(f"`{flag}`" for flag in flags)])


def _placeholder(argument: TyperArgument) -> str:
    name = str(argument.name).upper()
    return argument.metavar or (name if argument.required else f"[{name}]")


def _settings_table(model: type[EnvironmentSettings]) -> str:
    prefix, described = model.model_config["env_prefix"], descriptions(model)
    rows = (
        (f"`{prefix}{name.upper()}`", _default(field).replace('"', ""), described[name])
        for name, field in model.model_fields.items()
    )
    return _table(("Setting", "Default", "Meaning"), rows)


def _study_parts() -> Iterator[str]:
    yield _keys_table(Study)
    for name, field in Study.model_fields.items():
        if section := _section_in(field.annotation):
            headings: dict[type, str] = {tuple: f"[[{name}]]", dict: f"[{name}.COUNTRY]"}
            heading = headings.get(type(field.default), f"[{name}]")
            yield from (f"### `{heading}`", descriptions(Study)[name], _keys_table(section))


def _keys_table(model: type[BaseModel]) -> str:
    described = descriptions(model)
    rows = (
        (f"`{name}`", _default(field), described[name])
        for name, field in model.model_fields.items()
        if model is not Study or not _section_in(field.annotation)
    )
    return _table(("Key", "Default", "Meaning"), rows)


def _section_in(annotation: object) -> type[BaseModel] | None:
    """The model that a key holds, by itself or in a list or table."""
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        return annotation
    return next(filter(None, map(_section_in, get_args(annotation))), None)


def _default(field: FieldInfo) -> str:
    if field.is_required():
        return "required"
    if field.default in (None, (), {}, frozenset()):
        return ""
    value = field.default.strftime("%H:%M") if isinstance(field.default, time) else field.default
    return f"`{json.dumps(value, default=str)}`"


def descriptions(model: type[BaseModel]) -> dict[str, str]:
    found = field_docstrings(model)
    if lacking := [name for name in model.model_fields if name not in found]:
        raise ValueError(f"{model.__name__} needs a docstring under: {', '.join(lacking)}")
    return found


if __name__ == "__main__":
    PAGE.write_text(reference(), encoding="utf-8")
