"""Replies needed, and items recovered, when simulated children take the MESA interview.

python benchmarks/mesa_interview.py [DAYS]
"""

import sys
from statistics import median, quantiles
from typing import get_args

from bot.config.context import load_context
from bot.config.settings import load_settings
from bot.simulation.child import random_day
from dialogues.engine.context import Context
from dialogues.engine.messages import Channel
from testkit.child import Manner, play_child


def row(context: Context, count: int, channel: Channel, manner: Manner) -> str:
    days = [random_day(seed, ("en", "fr")[seed % 2]) for seed in range(count)]
    played = [play_child(day, context, channel, manner) for day in days]
    found = [each.record.mesa.items if each.record.mesa else {} for each in played]
    right = [
        [items.get(key) == value for key, value in day.items.items()] for day, items in zip(days, found, strict=True)
    ]
    replies = [len(each.said) for each in played]
    cells = (
        f"{channel}, {manner}",
        sum(map(bool, found)),
        f"{median(replies):g}, {quantiles(replies, n=10)[-1]:.0f}",
        f"{median(each.sms_segments for each in played):g}" if channel == "sms" else "",
        f"{sum(map(sum, right)) / sum(map(len, right)):.1%}",
        f"{sum(map(all, right)) / count:.1%}",
    )
    return f"| {' | '.join(map(str, cells))} |"


def main(count: int) -> None:
    context = load_context(load_settings())
    print("| Channel and manner | Finished | Replies: median, 90th percentile | Median segments | Items | Whole days |")
    print("|---|---|---|---|---|---|")
    for channel in ("whatsapp", "sms"):
        for manner in get_args(Manner):
            print(row(context, count, channel, manner))


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 200)
