"""Which provider invites whom, and whether the invitation asks for a reply or carries the web link."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from ipaddress import ip_address
from urllib.parse import urlsplit

import phonenumbers

from bot.config.places import place_of
from bot.config.settings import Settings
from bot.providers.messages import PAID_CHANNELS, Address
from bot.providers.registry import PROVIDERS, Providers
from bot.providers.sms import is_short_code
from dialogues.engine.messages import Channel
from study.names import country_name, did_you_mean
from study.protocol import Study
from study.roster.codes import new_code, web_link
from study.roster.people import Respondent

# Where `dietchat serve` listens unless it is told otherwise.
LOCAL_URL = "http://127.0.0.1:8000"
_CHATS: tuple[Channel, ...] = ("telegram", "whatsapp", "sms")
_NAMES = {"sms": "SMS", "whatsapp": "WhatsApp"}


def url_for_phones(settings: Settings) -> str | None:
    """The public URL, unless it names this computer or a private network, where a respondent's phone is not."""
    host = urlsplit(settings.public_url or "").hostname or ""
    try:
        is_public = ip_address(host).is_global
    except ValueError:
        is_public = "." in host and not host.endswith((".localhost", ".local"))
    return settings.public_url if is_public else None


def channels_for(study: Study, chosen: str | None) -> list[Channel]:
    """The channels to try, best first, for someone whose roster row has this channel. A link may go by any."""
    own = chosen or study.sending.channel
    fallback = "sms" if study.sending.fall_back_to_sms else None
    return [channel for channel in _CHATS if own == "web" or channel in (own, fallback)]


def first_address(providers: Providers, study: Study, person: Respondent) -> Address | None:
    """Where someone who has never written is invited, if a provider serves that number."""
    phone = person.phone
    addresses = (Address(channel, phone) for channel in _channels_by_number(study, person.channel) if phone)
    return next((address for address in addresses if providers.for_invitation(address, study)), None)


def needs_link(providers: Providers, study: Study, person: Respondent, address: Address) -> bool:
    provider = providers.for_invitation(address, study)
    return _is_on_web(study, person.channel) or (provider is not None and not provider.carries_replies(address))


def is_invited_by_link(providers: Providers, study: Study, person: Respondent) -> bool:
    address = first_address(providers, study, person)
    return needs_link(providers, study, person, address) if address else _is_on_web(study, person.channel)


def is_handed_link(providers: Providers, study: Study, settings: Settings, person: Respondent) -> bool:
    """Whether the programme must give this person the link itself, as the bot cannot send it."""
    can_send = url_for_phones(settings) and first_address(providers, study, person)
    return _is_on_web(study, person.channel) and not can_send


def sample_link(settings: Settings) -> str:
    """Nobody's link, for counting characters."""
    return web_link(settings.public_url or LOCAL_URL, new_code())


def _is_on_web(study: Study, chosen: str | None) -> bool:
    return (chosen or study.sending.channel) == "web"


def _channels_by_number(study: Study, chosen: str | None) -> list[Channel]:
    """Those that reach someone who has never written. WhatsApp then needs a template, which carries no link."""
    usable = ("sms",) if _is_on_web(study, chosen) else PAID_CHANNELS
    return [channel for channel in channels_for(study, chosen) if channel in usable]


@dataclass(frozen=True)
class Route:
    """How a country's people are invited on one channel."""

    country: str
    channel: Channel
    provider: str | None
    carries_replies: bool
    sends_link: bool
    # The roster's channel that leads to this route, if the country's own does not.
    roster_channel: str | None = field(default=None, compare=False)

    def __str__(self) -> str:
        who = f", where the roster says {self.roster_channel}" if self.roster_channel else ""
        start = f"{country_name(self.country)}{who}: {_NAMES[self.channel]}"
        if self.provider is None:
            return f"{start} has no provider, so nothing is sent by it."
        how = "send the web link" if self.sends_link else "ask for a reply, with no link"
        why = "" if self.carries_replies else ", which carries no replies there"
        return f"{start} through {self.provider}{why}. Invitations {how}."


