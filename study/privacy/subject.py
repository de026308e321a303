"""Finds every id and address by which SQL knows one person."""

from collections.abc import Collection, Iterable

from pydantic import BaseModel
from sqlalchemy import Connection, select, union

from study.privacy.marks import Erasures, mark
from study.roster.lookup import addresses_of, holders, same_phone
from study.roster.people import find_respondent, find_respondents
from study.tables import addresses, contacts, enumerators, interviews, respondents

_AT_ADDRESSES = interviews.join(addresses, addresses.c.interview_id == interviews.c.id)


class Subject(BaseModel):
    """The person to erase. `own` and `former` addresses are nobody else's; at `shared` ones only their part goes."""

    version: int = 1
    people: set[str] = set()
    interviews: set[str] = set()
    contacts: set[str] = set()
    own: set[str] = set()
    former: set[str] = set()
    shared: set[str] = set()
    # The addresses are known only by their marks, so every conversation must be checked.
    is_anywhere: bool = False

    @property
    def marks(self) -> set[str]:
        return {
            *(mark("person", id) for id in self.people),
            *(mark("interview", id) for id in self.interviews),
            *(mark("contact", id) for id in self.contacts),
            *(mark("address", address) for address in self.own),
            *(mark("former", address) for address in self.former),
        }


def find_subject(connection: Connection, respondent_id: str | None, address: str | None = None) -> Subject:
    """The subject is the roster member with this id, or else whoever is known only by the address."""
    people, present = {respondent_id} if respondent_id else set(), set(same_phone(address) if address else ())
    if person := find_respondent(connection, respondent_id or ""):
        present |= set(addresses_of(connection, person))
    is_person, staff_addresses = interviews.c.respondent_id.in_(people), _enumerator_addresses(connection)
    used = connection.scalars(
        select(addresses.c.address).select_from(_AT_ADDRESSES).where(is_person, interviews.c.mode == "self")
    )
    known = present | {form for each in used for form in same_phone(each)}
    staff_forms = {form for each in staff_addresses for form in same_phone(each)}
    alone = {each for each in known - staff_forms if set(holders(connection, each)) <= people}
    unnamed = select(interviews.c.id).select_from(_AT_ADDRESSES).where(interviews.c.respondent_id.is_(None))
    ids = union(select(interviews.c.id).where(is_person), unnamed.where(addresses.c.address.in_(alone & present)))
    return Subject(
        people=people,
        interviews=set(connection.scalars(ids)),
        contacts=_contacts(connection, people),
        own=alone & present,
        former=alone - present,
        shared=(known - alone) | (staff_addresses if people else set()),
    )


def recognise(connection: Connection, erased: Erasures) -> Iterable[Subject]:
    """Finds erased people in a database that predates their erasure. Reads every person and interview."""
    roster = connection.execute(select(*respondents.c["id", "added_at"]).execution_options(yield_per=1000))
    people = [row.id for row in roster if erased.covers("person", row.id, row.added_at)]
    query = select(*interviews.c["id", "respondent_id", "started_at"], addresses.c.address).outerjoin(
        addresses, addresses.c.interview_id == interviews.c.id
    )
    ids = [
        row.id
        for row in connection.execute(query.execution_options(yield_per=1000))
        if erased.covers("interview", row.id)
        or erased.covers("person" if row.respondent_id else "address", row.respondent_id or row.address, row.started_at)
    ]
    for start in range(0, max(len(people), len(ids)), 500):
        some = set(people[start : start + 500])
        found = find_respondents(connection, some).values()
        used = {address for person in found for address in addresses_of(connection, person)}
        their = set(ids[start : start + 500])
        yield Subject(people=some, interviews=their, contacts=_contacts(connection, some), shared=used)


def _contacts(connection: Connection, people: Collection[str]) -> set[str]:
    return set(connection.scalars(select(contacts.c.id).where(contacts.c.respondent_id.in_(people))))


def _enumerator_addresses(connection: Connection) -> set[str]:
    """The addresses of enumerators, even revoked ones, as their lists may name the person."""
    used = select(addresses.c.address).select_from(_AT_ADDRESSES).where(interviews.c.enumerator_id.is_not(None))
    return set(filter(None, connection.scalars(union(select(enumerators.c.address), used))))
