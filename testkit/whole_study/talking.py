"""What any actor does at her phone."""

import re
from dataclasses import replace
from urllib.parse import parse_qs, urlsplit

from bot.simulation.play import MOST_REPLIES
from bot.simulation.screen import Reply
from testkit.whole_study.world import Say

_LISTED = re.compile(r"^(\S+)[^,\n]*, \+\d+", re.MULTILINE)
_WHOSE = re.compile(r"\[\w+ \S+\]\n")


def say(phone, words):
    return (yield Say(phone, Reply(words)))


def wait(world, until, unless=lambda: False):
    while world.now < until and not unless():
        yield


def join(phone, links):
    """By a row of `roster links`, or by what `enumerator invite` gave."""
    if phone.channel == "sms":
        return (yield from say(phone, links["join_code"]))
    query = parse_qs(urlsplit(links[f"{phone.channel}_link"]).query)
    return (yield from say(phone, f"/start {query['start'][0]}" if phone.channel == "telegram" else query["text"][0]))


def answer(phone, respondent, parts, replies=MOST_REPLIES):
    """Until she is asked nothing more, or has sent that many. Returns the last that she was sent."""
    for _ in range(replies):
        reply = respondent.reply([replace(part, text=_WHOSE.sub("", part.text)) for part in parts])
        if reply is None:
            break
        parts = yield Say(phone, reply)
    return parts


def text_of(parts):
    return "\n".join(part.text for part in parts)


def is_thanked(voice, parts):
    return all(line in text_of(parts) for line in voice.say("ending.thanks").splitlines())


def listed(parts):
    """The ids on an enumerator's list."""
    return _LISTED.findall(text_of(parts))
