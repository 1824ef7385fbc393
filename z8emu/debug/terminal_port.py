"""The debugged firmware's terminal: a pty, served from a thread while the prompt waits."""

import asyncio
import threading
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from pathlib import Path

from z8emu.server.ports.pty import Pty

# Output is kept, so that a terminal which connects late still gets the picture.
_KEPT_LIMIT = 1 << 20
_TYPED_LIMIT = 64  # reads
# Most terminals flush their input just after opening.
_SETTLE = 0.3


class TerminalPort:
    """`write`, `take_typed` and `attached` are for the prompt's thread, the rest for the loop."""

    def __init__(self, link: Path) -> None:
        self.attached = False
        self._loop = asyncio.get_running_loop()
        self._kept = bytearray()
        self._typed: deque[bytes] = deque()
        self._replay: asyncio.TimerHandle | None = None
        self._pty = Pty(link, self)
        self.close: Callable[[], None] = self._pty.close

    def write(self, data: bytes) -> None:
        self._loop.call_soon_threadsafe(self._send, data)

    def take_typed(self) -> bytes:
        return b"".join(self._typed.popleft() for _ in range(len(self._typed)))

    def opened(self, clients: int) -> None:
        if clients == 1:
            self.attached, self._replay = True, self._loop.call_later(_SETTLE, self._catch_up)

    def received(self, data: bytes) -> None:
        if len(self._typed) < _TYPED_LIMIT:
            self._typed.append(data)

    def flushed(self) -> None:
        pass

    def closed(self) -> None:
        self.attached = False
        if self._replay:
            self._replay.cancel()

    def _catch_up(self) -> None:
        self._replay = None
        self._pty.write(bytes(self._kept))

    def _send(self, data: bytes) -> None:
        self._kept += data
        del self._kept[:-_KEPT_LIMIT]
        if self._replay is None and self._pty.unread() < 2 * _KEPT_LIMIT:
            self._pty.write(data)


@contextmanager
def terminal_port(link: Path) -> Iterator[TerminalPort]:
    opened: Future[TerminalPort] = Future()
    finished: Future[None] = Future()

    async def serve() -> None:
        try:
            opened.set_result(port := TerminalPort(link))
        except Exception as error:
            opened.set_exception(error)
            return
        await asyncio.wrap_future(finished)
        port.close()

    thread = threading.Thread(target=asyncio.run, args=(serve(),), daemon=True)
    thread.start()
    try:
        yield opened.result()
    finally:
        finished.set_result(None)
        thread.join()
