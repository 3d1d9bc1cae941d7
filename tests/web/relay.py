"""Stands in for `ssh -L` between two ports of this machine: a link that can be slow, and can break.

python3 tests/web/relay.py PORT MBIT_A_SECOND ROUND_TRIP_MS
"""

import asyncio
import contextlib
import math
import subprocess
import sys
import time

PACKET_BYTES = 4096


class Relay:
    """A process of its own, so that a busy client does not hold it up."""

    def __init__(
        self,
        port: int,
        megabits: float = math.inf,
        round_trip_ms: float = 0,
        own_port: int = 0,
    ) -> None:
        words = map(str, (port, megabits, round_trip_ms, own_port))
        self.process = subprocess.Popen(
            [sys.executable, __file__, *words], stdout=subprocess.PIPE
        )
        assert self.process.stdout
        self.port = int(self.process.stdout.readline())

    def __enter__(self) -> "Relay":  # noqa: PYI034 (Python 3.10 has no Self)
        return self

    def __exit__(self, *_: object) -> None:
        self.process.kill()
        self.process.communicate()


async def carry(
    source: asyncio.StreamReader, sink: asyncio.StreamWriter, rate: float, delay: float
) -> None:
    """Its queue has no limit, so a sender that does not hold back sees its delay grow."""
    packets: asyncio.Queue[tuple[float, bytes]] = asyncio.Queue()

    async def deliver() -> None:
        while True:
            due, packet = await packets.get()
            if due > time.monotonic():
                await asyncio.sleep(due - time.monotonic())
            if sink.is_closing():
                return
            if not packet:  # as ssh does, it leaves the other direction open
                with contextlib.suppress(OSError):
                    sink.write_eof()
                return
            sink.write(packet)

    delivering = asyncio.create_task(deliver())
    free_at = 0.0
    with contextlib.suppress(ConnectionError):
        while packet := await source.read(PACKET_BYTES):
            free_at = max(free_at, time.monotonic()) + len(packet) / rate
            packets.put_nowait((free_at + delay, packet))
    packets.put_nowait((0, b""))
    await delivering


async def main(
    port: float, megabits: float, round_trip_ms: float, own_port: float = 0
) -> None:
    async def join(
        from_page: asyncio.StreamReader, to_page: asyncio.StreamWriter
    ) -> None:
        try:
            from_viewer, to_viewer = await asyncio.open_connection(
                "127.0.0.1", int(port)
            )
        except ConnectionError:
            return to_page.close()
        link = megabits * 1e6 / 8, round_trip_ms / 2e3
        await asyncio.gather(
            carry(from_page, to_viewer, *link), carry(from_viewer, to_page, *link)
        )
        to_viewer.close()
        to_page.close()

    server = await asyncio.start_server(join, "127.0.0.1", int(own_port))
    print(server.sockets[0].getsockname()[1], flush=True)
    await server.serve_forever()


if __name__ == "__main__":
    asyncio.run(main(*map(float, sys.argv[1:])))
