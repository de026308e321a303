"""The payments job: it sends what is owed, follows it up, and frees the budget of unfinished interviews."""

import hashlib
import logging
import secrets
from datetime import timedelta

from bot import metrics
from bot.providers.airtime import AirtimeGateway, Outcome
from bot.runtime import Runtime
from bot.store.archive import archive_waiting
from bot.store.records import uninterrupted
from study.payments.budget import has_lapsed, release_lapsed
from study.payments.paying import doubt_overdue, note_answer, note_status, take_next
from study.payments.reading import Payment, read_payments
from study.tables import payments

log = logging.getLogger(__name__)

PAY_SECONDS, FOLLOW_UP_SECONDS = 5, 120
# After a fault that any payment would meet, such as a wrong key.
PAUSE = timedelta(minutes=5)
# Allows for a last turn that is still being committed.
HOLD_MARGIN = timedelta(minutes=10)
MOST_LOOKED_UP = 200


class Payer:
    def __init__(self, bot: Runtime) -> None:
        self._bot = bot
        self._paused_until = bot.clock()

    async def pay_next(self) -> bool:
        """True if more may be waiting. A worker that is stopping first hears out the call under way."""
        gateway, study = self._bot.providers.airtime, self._bot.config.study
        # A promise outlives its lines in the study file, so only a country that is left to lists is passed over.
        by_list = [code for code, each in study.incentives.items() if not each.automatic] if study else []
        if not gateway or self._bot.clock() < self._paused_until:
            return False
        return await uninterrupted(self._pay(gateway, by_list))

    async def _pay(self, gateway: AirtimeGateway, by_list: list[str]) -> bool:
        bot = self._bot
        if (payment := await bot.records.run(take_next, by_list, bot.settings.payments_file, bot.clock())) is None:
            return False
        outcome = await gateway.send(payment, _key(payment))
        await bot.records.run(note_answer, payment, outcome.state, outcome.reference, outcome.reason, bot.clock())
        if outcome.reason:
            log.warning("A payment is %s. %s", outcome.state, outcome.reason, extra={"interview": payment.interview_id})
            metrics.FAULTS.labels("airtime").inc()
        if outcome.state in ("waiting", "uncertain"):
            # Otherwise an outage would make every payment in the queue uncertain.
            self._paused_until = bot.clock() + PAUSE
        return True

    async def note(self, outcome: Outcome) -> None:
        if outcome.reference:
            await self._bot.records.run(
                note_status, outcome.reference, outcome.state, outcome.reason, self._bot.clock()
            )

    async def follow_up_in_turn(self) -> None:
        # The lease is left to lapse, so that all workers together follow up once in that time.
        if await self._bot.store.lease("payments", secrets.token_hex(8), FOLLOW_UP_SECONDS):
            await self.follow_up()

    async def follow_up(self) -> None:
        bot, now = self._bot, self._bot.clock()
        lasts = bot.context.options.expires_after
        if await bot.records.run(has_lapsed, now - HOLD_MARGIN, lasts):
            await archive_waiting(bot.store, bot.database)
            await bot.records.run(release_lapsed, now - HOLD_MARGIN, lasts)
        if gateway := bot.providers.airtime:
            for payment in await bot.records.run(read_payments, payments.c.state == "sent", most=MOST_LOOKED_UP):
                if payment.reference and (outcome := await gateway.look_up(payment.reference)):
                    await self.note(outcome)
        await bot.records.run(doubt_overdue, now)


def _key(payment: Payment) -> str:
    """The phone is part of it, as two studies on one account may give their people the same ids."""
    return hashlib.sha256(f"{payment.id} {payment.attempt} {payment.phone}".encode()).hexdigest()[:32]
