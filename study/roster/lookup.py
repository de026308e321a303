"""Who is at an address, such as "whatsapp:+254712345678" or "telegram:123". At "web:007" is respondent 007."""

from datetime import datetime

from sqlalchemy import ColumnElement, CompoundSelect, Connection, select, union

from study.database import add_missing
from study.enumerators.calls import HAS_WRONG_NUMBER
from study.roster.codes import code_in
from study.roster.numbers import forms_of
from study.roster.people import Respondent, read_people
from study.tables import links, respondents

_PHONE_CHANNELS = ("sms", "whatsapp")
# On these, an address is the respondent's id.
ID_CHANNELS = ("api", "web")


def people_at(connection: Connection, address: str) -> list[Respondent]:
    """The active people at an address, by number in any form, by their own id or by link, in order of id."""
    is_there = respondents.c.id.in_(_ids_at(address, ~HAS_WRONG_NUMBER))
    return read_people(connection, select(respondents).where(is_there, respondents.c.active).order_by(respondents.c.id))


def holders(connection: Connection, address: str) -> list[str]:
    """The ids of all on the roster who have this address, even if withdrawn or reported as a wrong number."""
    return sorted(connection.scalars(_ids_at(address)))


def _ids_at(address: str, *if_by_number: ColumnElement[bool]) -> CompoundSelect[str]:
    channel, _, id = address.partition(":")
    return union(
        select(respondents.c.id).where(respondents.c.phone.in_(_phones(address)), *if_by_number),
        select(links.c.respondent_id).where(links.c.address.in_(same_phone(address))),
        *([select(respondents.c.id).where(respondents.c.id == id)] if channel in ID_CHANNELS else []),
    )


def addresses_of(connection: Connection, respondent: Respondent) -> list[str]:
    """All of the respondent's addresses, best first: the latest link, then the number, then its other forms."""
    query = select(links.c.address).where(links.c.respondent_id == respondent.id).order_by(links.c.at.desc())
    linked = list(connection.scalars(query))
    own = phone_addresses(respondent.phone) if respondent.phone else []
    twins = [twin for address in linked for twin in _addresses(_phones(address))]
    return list(dict.fromkeys([*linked, *own, *twins, *(f"{channel}:{respondent.id}" for channel in ID_CHANNELS)]))


def usable_addresses(connection: Connection, respondent: Respondent) -> list[str]:
    """The respondent's addresses, without those of a number that an enumerator found to be wrong."""
    wrong = connection.scalar(select(respondents.c.phone).where(respondents.c.id == respondent.id, HAS_WRONG_NUMBER))
    barred = phone_addresses(wrong) if wrong else []
    return [address for address in addresses_of(connection, respondent) if address not in barred]


def owner_of(connection: Connection, code: str, *, even_withdrawn: bool = False) -> Respondent | None:
    """None if the code is nobody's, or its owner was withdrawn."""
    query = select(respondents).where(respondents.c.join_code == (code_in(code) or code))
    return next((person for person in read_people(connection, query) if person.active or even_withdrawn), None)


def link(connection: Connection, code: str, address: str, now: datetime) -> Respondent | None:
    """Links the address to the code's owner, if it has one."""
    if person := owner_of(connection, code):
        add_missing(connection, links, [{"address": address, "respondent_id": person.id, "at": now}])
    return person


def share_links(connection: Connection, address: str, other: str) -> None:
    """Whoever joined from that address is known at the other too."""
    joined = connection.execute(select(links).where(links.c.address == address)).mappings()
    add_missing(connection, links, [{**row, "address": other} for row in joined])


def same_phone(address: str) -> list[str]:
    """The address on each channel and in each form of its number."""
    return _addresses(_phones(address)) or [address]


def phone_addresses(phone: str) -> list[str]:
    return _addresses(forms_of(phone))


def _phones(address: str) -> tuple[str, ...]:
    channel, _, id = address.partition(":")
    return forms_of(id) if channel in _PHONE_CHANNELS and id.startswith("+") else ()


def _addresses(phones: tuple[str, ...]) -> list[str]:
    return [f"{channel}:{phone}" for phone in phones for channel in _PHONE_CHANNELS]
