"""The names by which this server may be reached."""

import socket
import time
from dataclasses import dataclass
from functools import lru_cache
from ipaddress import ip_address
from urllib.parse import urlsplit

import ifaddr

from ukarec.model.errors import UkarecError, quoted

_LOOPBACK = ("127.0.0.1", "localhost", "[::1]")
# A laptop may join the hall's network after the server has started.
_SECONDS_BETWEEN_LOOKS = 5


@lru_cache(maxsize=1)
def _network_addresses(_spell: int) -> tuple[str, ...]:
    found = {ip_address(ip.ip) for adapter in ifaddr.get_adapters() for ip in adapter.ips if isinstance(ip.ip, str)}
    # Wi-Fi is most often 192.168, then 10; 172 is most often a virtual machine's.
    likely = sorted(found, key=lambda ip: (ip.is_link_local, ip.packed[0] != 192, ip.packed[0] != 10, ip))
    return tuple(str(ip) for ip in likely if not ip.is_loopback)


def network_addresses() -> tuple[str, ...]:
    """This computer's addresses on its networks, the likeliest to reach a phone first."""
    return _network_addresses(int(time.monotonic() // _SECONDS_BETWEEN_LOOKS))


def public_origin(url: str) -> str:
    """A reverse proxy's address, spelled as a browser's Origin header spells it."""
    try:
        parts = urlsplit(url.strip().lower())
        usual_port = {"http": 80, "https": 443}[parts.scheme]
        if parts.hostname and parts.netloc.isascii() and not (parts.path.strip("/") or parts.query or parts.username):
            return f"{parts.scheme}://{parts.netloc.removesuffix(f':{usual_port}' if parts.port else ':')}"
    except (KeyError, ValueError):
        pass
    raise UkarecError(f"{quoted(url)} is not the address of a whole site. Write it like https://scores.example.org.")


@dataclass(frozen=True)
class Reach:
    """Who can reach the server: this computer, its network if `shared`, and a reverse proxy at `public`."""

    shared: bool = False
    public: str | None = None

    def answers_to(self, host: str) -> bool:
        """Whether a Host header names this server. Any other name may be a web site's, pointed here to read it."""
        name = _without_port(host.lower())
        if name in _LOOPBACK or (self.public and name == _without_port(urlsplit(self.public).netloc)):
            return True
        own = socket.gethostname().lower()
        return self.shared and (name in network_addresses() or name in (own, f"{own.removesuffix('.local')}.local"))

    def for_phones(self, host: str) -> str | None:
        """The origin for a link that another device will open, given a request's Host. None if no other can."""
        if self.public:
            return self.public
        if not self.shared:
            return None
        name = _without_port(host)
        if name not in _LOOPBACK:
            return f"http://{host}"
        return next((f"http://{address}{host.removeprefix(name)}" for address in network_addresses()), None)


def _without_port(host: str) -> str:
    name, colon, port = host.rpartition(":")
    return name if colon and port.isdigit() else host
