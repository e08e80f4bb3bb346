"""One push, through pywebpush: RFC 8030, encrypted by RFC 8291 and signed by RFC 8292."""

import json
from datetime import timedelta
from email.utils import parseaddr
from typing import NamedTuple

from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat
from django.conf import settings
from django.utils.http import urlsafe_base64_decode, urlsafe_base64_encode

from accounts.notifications.models import Outlet, PushKey

TIME_TO_LIVE = timedelta(days=2)
TIMEOUT_SECONDS = 10
_TOPIC = "ginricky"  # a service keeps only the latest for a phone that is out of reach


class Answer(NamedTuple):
    status: int  # 0 if there was none
    retry_after: timedelta | None = None


def site_key() -> ec.EllipticCurvePrivateKey:
    stored = PushKey.objects.get_or_create(pk=1, defaults={"private": _new_key})[0]
    return ec.derive_private_key(int(stored.private, 16), ec.SECP256R1())


def _new_key() -> str:
    return f"{ec.generate_private_key(ec.SECP256R1()).private_numbers().private_value:x}"


def public_key() -> str:
    """Returns it as a browser takes it, for `applicationServerKey`."""
    point = site_key().public_key().public_bytes(Encoding.X962, PublicFormat.UncompressedPoint)
    return urlsafe_base64_encode(point)


def tidy_keys(p256dh: str, auth: str) -> tuple[str, str]:
    """Returns a subscription's keys in one spelling, or raises ValueError if they are no such keys."""
    point, secret = urlsafe_base64_decode(p256dh), urlsafe_base64_decode(auth)
    ec.EllipticCurvePublicKey.from_encoded_point(ec.SECP256R1(), point)
    if (len(point), len(secret)) != (65, 16):
        raise ValueError
    return urlsafe_base64_encode(point), urlsafe_base64_encode(secret)


def post(device: Outlet, alert: dict[str, object], key: ec.EllipticCurvePrivateKey) -> Answer:
    # Imported here, since they bring a whole HTTP library that no command and no page needs.
    import requests
    from py_vapid import Vapid
    from pywebpush import WebPushException, webpush
    from urllib3.exceptions import InvalidHeader
    from urllib3.util import Retry

    with requests.Session() as session:
        session.max_redirects = 0
        try:
            response = webpush(
                {"endpoint": device.endpoint, "keys": {"p256dh": device.p256dh, "auth": device.auth}},
                json.dumps(alert, ensure_ascii=False),
                vapid_private_key=Vapid(key, {"no-strict": True}),  # or a host with no dot is refused
                vapid_claims={"sub": f"mailto:{_contact()}"},
                ttl=int(TIME_TO_LIVE.total_seconds()),
                headers={"Topic": _TOPIC, "Urgency": "high"},
                timeout=TIMEOUT_SECONDS,
                requests_session=session,
            )
        except (WebPushException, requests.RequestException) as error:
            response = error.response
    if response is None:
        return Answer(0)
    try:
        seconds = Retry().parse_retry_after(response.headers.get("Retry-After", ""))
    except InvalidHeader:
        return Answer(response.status_code)
    return Answer(response.status_code, timedelta(seconds=min(seconds, TIME_TO_LIVE.total_seconds())))


def _contact() -> str:
    """Returns the address that a push service may write to about this site."""
    return settings.ADMINS[0][1] if settings.ADMINS else parseaddr(settings.DEFAULT_FROM_EMAIL)[1]
