"""What a socket holds and how it ends, on a real server."""

import random
import socket as sockets
import zlib
from contextlib import ExitStack, suppress

import pytest
from autobahn.websocket.compress import PerMessageDeflate
from websockets.exceptions import ConnectionClosed
from websockets.extensions.permessage_deflate import ClientPerMessageDeflateFactory

from ginricky.hosting.deflate import PrimedDeflate
from ginricky.lib import limits
from tests.hosting.sites import WAIT
from tests.servers import ON_AN_INTEL_MAC
from tests.sockets import connect
from tests.support import start_series

EVERYTHING = '{"type": "sync", "all": true}'
OFFERS = {
    "none": {"compression": None},
    "a browser's": {},
    "no context": {"extensions": [ClientPerMessageDeflateFactory(server_no_context_takeover=True)]},
    "a small window": {"extensions": [ClientPerMessageDeflateFactory(server_max_window_bits=10)]},
}


@pytest.fixture
def anns_socket(server, client_of, ann):
    def opened(**options):
        headers = {"Cookie": f"sessionid={client_of(ann).cookies['sessionid'].value}"}
        url = f"ws://127.0.0.1:{server.port}/ws/"
        return stack.enter_context(connect(url, additional_headers=headers, max_size=None, **options))

    with ExitStack() as stack:
        yield opened


def closing(socket, *messages):
    with pytest.raises(ConnectionClosed) as closed:  # noqa: PT012 - it may close before all are sent
        for message in messages:
            socket.send(message)
        while True:
            socket.recv(WAIT)
    return closed.value.rcvd and (closed.value.rcvd.code, closed.value.rcvd.reason)


def tables(socket):
    socket.send(EVERYTHING)
    return socket.recv(WAIT).partition('<div id="status"')[0]


@pytest.mark.skipif(ON_AN_INTEL_MAC, reason="Sockets are not compressed there.")
def test_every_offer_of_compression_reads_the_same_tables_in_order(anns_socket, ann, bob):
    series = start_series(ann, bob, concurrent_games=15)
    plain, *compressed = [anns_socket(**options) for options in OFFERS.values()]
    expected = tables(plain)
    games = [int(part.partition('"')[0]) for part in expected.split('data-game="')[1:]]
    assert games == sorted(series.games.values_list("pk", flat=True))
    for socket in compressed:
        assert "permessage-deflate" in socket.connection.response.headers["Sec-WebSocket-Extensions"]
        for _ in range(3):
            assert tables(socket) == expected
            socket.send('{"type": "sync"}')  # too short to be compressed
            assert socket.recv(WAIT).startswith('<div id="status"')


def test_a_message_like_the_last_costs_next_to_nothing_and_no_compressor_is_kept():
    server, page = PrimedDeflate(PerMessageDeflate(True, False, True, 0, 0, 0)), zlib.decompressobj(-15)
    noise = random.Random(1).randbytes
    table, sizes = noise(12_000), []
    for message in (table, table[:5000] + b"a move" + table[5000:], noise(100_000) + table, table):
        server.start_compress_message()
        sent = server.compress_message_data(message) + server.end_compress_message()
        assert page.decompress(sent + b"\0\0\xff\xff") == message
        assert server._compressor is None
        assert len(server.sent) <= 16 * 1024
        sizes.append(len(sent))
    assert sizes[0] > 12_000
    assert max(sizes[1], sizes[3]) < 300


@pytest.mark.parametrize("offer", ["none", "a browser's"])
def test_the_limit_on_a_message_is_exact_and_named_compressed_or_not(anns_socket, offer):
    named = (4413, f"The limit is {limits.FRAME_BYTES} bytes a message.")
    socket = anns_socket(**OFFERS[offer])
    socket.send(EVERYTHING.ljust(limits.FRAME_BYTES))
    assert 'id="status"' in socket.recv(WAIT)
    assert closing(socket, EVERYTHING.ljust(limits.FRAME_BYTES + 1)) == named
    assert closing(anns_socket(**OFFERS[offer]), "é" * (limits.FRAME_BYTES // 2 + 1)) == named


def test_a_small_message_that_inflates_hugely_is_refused(anns_socket):
    assert closing(anns_socket(), " " * 20_000_000)[0] == 4413


def test_a_socket_too_many_is_told_the_limit(anns_socket):
    *_, extra = [anns_socket() for _ in range(limits.SOCKETS_PER_PLAYER + 1)]
    assert closing(extra) == (4429, f"The limit is {limits.SOCKETS_PER_PLAYER} sockets a player.")


def test_messages_cannot_pile_up_unanswered(anns_socket, ann, bob):
    start_series(ann, bob, concurrent_games=20)
    socket = anns_socket()

    async def all_at_once():
        for _ in range(300):
            await socket.connection.send(EVERYTHING.ljust(limits.FRAME_BYTES))

    with suppress(ConnectionClosed):
        socket.portal.call(all_at_once)
    code, reason = closing(socket)
    assert code == 4429
    assert f"{limits.UNREAD_BYTES} bytes that wait" in reason


def test_a_socket_that_asks_and_never_reads_is_dropped_and_a_reader_is_not(anns_socket, server, ann, bob):
    start_series(ann, bob, concurrent_games=20)
    line = sockets.socket()
    line.setsockopt(sockets.SOL_SOCKET, sockets.SO_RCVBUF, 4096)
    line.connect(("127.0.0.1", server.port))
    deaf, reader = anns_socket(sock=line, compression=None), anns_socket(compression=None)
    deaf.portal.call(deaf.connection.transport.pause_reading)
    with pytest.raises(ConnectionClosed):  # noqa: PT012
        for _ in range(200):  # 35 MB
            deaf.send(EVERYTHING)
            assert tables(reader)
    assert tables(reader)
