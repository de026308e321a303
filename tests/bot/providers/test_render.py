import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.providers.render import Button, Rendered, keyboard_rows, parse_payload, render
from dialogues.engine.messages import Message, Option, Tap


def menu(*labels, **more):
    options = tuple(Option(number, label) for number, label in enumerate(labels, 1))
    return Message(more.pop("text", "Which?"), options, token="t7", menu_label="Choose", **more)


def units(text):
    return len(text.encode("utf-16-le")) // 2


@pytest.mark.parametrize("channel", ["sms", "terminal"])
def test_plain_channels_number_the_options(channel):
    assert render(channel, menu("Yes", "No")) == (Rendered("Which?\n1 Yes\n2 No"),)
    assert render(channel, menu("Yes", "No", listed=False)) == (Rendered("Which?"),)


@pytest.mark.parametrize(
    ("labels", "style"),
    [
        (["Yes", "No", "Not sure"], "buttons"),
        (["Yes", "No", "x" * 21], "list"),
        (["Rice", "Rice"], "list"),
        (list("abcdefghij"), "list"),
        (list("abcdefghijk"), "text"),
    ],
)
def test_whatsapp_picks_the_lightest_menu_that_fits(labels, style):
    (part,) = render("whatsapp", menu(*labels))
    assert part.style == style


def test_a_whatsapp_picture_takes_a_typed_number():
    assert render("whatsapp", menu("Bigger", "Smaller", picture="cube-3")) == (
        Rendered("Which?\n1 Bigger\n2 Smaller", picture="cube-3"),
    )


@pytest.mark.parametrize("channel", ["telegram", "whatsapp"])
def test_options_that_combine_are_typed_and_the_others_tapped(channel):
    options = (Option(1, "Onion", alone=False), Option(2, "Oil", alone=False), Option(3, "None"))
    (part,) = render(channel, Message("In it?", options, token="t7"))
    assert part.text == "In it?\n1 Onion\n2 Oil"
    assert part.buttons == (Button("None", "t7:3"),)


def test_short_labels_share_a_telegram_row():
    (cubes,) = render("telegram", menu(*map(str, range(1, 11)), listed=False, picture="cubes"))
    assert [len(row) for row in keyboard_rows(cubes.buttons)] == [5, 5]
    (kinds,) = render("telegram", menu("Brown or wholemeal bread", "White"))
    assert [len(row) for row in keyboard_rows(kinds.buttons)] == [1, 1]


def test_a_payload_gives_back_its_tap():
    (part,) = render("telegram", menu("Yes", "No"))
    assert parse_payload(part.buttons[1].payload) == Tap("t7", 2)


@pytest.mark.parametrize("payload", ["", "yes", "t7:", "t7:²", "t7:-1", "t7:" + "9" * 5000])
def test_a_foreign_payload_is_no_tap(payload):
    assert parse_payload(payload) is None


def phrases(longest):
    words = st.sampled_from(["riz", "bœuf", "🍌", "w" * 30, "two\nlines"])
    return st.integers(1, longest).flatmap(lambda n: st.lists(words, min_size=1, max_size=5).map(lambda w: (w * n)[:n]))


@settings(derandomize=True, max_examples=150, deadline=None)
@given(
    channel=st.sampled_from(["telegram", "whatsapp", "sms"]),
    text=phrases(900).map(" ".join),
    labels=st.lists(phrases(6).map(lambda words: " ".join(words).replace("\n", " ")), max_size=12),
    picture=st.sampled_from([None, "cubes"]),
)
def test_nothing_is_lost_and_every_part_fits(channel, text, labels, picture):
    parts = render(channel, menu(*labels, text=text, picture=picture))
    shown = " ".join(" ".join(part.text for part in parts).split())
    on_buttons = {words for part in parts for button in part.buttons for words in (button.label, button.description)}
    assert shown.startswith(" ".join(text.split()))
    assert all(label in shown or label in on_buttons for label in labels)
    for part in parts:
        narrow = part.picture or part.style in ("buttons", "list")
        assert 0 < units(part.text) <= (1024 if narrow else 4096 if channel == "telegram" else 1600)