def routes(providers: Providers, study: Study, settings: Settings, people: Sequence[Respondent]) -> list[Route]:
    """Those of each country's own channel, and of the channels that the roster gives its people."""
    chosen = _chosen_channels(study, settings, people)
    found = (route for each in chosen.items() for route in _routes_in(providers, study, settings, *each))
    return list(dict.fromkeys(found))


def _chosen_channels(study: Study, settings: Settings, people: Sequence[Respondent]) -> dict[str, set[str]]:
    named = [*(study.countries or [settings.country]), *study.providers, *study.by_country]
    chosen: dict[str | None, set[str]] = {country: {study.in_country(country).sending.channel} for country in named}
    for person in people:
        if person.active and person.phone and person.channel not in ("enumerator", "api"):
            country = place_of(person, study, settings.place).country
            chosen.setdefault(country, set()).add(person.channel or study.in_country(country).sending.channel)
    return {country: channels for country, channels in chosen.items() if country and study.rounds}


def _routes_in(
    providers: Providers, study: Study, settings: Settings, country: str, chosen: set[str]
) -> Iterator[Route]:
    usual = study.in_country(country).sending.channel
    for own in sorted(chosen, key=lambda each: (each != usual, each)):
        for channel in _channels_by_number(study, own):
            address = _address_in(country, channel)
            provider = providers.for_invitation(address, study)
            carries_replies = provider is None or provider.carries_replies(address)
            sends_link = provider is not None and (own == "web" or not carries_replies)
            if url_for_phones(settings) or not (sends_link and carries_replies):
                name = provider.name if provider else None
                yield Route(country, channel, name, carries_replies, sends_link, None if own == usual else own)


def routing_faults(
    providers: Providers, study: Study, settings: Settings, people: Sequence[Respondent]
) -> Iterator[str]:
    """Each says why invitations could not go as the study file asks, and what to do."""
    for country, chosen in study.providers.items():
        for channel in PAID_CHANNELS:
            if (name := getattr(chosen, channel)) and (fault := _fault_in_choice(providers, name, country, channel)):
                yield f"[providers.{country}] {channel}: {fault}"
    own = _chosen_channels(study, settings, people)
    for route in routes(providers, study, settings, people):
        if not (route.carries_replies or url_for_phones(settings)):
            yield (
                f"{country_name(route.country)} would be invited by {_NAMES[route.channel]} through {route.provider},"
                " which carries no replies from there, so nobody could answer. Set DIETCHAT_PUBLIC_URL to an address"
                " that phones can open, so that invitations send a web link, or set up a provider that carries replies"
                f" and name it under [providers.{route.country}]."
                + ("" if own[route.country] & {"web", route.channel} else " Or set fall_back_to_sms = false.")
            )


def routing_warnings(
    providers: Providers, study: Study, settings: Settings, people: Sequence[Respondent]
) -> Iterator[str]:
    asking = [each for each in routes(providers, study, settings, people) if not each.sends_link]
    for provider in providers.on("sms"):
        countries = {each.country for each in asking if (each.channel, each.provider) == ("sms", provider.name)}
        if len(countries) > 1 and is_short_code(provider.own.senders["sms"]):
            yield (
                f"People in {', '.join(sorted(map(country_name, countries)))} are asked to reply to one short code at"
                f" {provider.name}, but a short code usually takes replies in only one country."
            )


def _fault_in_choice(providers: Providers, name: str, country: str, channel: Channel) -> str | None:
    known = [kind.name for kind in PROVIDERS]
    if name not in known:
        return f"{name!r} is not one of: {', '.join(known)}{did_you_mean(name, known) or '.'}"
    provider = next((each for each in providers.on(channel) if each.name == name), None)
    if provider is None:
        return f"{name} is not set up for {_NAMES[channel]}. Give its settings, or name another provider."
    if not provider.serves(_address_in(country, channel)):
        return f"{name} is not set up for {country_name(country)}. Add that country to its settings, or name another."
    return None


def _address_in(country: str, channel: Channel) -> Address:
    number = phonenumbers.example_number_for_type(country, phonenumbers.PhoneNumberType.MOBILE)
    return Address(channel, phonenumbers.format_number(number, phonenumbers.PhoneNumberFormat.E164) if number else "")
