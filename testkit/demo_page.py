"""The demo page as a visitor uses it: by what she sees, never by the server's answers."""

from playwright.sync_api import expect

from bot.providers.render import Button, Rendered

expect.set_options(timeout=20_000)


class DemoPage:
    def __init__(self, page, url):
        self.page = page
        self.log = page.get_by_role("log")
        self.box = page.get_by_role("textbox", name="Message")
        self.bots, self.hers = page.locator(".message.bots"), page.locator(".message.hers")
        self.rows = page.locator("#sheet-rows button")
        page.goto(url)
        self.settle()

    def settle(self):
        expect(self.log).to_have_attribute("aria-busy", "false")

    def choose(self, channel, **choices):
        self.page.get_by_role("radio", name=channel).check()
        for label, value in choices.items():
            self.page.get_by_label(label.capitalize(), exact=True).select_option(value)
        self.settle()

    def type(self, text):
        self.box.fill(text)
        self.box.press("Enter")
        self.settle()

    def read(self):
        """The last message. A button's payload is its place. A list is opened, as she would have to."""
        message = self.bots.last
        text = message.locator(".words").inner_text()
        if message.locator("[aria-haspopup]").count():
            message.locator("[aria-haspopup]").click()
            labels = [row.split("\n")[-1] for row in self.rows.all_inner_texts()]
        else:
            labels = message.locator(".menu button").all_inner_texts()
        return Rendered(text, tuple(Button(label, str(place)) for place, label in enumerate(labels)))

    def answer(self, reply):
        is_list = self.rows.first.is_visible()
        if reply.payload is None:
            self.page.keyboard.press("Escape")
            expect(self.page.locator("#app")).not_to_have_attribute("inert", "")
            self.type(reply.text)
        else:
            (self.rows if is_list else self.bots.last.locator(".menu button")).nth(int(reply.payload)).click()
            self.settle()

    def figure(self, name):
        return self.page.locator(".figures div", has_text=name).locator("dd")
