from bot.operations import configuration as config
from testkit.live import LiveBot, ask, eventually
from testkit.rounds import TODAY, Field, add_to_study, write_countries, write_study
from testkit.traces import AMINA
from testkit.turns import default_context

STUDY = 'version = 1\nname = "Mlo"\n'
QUESTION = '[[questions]]\nid = "usual"\ntext = { en = "As usual?", fr = "Comme toujours ?" }\n'


async def save(worker, text):
    version = config.read_study(worker.settings, worker.database).version
    config.save_study(worker.settings, worker.database, text, version, "awa", worker.clock())
    await worker.reload()


async def test_every_worker_takes_up_a_channel_and_drops_it(twilio, telegram):
    one, other = LiveBot(default_context(), telegram), LiveBot(default_context(), telegram)
    saved = {name: value for name, value in twilio.settings.items() if name.startswith("twilio") and "url" not in name}
    own = {"twilio_api_url": twilio.settings["twilio_api_url"], "twilio_catch_up": False}
    async with one.running(**own), other.running(**own):
        kept = other.worker.providers.all[0]
        config.save_settings(one.worker.settings, one.worker.database, "twilio", saved)
        await eventually(lambda: "sms" in one.worker.providers.channels and "sms" in other.worker.providers.channels)
        twilio.bot_url, twilio.public_url, twilio.clock = other.url, other.worker.settings.public_url, other.clock
        phone = twilio.phone("sms")
        assert "English" in (await ask(phone, "hi")).text
        config.clear_settings(one.worker.database, "twilio")
        await other.worker.reload()
        assert other.worker.providers.all == [kept]
        assert await twilio.post(phone.text("1")) == 404


async def test_nobody_begins_before_the_launch_and_then_the_saved_consent_is_shown(bot):
    field, phone = Field(bot), bot.phone("telegram")
    await save(bot.worker, STUDY + 'languages = ["en"]\nconsent.en = "Mlo asks what you eat."')
    assert "no questions for you today" in await field.say(phone, "hi")
    assert field.interviews() == []
    config.launch(bot.worker.settings, bot.worker.database)
    await bot.worker.reload()
    assert "Mlo asks what you eat." in await field.say(phone, "hi")


async def test_an_interview_outlasts_a_pause_and_the_removal_of_its_language_and_question(bot):
    field, phone = Field(bot), bot.phone("telegram")
    write_countries(KE="Africa/Nairobi")
    add_to_study(QUESTION)
    await bot.worker.reload()
    for words in ("hi", "2", "1"):
        await field.say(phone, words)
    config.pause(bot.worker.database, bot.clock())
    await save(bot.worker, STUDY + 'languages = ["en"]')
    await field.finish(phone, "fr")
    assert [(row.status, row.language) for row in field.interviews()] == [("finished", "fr")]


async def test_the_preview_counts_people_and_refuses_to_drop_a_round_with_answers(bot):
    field, worker = Field(bot), bot.worker
    write_study((TODAY, "2026-03-10"))
    field.enrol(AMINA)
    await field.next_message()
    await field.say(bot.phone("sms"), "hi")
    text = config.read_study(worker.settings, worker.database).text

    def effects(old, new):
        preview = config.preview_study(worker.settings, worker.database, text.replace(old, new), bot.clock())
        return [(each.kind, each.subject, each.people, each.is_refused) for each in preview.effects]

    assert effects("03-10", "03-20") == [("round_moved", "r1", 1, False)]
    assert effects('"r1"', '"first"') == [("round_removed", "r1", 1, True), ("round_added", "first", 1, False)]
    assert effects("[sending]", 'instrument = "mesa"\n[sending]') == [("instrument_changed", "r1", 1, True)]
    assert effects('KE = "Africa/Nairobi", ', "") == [("country_removed", "KE", 1, False)]
