"""A browser's window, which notes what goes wrong in it and can be emptied for the next test."""

import re

_SIZE = {"width": 1280, "height": 720}
# Firefox reports a failed connection as an error of the page, though no script failed.
_FAILED_CONNECTION = re.compile("establish a conn|was interrupted")


class Window:
    def __init__(self, browser):
        self._context = browser.new_context(viewport=_SIZE)
        self._troubles = []
        self._context.on("weberror", lambda error: self._troubles.append(error.error))
        self._context.on("request", self._note_request)
        self._context.on("console", self._note_line)
        self.page = self._context.new_page()

    def _note_request(self, request):
        if not request.url.startswith(("http://127.0.0.1:", "blob:", "data:")):
            self._troubles.append(request.url)

    def _note_line(self, line):
        if "Content Security" in line.text:
            self._troubles.append(line.text)

    def take_troubles(self):
        troubles, self._troubles = self._troubles, []
        return [one for one in troubles if not _FAILED_CONNECTION.search(str(one))]

    def empty(self, url):
        """Undo a test's tabs, routes and size, and forget what the pages at `url` have stored."""
        for tab in self._context.pages:
            if tab is not self.page:
                tab.close()
        self.page.unroute_all()
        if self.page.viewport_size != _SIZE:
            self.page.set_viewport_size(_SIZE)
        # The picture has the pages' origin, and no script that could store something again.
        self.page.goto(f"{url}/play/icon.svg")
        self.page.evaluate("localStorage.clear()")

    def close(self):
        self._context.close()
