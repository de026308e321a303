"""The settings of a generic gateway. The templates are secrets, as they usually hold its password."""

import json
import re
from collections.abc import Mapping
from typing import Annotated, Literal, Self
from xml.etree import ElementTree

from pydantic import AfterValidator, BeforeValidator, Field, SecretStr, model_validator

from bot.config.settings import Countries, matching
from bot.providers.base import ProviderSettings, UrlSecret, revealed
from bot.providers.generic.templates import PLACEHOLDER, SAMPLE, Format, fill, fill_url
from bot.providers.sms import SmsSender
from dialogues.engine.messages import Channel


def _has_known_placeholders(template: SecretStr) -> SecretStr:
    if unknown := set(PLACEHOLDER.findall(template.get_secret_value())) - SAMPLE.values.keys():
        raise ValueError(f"{{{{{min(unknown)}}}}} is not a placeholder. They are: {', '.join(SAMPLE.values)}")
    return template


def _is_url(template: SecretStr) -> SecretStr:
    try:
        fill_url(template.get_secret_value(), SAMPLE).origin().port  # noqa: B018
    except ValueError:
        raise ValueError("has a host or port that cannot be read") from None
    return template


def _are_headers(template: SecretStr) -> SecretStr:
    try:
        headers = json.loads(template.get_secret_value())
    except ValueError:
        headers = None
    if not isinstance(headers, dict) or not all(
        re.fullmatch("[A-Za-z0-9_-]+", name) and isinstance(value, str) and value.isprintable()
        for name, value in headers.items()
    ):
        raise ValueError('should be JSON such as {"Authorization": "Bearer KEY"}')
    return template


Template = Annotated[SecretStr, AfterValidator(_has_known_placeholders)]
UrlTemplate = Annotated[
    Template,
    matching(r"https?://[^\s/?{}]+([/?].*)?", "a URL such as https://sms.example.org/send?to={{to}}&text={{text}}"),
    AfterValidator(_is_url),
]


class GenericSettings(ProviderSettings):
    generic_url: UrlTemplate | None = None
    """The template of the URL that sends an SMS, which turns the gateway on."""
    generic_from: SmsSender | None = None
    """Your number, short code or sender name."""
    generic_secret: UrlSecret | None = None
    """A long random text, which is part of the URL that the gateway calls: `/webhooks/generic/SECRET`."""
    generic_method: Annotated[Literal["GET", "POST", "PUT"], BeforeValidator(str.upper)] | None = None
    """`GET`, `POST` or `PUT`, if it is not POST with a body and GET without one."""
    generic_body: Template | None = None
    """The template of the request's body."""
    generic_content_type: Annotated[Format, BeforeValidator(str.lower)] = "form"
    """How the body is written: `form`, `json` or `xml`."""
    generic_headers: Annotated[Template, AfterValidator(_are_headers)] | None = None
    """Further headers, as JSON such as `{"Authorization": "Bearer KEY"}`."""
    generic_success_text: str | None = None
    """Text that the gateway's answer holds when it accepts a message."""
    generic_opted_out_text: str | None = None
    """Text that its answer holds when the person has blocked the sender."""
    generic_segments: int = Field(1, ge=1, le=255)
    """The most segments that the gateway sends as one long SMS; a longer text is sent in several requests."""
    generic_countries: Countries = frozenset()
    """The countries that it reaches, such as `KE`, if not all; national numbers are read as theirs."""
    generic_carries_replies: bool = True
    """With `false`, the gateway only sends, so invitations carry a link."""
    generic_from_field: str = "from"
    """The field of an incoming message that holds the sender, with dots for nested JSON, as in `sms.from`."""
    generic_text_field: str = "text"
    """The field that holds its text."""
    generic_id_field: str = "id"
    """The field that holds its own id, if there is one."""
    generic_time_field: str = "date"
    """The field that holds its time, by which a redelivery is known when there is no id."""

    @model_validator(mode="after")
    def _is_whole(self) -> Self:
        self.require_together("The generic gateway", "generic_url", "generic_from", "generic_secret")
        used = self.placeholders
        has_all = used & {"text", "coded_text"} and used & {"to", "to_no_plus", "to_national"}
        if self.generic_url and not has_all:
            raise ValueError("DIETCHAT_GENERIC_URL or DIETCHAT_GENERIC_BODY must hold both {{to}} and {{text}}")
        if self.generic_body:
            self._check_body(self.generic_body.get_secret_value())
        return self

    def _check_body(self, body: str) -> None:
        format = self.generic_content_type
        if self.method == "GET":
            raise ValueError("DIETCHAT_GENERIC_BODY cannot be sent by GET. Put its fields in DIETCHAT_GENERIC_URL")
        if format == "form":
            if body.lstrip().startswith(("{", "[", "<")):
                raise ValueError(
                    "DIETCHAT_GENERIC_BODY is not a form. Set DIETCHAT_GENERIC_CONTENT_TYPE to json or xml"
                )
            return
        if "coded_text" in PLACEHOLDER.findall(body):
            raise ValueError(f"DIETCHAT_GENERIC_BODY cannot hold {{{{coded_text}}}} in {format}. Use {{{{text}}}}")
        if "<![CDATA[" in body:
            raise ValueError("DIETCHAT_GENERIC_BODY must not use CDATA, as each value is escaped already")
        try:
            (json.loads if format == "json" else ElementTree.fromstring)(fill(body, format, SAMPLE))
        except (ValueError, ElementTree.ParseError):
            raise ValueError(f"DIETCHAT_GENERIC_BODY is not valid {format.upper()}") from None

    @property
    def senders(self) -> Mapping[Channel, str]:
        return {"sms": self.generic_from} if self.generic_from else {}

    @property
    def method(self) -> str:
        return self.generic_method or ("POST" if self.generic_body else "GET")

    @property
    def headers(self) -> dict[str, str]:
        return dict(json.loads(revealed(self.generic_headers) or "{}"))

    @property
    def placeholders(self) -> set[str]:
        templates = filter(None, (self.generic_url, self.generic_body, self.generic_headers))
        return {name for template in templates for name in PLACEHOLDER.findall(template.get_secret_value())}
