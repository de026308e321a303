"""The Telegram bot's token and webhook."""

import asyncio
from collections.abc import Iterator
from urllib.parse import urlsplit

from telegram import Bot, User, WebhookInfo
from telegram.error import InvalidToken, TelegramError

from bot.config.findings import Finding, fault, ok, warning


def check_telegram(bot: Bot, api_url: str, public_url: str | None) -> Iterator[Finding]:
    try:
        me, webhook = asyncio.run(_ask(bot))
    except InvalidToken:
        yield fault("Telegram does not know this token.", "Copy DIETCHAT_TELEGRAM_TOKEN again from @BotFather.")
    except TelegramError as error:
        # The text of a network error can hold the URL, and so the token.
        message = f"Telegram at {api_url} gives no usable answer ({type(error).__name__})."
        yield fault(message, "Check the network, and DIETCHAT_TELEGRAM_API_URL if you set it.")
    else:
        yield ok(f"The token is that of @{me.username}.")
        yield _check_webhook(public_url, webhook)


async def _ask(bot: Bot) -> tuple[User, WebhookInfo]:
    try:
        return await bot.get_me(), await bot.get_webhook_info()
    finally:
        await bot.request.shutdown()


def _check_webhook(public_url: str | None, webhook: WebhookInfo) -> Finding:
    # Only the host is shown, as other programs put their secret in a webhook's path.
    elsewhere = f"Telegram sends this bot's messages to another webhook, on {urlsplit(webhook.url).hostname}."
    if not (public_url and public_url.startswith("https://")):
        if webhook.url:
            return fault(elsewhere, "Set an HTTPS DIETCHAT_PUBLIC_URL, or call the Bot API's deleteWebhook to poll.")
        return ok("There is no webhook, so the bot can poll.")
    if not webhook.url:
        return warning("The webhook is not set yet.", "The running bot sets it, so check again in a moment.")
    if webhook.url != f"{public_url}/webhooks/telegram":
        return fault(elsewhere, "Restart the bot to take it over, unless another server is meant to have it.")
    # Telegram goes on showing its last error after the fault has passed.
    if webhook.last_error_message and webhook.pending_update_count:
        message = f"Messages waiting at Telegram: {webhook.pending_update_count}. {webhook.last_error_message}"
        return fault(message, f"See that the bot runs, and that {public_url}/healthz opens from outside.")
    return ok(f"The webhook is {webhook.url}.")
