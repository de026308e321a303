"""What a message says of each of its foods: eaten, denied, someone else's, or in doubt."""

from typing import Literal

Stance = Literal[
    "eaten",
    # Nothing says whether the respondent ate it.
    "doubtful",
    # "No sugar": it describes a meal, and takes a food back only where a correction is expected.
    "without",
    # "I didn't have rice", "ugali, not rice".
    "denied",
    # The food was someone else's or another day's, or was sold or wished for.
    "not_hers",
    # She asks to take it off her list: "remove the rice".
    "removed",
    # Asked about, part of a name, or denied later in the same message.
    "aside",
]
