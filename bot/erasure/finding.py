"""Finds the person to erase from an id, a phone number or an interview id."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from sqlalchemy import Connection, select

from bot.errors import UserError
from study.privacy.marks import Erasures, read_erasures
from study.privacy.subject import Subject, find_subject
from study.roster.lookup import holders, same_phone
from study.roster.numbers import normalise
from study.roster.people import find_respondent
from study.tables import addresses, interviews, respondents

_ADDRESS = re.compile(r"(telegram|api|web|whatsapp):[^+]\S*")
_INTERNATIONAL = re.compile(r"\+\d{7,15}")


@dataclass(frozen=True)
class Finder:
    """`countries` are those in which a national number is read."""

    connection: Connection
    countries: Sequence[str]

    def subject(self, who: str, kind: str | None) -> Subject | None:
        """None if `who` fits nobody. A subject known only by an address may have nothing stored."""
        readers = {"id": self._by_id, "interview": self._by_interview, "phone": self._by_phone}
        found = {name: subject for name, read in readers.items() if kind in (None, name) and (subject := read(who))}
        # An id can look like a phone number, so readings with stored data come first.
        known = {name: each for name, each in found.items() if each.people or each.interviews} or found
        if len({frozenset(each.marks) for each in known.values()}) > 1:
            choices = " or ".join(f"--as {name}" for name in known)
            raise UserError(f"{who} could mean two people. Say which with {choices}.")
        return next(iter(known.values()), None)

    def was_erased(self, who: str) -> bool:
        erased = Erasures(read_erasures(self.connection))
        at_address = any(erased.covers("address", address) for address in self._addresses(who))
        return at_address or erased.covers("person", who) or erased.covers("interview", who)

    def _by_id(self, id: str) -> Subject | None:
        has_interviews = self.connection.scalar(select(interviews.c.id).where(interviews.c.respondent_id == id))
        return find_subject(self.connection, id) if has_interviews or find_respondent(self.connection, id) else None

    def _by_interview(self, id: str) -> Subject | None:
        row = self.connection.execute(select(interviews.c.respondent_id).where(interviews.c.id == id)).first()
        if row is None or row.respondent_id:
            return row and find_subject(self.connection, row.respondent_id)
        address = self.connection.scalar(select(addresses.c.address).where(addresses.c.interview_id == id))
        subject = self._at(address) if address else Subject()
        subject.interviews.add(id)
        return subject

    def _by_phone(self, who: str) -> Subject | None:
        subjects = [self._at(address) for address in self._addresses(who)]
        known = [each for each in subjects if each.people or each.interviews]
        if len(known) > 1:
            raise UserError(f"{who} is somebody's number in two countries. Write it with + and the country code.")
        return next(iter(known or subjects), None)

    def _at(self, address: str) -> Subject:
        people = holders(self.connection, address) or self._earlier_holders(address)
        if len(people) > 1:
            raise UserError(f"That phone is shared by {', '.join(people)}. Give the id of the one to erase.")
        return find_subject(self.connection, people[0] if people else None, address)

    def _earlier_holders(self, address: str) -> list[str]:
        """Who was interviewed at this address, though the roster may have another number for them by now."""
        query = select(interviews.c.respondent_id).join(addresses, addresses.c.interview_id == interviews.c.id)
        there = addresses.c.address.in_(same_phone(address)), interviews.c.mode == "self"
        return sorted(filter(None, self.connection.scalars(query.where(*there).distinct())))

    def _addresses(self, who: str) -> list[str]:
        if _ADDRESS.fullmatch(who) and not who.removeprefix("whatsapp:").isdecimal():
            return [who]
        on_roster: list[str | None] = [*self.connection.scalars(select(respondents.c.country).distinct()), None]
        # A provider may deliver to a number that the phonenumbers library rejects.
        phones = {who} if _INTERNATIONAL.fullmatch(who) else set()
        for country in self.countries or on_roster:
            with suppress(ValueError):
                phones.add(normalise(who, country))
        return sorted({min(same_phone(f"sms:{phone}")) for phone in phones})
