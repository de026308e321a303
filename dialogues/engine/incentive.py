"""The airtime that a respondent is promised for finishing an interview."""

from pydantic import BaseModel


def plain_amount(cents: int) -> str:
    """Such as 50 or 12.50, as a gateway or a spreadsheet reads it."""
    whole, rest = divmod(cents, 100)
    return f"{whole}.{rest:02}" if rest else str(whole)


def money(cents: int, currency: str) -> str:
    return f"{currency} {plain_amount(cents)}"


class Promise(BaseModel, frozen=True):
    """Fixed when the interview begins. `cents` are hundredths of the currency, and `country` names the budget."""

    cents: int
    currency: str
    country: str

    def __str__(self) -> str:
        return money(self.cents, self.currency)
