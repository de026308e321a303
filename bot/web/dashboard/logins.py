"""The administrator's pages of logins, and of what they have done."""

from fastapi import Request, Response

from bot.operations.logins import Login, Refused, plain_name, read_logins, remove_login, set_login
from bot.operations.roles import Need, Role
from bot.web.dashboard.access import note
from bot.web.dashboard.forms import Form
from bot.web.dashboard.rendering import render
from bot.web.dashboard.routing import Refusal, Typed, go_to, new_router, reading
from bot.web.requests import worker_of
from dialogues.reading.phrases import tidied
from study.audit import read_trail
from study.scope import EVERYONE, SITE, Scope, read_choices

router = new_router(Need.ADMINISTER)
ROUTERS = (router,)

# Before a roster column's heading, in the name of the field that holds its ticked values.
IN_COLUMN = "in."


@router.get("/logins")
def logins(request: Request, saved: bool = False) -> Response:
    return render(request, "logins", logins=read_logins(worker_of(request).database).values(), saved=saved)


@router.get("/new-login")
def new_login(request: Request) -> Response:
    return _form_page(request, None, 200)


@router.post("/new-login")
def add_login(request: Request, form: Form) -> Response:
    return _save(request, None, form)


@router.get("/edit-login")
def edit_login(request: Request, name: Typed) -> Response:
    return _form_page(request, _login(request, name), 200)


@router.post("/edit-login")
def change_login(request: Request, form: Form, name: Typed) -> Response:
    return _save(request, _login(request, name), form)


@router.post("/remove-login")
def delete_login(request: Request, name: Typed) -> Response:
    login = _login(request, name)
    try:
        remove_login(worker_of(request).database, name)
    except Refused as problem:
        return _form_page(request, login, 400, problem=problem.reason)
    note(request, name)
    return go_to("logins?saved=1")


@router.get("/audit")
def audit(request: Request, page: int = 1) -> Response:
    with reading(request) as connection:
        return render(request, "audit", page=read_trail(connection, page))


def _login(request: Request, name: str) -> Login:
    if (login := read_logins(worker_of(request).database).get(name)) is None:
        raise Refusal(404, "missing")
    return login


def _save(request: Request, old: Login | None, form: Form) -> Response:
    if form.get("role") not in list(Role):
        raise Refusal(400, "unreadable")
    name, password = old.name if old else plain_name(tidied(form.get("name", ""))), form.get("password", "")
    database, role = worker_of(request).database, Role(form["role"])
    try:
        scope = _scope_in(form)
        set_login(database, name, (password or None) if old else password, role, scope, is_new=not old)
    except Refused as problem:
        return _form_page(request, old, 400, form=form, problem=problem.reason)
    note(request, f"{name} ({', '.join((role, *scope.countries))})")
    return go_to("logins?saved=1")


def _scope_in(form: Form) -> Scope:
    field, *others = [name for name in form if name.startswith(IN_COLUMN)] or [IN_COLUMN + SITE]
    if others:
        raise Refused("two_columns")
    countries, values = tuple(form.getlist("country")), tuple(form.getlist(field))
    return Scope(countries=countries, column=field.removeprefix(IN_COLUMN), values=values)


def _form_page(request: Request, login: Login | None, status: int, **values: object) -> Response:
    with reading(request) as connection:
        countries, columns = read_choices(connection)
    # A limit that has left the roster is still offered, or saving the form would lift it.
    scope, study = login.scope if login else EVERYONE, worker_of(request).config.study
    countries |= {*scope.countries, *(study.countries if study else ())}
    columns[scope.column] = columns.get(scope.column, set()) | set(scope.values)
    choices = {"countries": countries, "columns": columns, "in_column": IN_COLUMN}
    return render(request, "edit_login", status, login=login, scope=scope, **choices, **values)
