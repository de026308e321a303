"""How many replies the calcium questionnaire takes with 18 items eaten, and whether its result is the true one.

Seeded respondents aged 5 to 17 go through the real dialogue and each channel's rendering, from the greeting on.
"""

import argparse
from statistics import median

from bot.config.wordings import builtin_wordings
from catalog.builtin import builtin_catalogue
from catalog.matching.matcher import Matcher
from dialogues.engine.context import Context, Options
from testkit.calcium import play

MOST_MEDIAN_REPLIES = 30


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--people", type=int, default=100, help="for each channel and language")
    parser.add_argument("--slips", type=float, default=0, help="share of items first answered in part, or not at all")
    options = parser.parse_args()
    catalogue = builtin_catalogue()
    context = Context(catalogue, Matcher(catalogue), builtin_wordings(), Options(instrument="calcium"))
    print("channel   language  median replies  most  minutes  SMS segments  worst error (mg)")
    passed = True
    for channel in ("telegram", "whatsapp", "sms"):
        for language in ("en", "fr"):
            runs = [play(context, channel, language, seed, options.slips) for seed in range(options.people)]
            replies, worst = [len(played.said) for played, _ in runs], max(error for _, error in runs)
            minutes, segments = (median(getattr(run, name) for run, _ in runs) for name in ("minutes", "sms_segments"))
            print(
                f"{channel:10}{language:10}{median(replies):14g}{max(replies):6}{minutes:9.1f}{segments:14g}{worst:18.2f}"
            )
            passed = passed and median(replies) <= MOST_MEDIAN_REPLIES and worst < 0.1
    raise SystemExit(0 if passed else f"The median is over {MOST_MEDIAN_REPLIES} replies, or a result is wrong.")


if __name__ == "__main__":
    main()
