"""Compresses a socket's messages against the ones before, without keeping zlib's state between them.

A table differs little from the last. A compressor that is kept takes twice the memory of the rest of a
socket, so each message gets a new one, primed with the bytes that the page still has in its window.
"""

import zlib
from inspect import signature
from typing import Any

from autobahn.websocket.compress import (
    PerMessageDeflate,
    PerMessageDeflateOffer,
    PerMessageDeflateOfferAccept,
)

SHORTEST_BYTES = 512  # a heartbeat's answer goes as it is
_REMEMBERED_BYTES = 16 * 1024  # the largest table, and a little
# The autobahn that Intel Macs get would inflate a message past any limit, so there nothing is compressed.
_LIMITS_INFLATION = "max_output_len" in signature(PerMessageDeflate.decompress_message_data).parameters


def accept_deflate(offers: list[Any]) -> PerMessageDeflateOfferAccept | None:
    for offer in offers:
        if _LIMITS_INFLATION and isinstance(offer, PerMessageDeflateOffer):
            return PerMessageDeflateOfferAccept(offer, request_no_context_takeover=True)
    return None


class PrimedDeflate(PerMessageDeflate):
    sent = b""

    def __init__(self, agreed: PerMessageDeflate) -> None:
        vars(self).update(vars(agreed))

    def start_compress_message(self) -> None:
        self._compressor = zlib.compressobj(wbits=-self.server_max_window_bits, zdict=self.sent)

    def compress_message_data(self, data: bytes) -> bytes:
        if not self.server_no_context_takeover:
            self.sent = (self.sent + data[-_REMEMBERED_BYTES:])[-_REMEMBERED_BYTES:]
        return super().compress_message_data(data)

    def end_compress_message(self) -> bytes:
        data = super().end_compress_message()
        self._compressor = None
        return data

    def end_decompress_message(self) -> None:
        super().end_decompress_message()
        self._decompressor = None
