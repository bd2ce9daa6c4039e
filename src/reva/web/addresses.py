"""The addresses under which other devices can reach this server."""

from __future__ import annotations

from ipaddress import ip_address
from urllib.parse import urlsplit

import ifaddr

from reva.core.errors import RevaError

EVERY_INTERFACE = ("0.0.0.0", "::")
_VIRTUAL = ("docker", "br-", "veth", "virbr", "vmnet", "vbox", "tun", "utun", "tailscale", "wg", "bridge")


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host.strip("[]")).is_loopback
    except ValueError:
        return host == "localhost"


def network_addresses() -> list[str]:
    """This machine's IPv4 addresses, those of real network cards first. Nothing is sent to find them."""
    found = [
        (adapter.nice_name.lower().startswith(_VIRTUAL), not ip.ip.startswith("192.168."), ip.ip)
        for adapter in ifaddr.get_adapters()
        for ip in adapter.ips
        if isinstance(ip.ip, str) and not ip.ip.startswith(("127.", "169.254."))
    ]
    return [address for *_, address in sorted(found)]


def origins(host: str, port: int | str) -> list[str]:
    """Where a server listening on `host` answers, the likeliest first."""
    hosts = (network_addresses() or ["127.0.0.1"]) if host in EVERY_INTERFACE else [host]
    return [f"http://{f'[{name}]' if ':' in name else name}:{port}" for name in hosts]


def public_origin(url: str) -> str:
    """`--public-url` as a browser writes it in the Origin header."""
    try:
        parts = urlsplit(url.strip().lower())
        port = parts.port
    except ValueError as error:
        raise RevaError(f"The public URL {url!r} is not an address: {error}.") from None
    if parts.scheme not in ("http", "https") or not parts.hostname or parts.path.strip("/") or parts.username:
        raise RevaError(
            f"The public URL must be a scheme and a host alone, as in https://judging.example, not {url!r}."
        )
    usual = port == {"http": 80, "https": 443}[parts.scheme]
    return f"{parts.scheme}://{parts.netloc.removesuffix(f':{port}') if usual else parts.netloc}"
