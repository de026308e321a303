"""Requests and appointments in each built-in language."""

from datetime import UTC, datetime

import pytest

from bot.config.wordings import builtin_wordings
from bot.enumerators.appointments import NoAppointment, read_appointment
from bot.enumerators.keywords import Keywords
from bot.support.reading import request_in
from tests.dialogues.chat import Chat

WEDNESDAY_MORNING = datetime(2026, 3, 4, 9, tzinfo=UTC)
# A question about airtime, a wish for a person, an appointment for 15:00 tomorrow, and a food answer.
TYPED = {
    "en": ("When do I get my airtime?", "I want to talk to someone", "APPT tomorrow 3pm", "rice and beans"),
    "fr": ("Je n'ai pas reçu mon crédit", "Je veux parler à quelqu'un", "RDV demain à 15h", "du riz à crédit"),
    "es": ("¿Cuándo llega mi recarga?", "Quiero hablar con alguien", "cita mañana a las 3 de la tarde", "arroz y pan"),
    "sw": ("Nitapata salio langu lini?", "Nataka kuongea na mtu", "MIADI kesho 3pm", "wali na maharagwe"),
    "pt": ("Ainda não recebi a recarga", "Quero falar com uma pessoa", "agendar amanhã às 15h", "arroz e feijão"),
    "ha": ("Yaushe zan sami katina?", "Ina son magana da mutum", "alkawari gobe karfe 3 na yamma", "shinkafa da wake"),
    "am": ("ካርዱ መቼ ይደርሰኛል?", "ሰው ማናገር እፈልጋለሁ", "ቀጠሮ ነገ 15:00", "እንጀራ በሽሮ"),
    "ar": ("متى يصلني الرصيد؟", "أريد التحدث مع شخص", "موعد غدا الساعة ٣ مساء", "أرز وفول"),
    "hi": ("mera recharge kab milega", "मुझे किसी से बात करनी है", "कॉल समय कल दोपहर 3 बजे", "रोटी और दाल"),
    "bn": ("আমার রিচার্জ কবে পাব?", "ami karo sathe kotha bolte chai", "কলের সময় কাল বিকাল ৩টায়", "ভাত আর ডাল"),
    "id": ("Pulsanya belum masuk kak", "Saya mau bicara dengan petugas", "jadwal besok jam 3 sore", "nasi dan tempe"),
}


# Two wishes for a person, a sum that has not come, a talk that only happened, and a sum that was spent.
LOOSER = {
    "en": "could I chat with one of you about this|put me in touch with your supervisor|still waiting for my 100 naira"
    "|I was busy talking to someone|about 20 bob",
    "fr": "J'aimerais joindre un responsable pour mon enfant|Y a-t-il quelqu'un à qui parler ?"
    "|Je n'ai pas reçu les 500 F de crédit|je suis allée parler à quelqu'un|pour 500 F",
    "es": "Necesito hablar con la encargada sobre mi hijo|¿Hay alguien con quien pueda hablar?"
    "|No me llegaron los 50 pesos|salí a hablar con alguien|como 20 pesos",
    "sw": "Naweza ongea na mtu?|nataka kuzungumza na meneja kuhusu mtoto wangu|Mbona sijapata bob 50?"
    "|nilienda kuongea na mtu|ya shilingi 50",
    "pt": "Posso falar com o gerente sobre meu filho?|tem alguém com quem eu possa conversar|Cadê meus 10 reais?"
    "|saí para falar com alguém|uns 10 reais",
    "ha": "Ina so in yi magana da manaja game da ɗana|Zan iya magana da wani?|Ban samu naira 500 ba"
    "|Na je yin magana da wani|na naira 200",
    "am": "ስለ ልጄ ሰው ማነጋገር እፈልጋለሁ|ኃላፊውን ማናገር ይቻላል?|50 ብር አልደረሰኝም|ሰው ማናገር ሄድኩ|የ50 ብር",
    "ar": "أريد التحدث إلى المدير بخصوص ابني|ممكن أكلم حد من الفريق؟|لم أستلم 50 جنيه|ذهبت أتكلم مع شخص|بحوالي 20 جنيه",
    "hi": "मुझे अपने बच्चे के बारे में किसी से बात करनी है|kya main manager se baat kar sakti hu|मेरे 50 रुपये नहीं मिले"
    "|मैं किसी से बात कर रही थी|20 रुपये का",
    "bn": "আমার বাচ্চার ব্যাপারে কারো সাথে কথা বলতে চাই|ম্যানেজারের সঙ্গে কথা বলা যাবে?|৫০ টাকা পাইনি|কারো সাথে কথা বলছিলাম|২০ টাকার",
    "id": "Saya ingin bicara dengan manajer soal anak saya|bisa ngomong sama orang asli?|Rp10.000 saya belum masuk"
    "|tadi pergi ngobrol sama orang|beli 5 ribu",
}


@pytest.mark.parametrize("language", builtin_wordings())
def test_a_request_in_her_own_words_is_told_from_an_account_of_her_day(language):
    chat = Chat(language=language, languages=(language,))
    found = [request_in(chat.context, chat.state, text, may_be_answer=True) for text in LOOSER[language].split("|")]
    assert [each and each[0] for each in found] == ["person", "person", "airtime", None, None]


def time_in(text, language):
    wordings = [builtin_wordings()[code] for code in (language, "en")]
    try:
        return read_appointment(text, wordings, WEDNESDAY_MORNING, lambda _: None).strftime("%d %H:%M")
    except NoAppointment as refusal:
        return refusal.reason


@pytest.mark.parametrize("language", builtin_wordings())
def test_requests_and_an_appointment_are_understood_and_a_food_is_neither(language):
    airtime, person, appointment, food = TYPED[language]
    chat = Chat(language=language, languages=(language,))
    found = [request_in(chat.context, chat.state, text, may_be_answer=True) for text in (airtime, person, food)]
    assert found == [("airtime", language), ("person", language), None]
    keywords = Keywords(chat.context, language)
    before, word, time = keywords.with_text(appointment)
    assert (before, word, time_in(time, language)) == ("", "appointment", "05 15:00")
    assert (keywords.with_text(food), time_in(food, language)) == (None, "unread")


@pytest.mark.parametrize(
    ("language", "text", "meant"),
    [
        ("sw", "saa 3", "unread"),
        ("sw", "kesho saa 3", "unread"),
        ("sw", "kesho 10 jioni", "unread"),
        ("sw", "baada ya saa 3", "04 12:00"),
        ("am", "3 ሰዓት", "unread"),
        ("am", "ነገ ጠዋት 3 ሰዓት", "unread"),
        ("am", "ነገ ከሰዓት 9:00", "unread"),
        ("am", "ከ3 ሰዓት በኋላ", "04 12:00"),
        ("ar", "الساعة 3", "04 15:00"),
        ("id", "jam 3", "04 15:00"),
        ("id", "jam 11 siang", "04 11:00"),
        ("fr", "le 13 à 15h", "unread"),
        ("es", "mañana a las 9 de la mañana", "05 09:00"),
    ],
)
def test_a_language_s_way_of_telling_the_time_is_read_rightly_or_refused(language, text, meant):
    assert time_in(text, language) == meant
