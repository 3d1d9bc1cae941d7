"""A script that does what app/web/page does: it sends input, and decodes every frame."""

import contextlib
import io
import json
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import websocket
from PIL import Image

BACKDROP = "#15161a"
DECODERS = ThreadPoolExecutor(4)


class Closed(Exception):
    """Its arguments are the server's code and reason."""


def decode(file: bytes) -> Image.Image:
    image = Image.open(io.BytesIO(file))
    image.load()
    return image


class Page:
    def __init__(
        self, url: str, size: tuple[int, int] = (900, 600), scale: float = 1
    ) -> None:
        self.link = websocket.create_connection(
            url.replace("http", "ws", 1).replace("/?", "/link?"),
            timeout=120,
            skip_utf8_validation=True,
            http_no_proxy=["127.0.0.1"],
        )
        self.inputs = 0
        self.notes: list[Any] = []
        self.header: Any = {}
        self.is_sharp = False  # the picture's last strip has come without loss
        self.layers = [Image.new("RGB", (0, 0)), Image.new("RGBA", (0, 0))]
        self.send("size", *size, scale)

    def close(self) -> None:
        self.link.shutdown()

    def send(self, *message: object) -> None:
        self.inputs += message[0] != "shown"
        with contextlib.suppress(
            ConnectionError
        ):  # the server's farewell is still to be read
            self.link.send(json.dumps(message))

    def receive(self, seconds: float = 120) -> bytes | None:
        """The next frame, or b"" for a note, or None if nothing came in time."""
        self.link.settimeout(seconds)
        try:
            message = self.link.recv_frame()
        except websocket.WebSocketTimeoutException:
            return None
        finally:
            self.link.settimeout(120)
        kind, data = message.opcode, message.data
        if kind == websocket.ABNF.OPCODE_PING:
            self.link.pong(data)
            return b""
        if kind == websocket.ABNF.OPCODE_CLOSE:
            raise Closed(int.from_bytes(data[:2], "big"), data[2:].decode())
        if kind == websocket.ABNF.OPCODE_TEXT:
            self.notes.append(json.loads(data))
            return b""
        return bytes(data)

    def take(self, frame: bytes) -> tuple[Any, list[Image.Image]]:
        """Sends its receipt, and gives its header and its patches."""
        next_file = 4 + int.from_bytes(frame[:4], "little")
        header = json.loads(frame[4:next_file])
        self.send("shown", header["number"])
        files = []
        for *_, size in header.get("patches", ()):
            files.append(frame[next_file : next_file + size])
            next_file += size
        assert next_file == len(frame)
        return header, list(DECODERS.map(decode, files))

    def show(self, frame: bytes) -> Any:
        header, images = self.take(frame)
        if "patches" not in header:
            return header
        self.header = header
        for index, size in enumerate((header["picture"], header["size"])):
            if list(self.layers[index].size) != size:
                self.layers[index] = Image.new(self.layers[index].mode, size)
        for (layer, x, y, width, height, _), image in zip(header["patches"], images):
            self.layers[layer].paste(image.resize((width, height)), (x, y))
            if layer == 0:
                self.is_sharp = (
                    image.format == "PNG" and y + height == header["picture"][1]
                )
        return header

    def show_until(self, holds: Callable[[], object]) -> None:
        deadline = time.monotonic() + 120
        while not holds():
            assert time.monotonic() < deadline, "the page never showed that"
            if frame := self.receive(0.05):
                self.show(frame)

    def wait_for_note(self) -> Any:
        self.show_until(lambda: self.notes)
        return self.notes.pop(0)

    def wait_for_farewell(self) -> tuple[Any, ...]:
        """The server's code and reason. It sends no receipts, as the server may be gone."""
        try:
            while self.receive() is not None:
                pass
        except Closed as closed:
            return closed.args
        raise AssertionError("no farewell came")

    def screenshot(self) -> Image.Image:
        x, y, width, height = self.header["view"]
        whole = Image.new("RGBA", self.header["size"], BACKDROP)
        whole.paste(self.layers[0].resize((width, height), Image.NEAREST), (x, y))  # type: ignore[attr-defined]
        return Image.alpha_composite(whole, self.layers[1]).convert("RGB")
