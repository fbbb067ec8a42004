"""Reads parts of a file on a web server, so that zipfile can take a few members of a large wheel."""

from __future__ import annotations

import io
import ssl
import urllib.request
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from _typeshed import WriteableBuffer

BLOCK_BYTES = 512 * 1024
REQUEST_SECONDS = 180


class RemoteFile(io.RawIOBase):
    """Raises OSError unless the server answers requests for ranges."""

    def __init__(self, url: str) -> None:
        self.url = url
        self.context = ssl.create_default_context()
        self.position = 0
        self.size = self.request(0, 0)[1]

    def request(self, first: int, last: int) -> tuple[bytes, int]:
        """The bytes of a range, and the size of the whole file."""
        request = urllib.request.Request(self.url, headers={"Range": f"bytes={first}-{last}"})
        with urllib.request.urlopen(
            request, timeout=REQUEST_SECONDS, context=self.context
        ) as reply:
            if reply.status != 206:
                raise OSError("the server does not send parts of files")
            return reply.read(), int(reply.headers["Content-Range"].rpartition("/")[2])

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        origins = {io.SEEK_SET: 0, io.SEEK_CUR: self.position, io.SEEK_END: self.size}
        self.position = origins[whence] + offset
        return self.position

    def readinto(self, buffer: WriteableBuffer) -> int:
        view = memoryview(buffer)
        end = min(self.position + len(view), self.size)
        data = self.request(self.position, end - 1)[0] if end > self.position else b""
        view[: len(data)] = data
        self.position += len(data)
        return len(data)


def open_remote(url: str) -> io.BufferedReader:
    return io.BufferedReader(RemoteFile(url), BLOCK_BYTES)
