"""The pages of channels: the public address, and each provider's settings, checks and test message."""

from typing import Any, Final

from fastapi import Response

from bot.config.settings import Settings
from bot.errors import UserError
from bot.operations.channels import field_docstrings, send_test
from bot.operations.checklist import read_checklist
from bot.operations.configuration import PUBLIC, Setting, SettingsRefused, clear_settings, read_settings, save_settings
from bot.operations.doctor.examination import examine_provider
from bot.operations.rounds import settle_templates
from bot.providers.messages import PAID_CHANNELS, Address
from bot.providers.registry import PROVIDERS
from bot.store.records import in_thread
from bot.web.dashboard.messages import for_page, label_of
from bot.web.dashboard.rendering import _, render
from bot.web.dashboard.request import Form, PageRequest, Refusal
from bot.web.dashboard.routing import for_administrators, go_to
from study.roster.numbers import normalise

MODELS: Final = {PUBLIC: Settings} | {kind.name: kind.settings_model for kind in PROVIDERS}


@for_administrators.get("/channels")
async def channels(request: PageRequest) -> Response:
    worker = request.worker
    groups = await request.run(read_settings)
    on = {provider.name for provider in worker.providers.all}
    names = [name for name in MODELS if name != PUBLIC]
    return render(
        request, "setup/channels", names=names, on=on, editable=groups, checklist=await read_checklist(worker)
    )


@for_administrators.get("/channel")
async def channel(request: PageRequest, name: str, saved: bool = False) -> Response:
    return await _page(request, name, 200, saved=saved)


@for_administrators.post("/channel")
async def change_channel(request: PageRequest, form: Form, name: str) -> Response:
    worker, own = request.worker, await _settings(request, name)
    if not own:
        raise Refusal(404, "missing")
    try:
        if "clear" in form:
            await in_thread(clear_settings, worker.database, name)
        else:
            values = {each.name: form[each.name] for each in own if each.name in form}
            await request.run(save_settings, name, values)
    except SettingsRefused as refused:
        errors = {key: for_page(text, name) for key, text in refused.faults.items()}
        return await _page(request, name, 400, form=form, errors=errors, is_refused=True)
    request.note(name)
    await worker.reload()
    return go_to(f"channel?name={name}&saved=1")


@for_administrators.post("/channel-check")
async def check_channel(request: PageRequest, name: str) -> Response:
    request.note_nothing()
    return await _page(request, name, 200, findings=await in_thread(examine_provider, request.worker.settings, name))


@for_administrators.post("/channel-test")
async def send_test_message(request: PageRequest, form: Form, name: str) -> Response:
    worker = request.worker
    by = next((each for each in PAID_CHANNELS if each == form.get("by")), PAID_CHANNELS[0])
    study = worker.config.study
    try:
        address = Address(by, normalise(form.get("number", ""), list(study.countries) if study else None))
        outcome = await send_test(worker, name, address, _("This is a test message from dietchat."))
    except UserError as error:
        problem = _("The provider refused it: %s") % for_page(str(error), name)
    except ValueError:
        problem = _("Give a phone number with its country code, such as +254712345678.")
    else:
        if outcome == "sent":
            request.note(name)
            return await _page(request, name, 200, is_sent=True)
        problem = {
            "not_served": _("This provider is not set up for that number's country."),
            "opted_out": _("This number has asked for no more messages."),
            "too_many": _("There have been too many tests. Try again in an hour."),
        }[outcome]
    return await _page(request, name, 400, form=form, errors={"number": problem})


@for_administrators.post("/channel-templates")
async def submit_templates(request: PageRequest, name: str) -> Response:
    try:
        templates = await in_thread(settle_templates, request.worker.settings, "UTILITY")
    except UserError as error:
        return await _page(request, name, 400, errors={"templates": for_page(str(error), name)})
    return await _page(request, name, 200, templates=templates)


async def _settings(request: PageRequest, name: str) -> list[Setting]:
    """Empty for a provider that only the environment can set."""
    if name not in MODELS:
        raise Refusal(404, "missing")
    return (await request.run(read_settings)).get(name, [])


async def _page(request: PageRequest, name: str, status: int, **values: Any) -> Response:
    worker, own = request.worker, await _settings(request, name)
    about, model = await in_thread(field_docstrings, MODELS[name]), MODELS[name].model_fields
    provider = next((each for each in worker.providers.all if each.name == name), None)
    rows = [(each, label_of(each.name, name), _(about[each.name]).replace("`", ""), model[each.name]) for each in own]
    return render(
        request,
        "setup/channel",
        status,
        name=name,
        rows=rows,
        senders=provider.own.senders if provider else {},
        username=await provider.public_name("telegram") if provider and "telegram" in provider.own.senders else None,
        **{"saved": False, "is_refused": False, "is_sent": False, "findings": None, "templates": None, **values},
    )
