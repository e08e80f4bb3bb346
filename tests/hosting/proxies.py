"""The files in deploy/, run by the real programs on loopback, with what a host would change changed."""

import os
import socket
import ssl
import subprocess
from contextlib import contextmanager, suppress
from types import SimpleNamespace

from tests.hosting.sites import eventually
from tests.servers import PROJECT, free_port
from tests.stores import program


def has_ipv6():
    with suppress(OSError), socket.socket(socket.AF_INET6) as probe:
        probe.bind(("::1", 0))
        return True
    return False


def _changed(name, changes):
    config = (PROJECT / "deploy" / name).read_text()
    for theirs, ours in changes.items():
        assert theirs in config
        config = config.replace(theirs, ours)
    return config


@contextmanager
def _running(command, folder, port, plain_port, certificate, **environment):
    log = folder / "proxy.log"

    def answers():
        with suppress(OSError), socket.create_connection(("127.0.0.1", port)) as line:
            tls = ssl.create_default_context(cafile=certificate)
            tls.wrap_socket(line, server_hostname="localhost").close()
            return tls

    with (
        log.open("w") as output,
        subprocess.Popen(command, env=os.environ | environment, stdout=output, stderr=output) as process,
    ):
        try:
            tls = eventually(answers)
            assert tls, log.read_text()
            url = f"https://localhost:{port}"
            yield SimpleNamespace(url=url, tls=tls, plain_port=plain_port, log=log, pid=process.pid)
        finally:
            process.kill()


def nginx(folder, port, site_port, mistakes=None):
    command, plain_port = [program("nginx", "nginx"), "-c", folder / "nginx.conf"], free_port()
    request = "req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -addext subjectAltName=DNS:localhost"
    files = ["-keyout", folder / "privkey.pem", "-out", folder / "fullchain.pem"]
    subprocess.run([program("openssl", "openssl"), *request.split(), *files], check=True, capture_output=True)
    on_ipv6 = "listen [::1]" if has_ipv6() else "# listen"
    changes = {
        "/etc/letsencrypt/live/cards.example.com": str(folder),
        "https://cards.example.com": f"https://localhost:{port}",
        "cards.example.com": "localhost",
        "listen 443": f"listen 127.0.0.1:{port}",
        "listen 80": f"listen 127.0.0.1:{plain_port}",
        "listen [::]:443": f"{on_ipv6}:{port}",
        "listen [::]:80": f"{on_ipv6}:{plain_port}",
        "127.0.0.1:8000": f"127.0.0.1:{site_port}",
    }
    config = _changed("nginx.conf", changes | (mistakes or {}))
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    temporary = "".join(f"{kind}_temp_path {folder / kind};" for kind in kinds)
    (folder / "nginx.conf").write_text(
        f"daemon off; master_process off; pid {folder / 'pid'}; error_log stderr; events {{}}\n"
        f"http {{ access_log off; {temporary}\n{config}}}"
    )
    return _running(command, folder, port, plain_port, folder / "fullchain.pem")


def caddy(folder, port, site_port):
    """It signs its own certificates, asks nobody outside, and leaves the machine's trust store alone."""
    plain_port = free_port()
    options = [
        *("admin off", "local_certs", "skip_install_trust", "ocsp_stapling off", "default_bind 127.0.0.1"),
        *(f"https_port {port}", f"http_port {plain_port}", f"storage file_system {folder / 'caddy'}"),
    ]
    (folder / "Caddyfile").write_text(_changed("Caddyfile", {"\n{\n": "\n".join(["\n{", *options, ""])}))
    return _running(
        [program("caddy", "caddy"), "run", "--config", folder / "Caddyfile"],
        folder,
        port,
        plain_port,
        folder / "caddy/pki/authorities/local/root.crt",
        SITE_NAME="localhost",
        SITE_UPSTREAM=f"127.0.0.1:{site_port}",
        **dict.fromkeys(("HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME"), str(folder)),
    )
