"""The private parts of other packages that the site overrides or reaches into.

When a digest differs, read the new source beside our override. Mend the override, or drop it if the
package now has an option for the job. Then write the new digest here and raise the package's bound.
"""

import hashlib
import inspect
import re
import tomllib
from pkgutil import resolve_name

import pytest

from tests.servers import ON_AN_INTEL_MAC, PROJECT

# By the code of ours that depends on them.
DIGESTS = {
    "ginricky.hosting.server:SiteServer": {
        "daphne.server:Server.__init__": "e090af1e26",
        "daphne.server:Server.run": "447c6bd42c",
        "daphne.server:Server.listen_success": "0aa2ef7d71",
        "daphne.server:Server.listen_error": "4fd283e70b",
        "daphne.server:Server.log_action": "24dce8ac12",
        "daphne.server:Server.handle_reply": "9d9dbaea6d",
        "daphne.server:Server.kill_all_applications": "4e1618c6f7",
        "daphne.http_protocol:HTTPFactory.buildProtocol": "35e878a6e0",
        "daphne.ws_protocol:WebSocketFactory": "782de066fb",
        "daphne.cli:CommandLineInterface.run": "039cb21244",
    },
    "ginricky.hosting.size_limits:LimitedRequest": {
        "twisted.web.http:Request.gotLength": "1c389b99da",
        "twisted.web.http:Request.handleContentChunk": "6e942756af",
        "twisted.web.http:Request.requestReceived": "99ca6c5e24",
        "twisted.web.http:HTTPChannel.lineReceived": "b77ec6f211",
        "twisted.web.http:HTTPChannel.allHeadersReceived": "979a9a8410",
    },
    "ginricky.hosting.size_limits:LimitedSocket": {
        "autobahn.websocket.protocol:WebSocketProtocol.sendMessage": "048d6bcf0d",
    },
    "ginricky.hosting.sockets:SiteSocket": {
        "autobahn.websocket.protocol:WebSocketProtocol._connectionMade": "7ac58d8bb6",
        "autobahn.websocket.protocol:WebSocketProtocol._max_message_size_exceeded": "6b5977afbf",
        "autobahn.websocket.protocol:WebSocketProtocol._fail_connection": "00c349e066",
        "autobahn.websocket.protocol:WebSocketProtocol.sendData": "5dcca425b0",
        "daphne.ws_protocol:WebSocketProtocol.onMessage": "826cc86d0e",
        "daphne.ws_protocol:WebSocketProtocol.serverSend": "345f21330d",
        "daphne.ws_protocol:WebSocketProtocol.handle_reply": "5331423b1c",
    },
    "ginricky.hosting.deflate:PrimedDeflate": {
        "autobahn.websocket.protocol:WebSocketProtocol.onFrameData": "b87249b9b4",
        "autobahn.websocket.compress_deflate:PerMessageDeflate": "519117cb5d",
    },
    "ginricky.hosting.pacing:PacedRequest": {
        "daphne.http_protocol:WebRequest.handle_reply": "3e14b239c2",
        "daphne.http_protocol:WebRequest.handle_exception": "e6ae4e5c7f",
        "daphne.http_protocol:WebRequest.finish": "7e03ef03e3",
    },
    "ginricky.hosting.handler:SiteHandler": {
        "django.core.handlers.asgi:ASGIHandler.__init__": "41379d4f4b",
        "django.core.handlers.asgi:ASGIHandler.__call__": "f756809e9c",
        "django.core.handlers.asgi:ASGIHandler.handle": "98faeb5bef",
        "django.core.handlers.asgi:ASGIHandler.send_response": "77eda2b086",
        "django.core.handlers.base:BaseHandler._get_response": "ec767cf1bf",
    },
    "ginricky.lib.prepared:_Statement": {
        "django.db.models.query:ModelIterable.__iter__": "c2a744b8c1",
        "django.db.models.query:RelatedPopulator": "4cc87fb0e1",
    },
    "ginricky.hosting.channel_layers:LocalChannelLayer": {
        "channels.layers:InMemoryChannelLayer._clean_expired": "604032dae1",
        "channels.layers:InMemoryChannelLayer.group_send": "693c3172de",
        "channels.layers:InMemoryChannelLayer.send": "a4dab1cd8a",
        "channels.layers:InMemoryChannelLayer.receive": "e615f8ae40",
    },
    "ginricky.hosting.channel_layers:SharedChannelLayer": {
        "channels_redis.pubsub:RedisPubSubChannelLayer.__getattr__": "b4e95df4c5",
        "channels_redis.pubsub:RedisPubSubLoopLayer.new_channel": "bf1469b4d6",
        "channels_redis.pubsub:RedisPubSubLoopLayer._subscribe_to_channel": "3da2e955db",
        "channels_redis.pubsub:RedisPubSubLoopLayer.receive": "2d3fa7938b",
    },
    "games.live.consumer:PlayerConsumer": {
        "channels.consumer:AsyncConsumer.__call__": "e522387208",
        "channels.consumer:AsyncConsumer.dispatch": "39f34e7d4f",
    },
    "accounts.adapter:AccountAdapter": {
        "allauth.account.adapter:DefaultAccountAdapter._get_login_attempts_cache_key": "58a617b434",
        "allauth.account.adapter:DefaultAccountAdapter.pre_authenticate": "2cf668171a",
    },
}
THEIRS = {name: digest for digests in DIGESTS.values() for name, digest in digests.items()}
DISTRIBUTIONS = {"allauth": "django-allauth", "channels_redis": "channels-redis"}


def has_changed(name):
    """Returns the new digest, or None if it is the one that we know."""
    digest = hashlib.sha256(inspect.getsource(resolve_name(name)).encode()).hexdigest()[:10]
    return None if digest == THEIRS[name] else digest


@pytest.mark.parametrize("name", THEIRS)
def test_what_we_override_is_as_it_was(name):
    if name.startswith("autobahn.") and ON_AN_INTEL_MAC:
        pytest.skip("Its autobahn is one old release, which will not change.")
    assert has_changed(name) is None, __doc__


def test_a_change_is_noticed(monkeypatch):
    def dispatch(self, message):
        return message

    monkeypatch.setattr("channels.consumer.AsyncConsumer.dispatch", dispatch)
    assert has_changed("channels.consumer:AsyncConsumer.dispatch")


@pytest.mark.parametrize("name", DIGESTS)
def test_no_private_method_is_overridden_unwatched(name):
    ours = resolve_name(name)
    overridden = {
        f"{base.__module__}:{base.__name__}.{method}"
        for base in ours.__mro__[1:-1]
        for method, code in vars(ours).items()
        if method.startswith("_") and inspect.isfunction(code) and method in vars(base)
    }
    assert {each for each in overridden if not each.endswith("__init__")} <= DIGESTS[name].keys()


def test_each_of_these_packages_has_an_upper_bound():
    required = tomllib.loads((PROJECT / "pyproject.toml").read_text())["project"]["dependencies"]
    bounded = {re.match(r"[\w-]+", each)[0] for each in required if "<" in each}
    packages = {name.partition(".")[0] for name in THEIRS}
    assert {DISTRIBUTIONS.get(package, package) for package in packages} <= bounded
