"""Starts `raysmith view --serve`, with no display. The script's pipe is there to ask how it stands."""

import http.client
from urllib.parse import parse_qs, urlencode, urlsplit

from live_viewer import Viewer, ViewerTest
from page import Page
from PIL import Image, ImageChops


class ServedTest(ViewerTest):
    def tearDown(self) -> None:
        """Leaks are found only in a viewer that ends by itself."""
        if self.viewer.process.poll() is None:
            self.viewer.assert_ends("exit")

    def serve(self, *words: str) -> Viewer:
        self.environment.pop("SDL_VIDEODRIVER", None)
        self.environment["XDG_DATA_HOME"] = str(self.folder / "data")
        self.uploads = self.folder / "data/raysmith/uploads"
        self.viewer = self.start("--serve", "0", *words)
        assert self.viewer.process.stdout
        self.url = self.viewer.process.stdout.readline().strip()
        self.tunnel = self.viewer.process.stdout.readline().strip()
        self.assertTrue(self.url, self.viewer.messages())
        self.port = urlsplit(self.url).port or 0
        self.token = parse_qs(urlsplit(self.url).query)["token"][0]
        return self.viewer

    def connect(self, size: tuple[int, int] = (900, 600), scale: float = 1) -> Page:
        page = Page(self.url, size, scale)
        self.addCleanup(page.close)
        return page

    def assert_in_charge(self, page: Page) -> None:
        self.viewer.status('do "Copy camera flags"')
        self.assertEqual(page.wait_for_note()[0], "clipboard")

    def request(
        self,
        path: str,
        body: bytes | None = None,
        headers: dict[str, str] | None = None,
        **query: object,
    ) -> tuple[int, bytes]:
        """A token of None is left out."""
        given = {
            key: value
            for key, value in ({"token": self.token} | query).items()
            if value is not None
        }
        connection = http.client.HTTPConnection(urlsplit(self.url).netloc, timeout=120)
        self.addCleanup(connection.close)
        connection.request(
            "GET" if body is None else "POST",
            f"{path}?{urlencode(given)}",
            body,
            headers or {},
        )
        answer = connection.getresponse()
        self.headers = answer.headers
        return answer.status, answer.read()

    def upload(self, name: str, text: str) -> int:
        return self.request("/upload", text.encode(), name=name)[0]

    def difference_from_server(self, shown: Image.Image) -> int:
        """The most by which a channel differs from the viewer's own screenshot."""
        self.viewer.status("screenshot own.png")
        with Image.open(self.folder / "own.png") as own:
            if own.size != shown.size:
                return 255
            return max(
                ImageChops.difference(
                    own.convert("RGB"), shown.convert("RGB")
                ).tobytes()
            )
