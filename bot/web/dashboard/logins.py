"""The administrator's pages of logins, and of what they have done."""

from fastapi import Response

from bot.operations.logins import Login, Refused, plain_name, read_logins, remove_login, set_login
from bot.operations.roles import Role
from bot.web.dashboard.rendering import render
from bot.web.dashboard.request import Form, PageRequest, Refusal, Typed, or_404
from bot.web.dashboard.routing import for_administrators, go_to
from dialogues.reading.phrases import tidied
from study.audit import read_trail
from study.scope import EVERYONE, SITE, Scope, read_choices

# The field that holds a roster column's ticked values is named with this prefix and the column's heading.
IN_COLUMN = "in."


@for_administrators.get("/logins")
def logins(request: PageRequest, saved: bool = False) -> Response:
    return render(request, "logins", logins=read_logins(request.worker.database).values(), saved=saved)


@for_administrators.get("/new-login")
def new_login(request: PageRequest) -> Response:
    return _form_page(request, None, 200)


@for_administrators.post("/new-login")
def add_login(request: PageRequest, form: Form) -> Response:
    return _save(request, None, form)


@for_administrators.get("/edit-login")
def edit_login(request: PageRequest, name: Typed) -> Response:
    return _form_page(request, _login(request, name), 200)


@for_administrators.post("/edit-login")
def change_login(request: PageRequest, form: Form, name: Typed) -> Response:
    return _save(request, _login(request, name), form)


@for_administrators.post("/remove-login")
def delete_login(request: PageRequest, name: Typed) -> Response:
    login = _login(request, name)
    try:
        remove_login(request.worker.database, name)
    except Refused as problem:
        return _form_page(request, login, 400, problem=problem.reason)
    request.note(name)
    return go_to("logins?saved=1")


@for_administrators.get("/audit")
def audit(request: PageRequest, page: int = 1) -> Response:
    with request.reading() as connection:
        return render(request, "audit", page=read_trail(connection, page))


def _login(request: PageRequest, name: str) -> Login:
    return or_404(read_logins(request.worker.database).get(name))


def _save(request: PageRequest, old: Login | None, form: Form) -> Response:
    if form.get("role") not in list(Role):
        raise Refusal(400, "unreadable")
    name, password = old.name if old else plain_name(tidied(form.get("name", ""))), form.get("password", "")
    database, role = request.worker.database, Role(form["role"])
    try:
        scope = _scope_in(form)
        set_login(database, name, (password or None) if old else password, role, scope, is_new=not old)
    except Refused as problem:
        return _form_page(request, old, 400, form=form, problem=problem.reason)
    request.note(f"{name} ({', '.join((role, *scope.countries))})")
    return go_to("logins?saved=1")


def _scope_in(form: Form) -> Scope:
    field, *others = [name for name in form if name.startswith(IN_COLUMN)] or [IN_COLUMN + SITE]
    if others:
        raise Refused("two_columns")
    countries, values = tuple(form.getlist("country")), tuple(form.getlist(field))
    return Scope(countries=countries, column=field.removeprefix(IN_COLUMN), values=values)


def _form_page(request: PageRequest, login: Login | None, status: int, **values: object) -> Response:
    with request.reading() as connection:
        countries, columns = read_choices(connection)
    # A limit that has left the roster is still offered, or saving the form would lift it.
    scope, study = login.scope if login else EVERYONE, request.worker.config.study
    countries |= {*scope.countries, *(study.countries if study else ())}
    columns[scope.column] = columns.get(scope.column, set()) | set(scope.values)
    choices = {"countries": countries, "columns": columns, "in_column": IN_COLUMN}
    return render(request, "edit_login", status, login=login, scope=scope, **choices, **values)
