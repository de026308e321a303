"""The dashboard on a loopback port, in a thread of its own, and a visitor with no browser."""

import re
import socket
import threading
import time
from contextlib import contextmanager

import httpx

from bot.app import create_app
from bot.store.base import system_clock
from testkit.live import server_for
from testkit.turns import default_context

PASSWORD = "correct horse battery"


def wait_until(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline, "it did not happen"
        time.sleep(0.02)


@contextmanager
def serving(settings, clock=system_clock):
    """Gives the dashboard's address and the worker's service."""
    app = create_app(settings, default_context(), clock)
    server = server_for(app)
    with socket.create_server(("127.0.0.1", 0)) as listener:
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        try:
            wait_until(lambda: server.started or not thread.is_alive())
            yield f"http://127.0.0.1:{listener.getsockname()[1]}/dashboard/", app.state.worker
        finally:
            server.should_exit = True
            thread.join()


class Visitor(httpx.Client):
    def __init__(self, url):
        super().__init__(base_url=url, follow_redirects=True, timeout=60, trust_env=False, verify=False)

    def submit(self, page, to=None, **form):
        return self.post(to or page, data=self.open_form(page) | form)

    def open_form(self, page):
        """What each of the page's forms sends unasked."""
        return dict(re.findall(r'name="(token|seen)" value="([^"]*)"', self.get(page).text))

    def log_in(self, name="supervisor", password=PASSWORD):
        return self.submit("login", name=name, password=password)

    def read(self, page):
        """The page's words, without its markup."""
        response = self.get(page)
        assert response.status_code == 200
        return " ".join(re.sub(r"<[^>]*>", " ", response.text.partition("<main>")[2]).split())
