"""The names by which this server may be reached."""

import re
import socket
import time
from dataclasses import dataclass, field
from datetime import datetime
from functools import lru_cache
from ipaddress import ip_address
from typing import NamedTuple
from urllib.parse import urlsplit

import ifaddr

from ukarec.model.errors import UkarecError, quoted

THIS_COMPUTER = "127.0.0.1"
_LOOPBACK = (THIS_COMPUTER, "localhost", "[::1]")
# A laptop may join the hall's network after the server has started.
_SECONDS_BETWEEN_LOOKS = 5
# An address kept for documentation. No network has it, so the way to it is the default route.
_BEYOND_EVERY_NETWORK = ("203.0.113.1", 9)
# Adapters by the names that Linux, macOS and Windows give them.
_VPN = re.compile(r"^(u?tun|tap|wg|ppp|ipsec|zt)|vpn|tunnel|wintun|wireguard|tailscale|zerotier|nordlynx", re.I)
_VIRTUAL_MACHINE = re.compile(r"^(docker|br-|veth|virbr|vmnet|vboxnet|lx[cd]br)|virtualbox|vmware|hyper-v", re.I)


def _address_on_default_route() -> str | None:
    """None on a network with no router. Connecting a UDP socket only looks up the route: nothing is sent."""
    try:
        with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
            probe.connect(_BEYOND_EVERY_NETWORK)
            return str(probe.getsockname()[0])
    except OSError:
        return None


def adapter_names() -> dict[str, str]:
    """The name of the adapter that has each of this computer's network addresses."""
    return {
        ip.ip: adapter.nice_name
        for adapter in ifaddr.get_adapters()
        for ip in adapter.ips
        if isinstance(ip.ip, str) and not ip_address(ip.ip).is_loopback
    }


@lru_cache(maxsize=1)
def _network_addresses(_spell: int) -> tuple[str, ...]:
    adapters = adapter_names()
    routed = _address_on_default_route() if len(adapters) > 1 else None

    def unlikeliness(address: str) -> tuple[bool, ...]:
        return (
            ip_address(address).is_link_local,
            # A VPN may take the default route, and no phone in the hall is on it.
            bool(_VPN.search(adapters[address])),
            address != routed,
            bool(_VIRTUAL_MACHINE.search(adapters[address])),
            # Wi-Fi is most often 192.168, then 10.
            not address.startswith("192.168."),
            not address.startswith("10."),
        )

    return tuple(sorted(sorted(adapters), key=unlikeliness))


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


class Visit(NamedTuple):
    time: datetime
    #: Its address. None for this computer, whose own requests meet no firewall.
    device: str | None


class PhoneAccess(NamedTuple):
    is_shared: bool
    #: Where links send a phone. None if there is nowhere.
    origin: str | None
    #: That origin's name or address, and the first visit to it.
    address: str
    visit: Visit | None
    is_behind_proxy: bool

    @property
    def stamp(self) -> str:
        """Changes whenever a page about this should."""
        return f"{self.is_shared} {self.origin} {self.visit}"


@dataclass
class Reach:
    """Who can reach the server: this computer, its network if `shared`, and a reverse proxy at `public`."""

    shared: bool = False
    public: str | None = None
    #: The address that the secretary picked for phones. It holds while the computer has it.
    chosen: str | None = None
    #: By the name or address that was asked for.
    first_visits: dict[str, Visit] = field(default_factory=dict)

    def note_visit(self, host: str, sender: str) -> None:
        """Keep the first visit at each address. Another device's takes the place of this computer's own."""
        name = _without_port(host.lower())
        first, device = self.first_visits.get(name), None if sender in (THIS_COMPUTER, name) else sender
        if first is None or (device and not first.device):
            self.first_visits[name] = Visit(datetime.now(), device)

    def answers_to(self, host: str) -> bool:
        """Whether a Host header names this server. Any other name may be a web site's, pointed here to read it."""
        name = _without_port(host.lower())
        if name in _LOOPBACK or (self.public and name == _without_port(urlsplit(self.public).netloc)):
            return True
        own = socket.gethostname().lower()
        return self.shared and (name in network_addresses() or name in (own, f"{own.removesuffix('.local')}.local"))

    def phone_access(self, host: str) -> PhoneAccess:
        origin = self.for_phones(host)
        address = urlsplit(origin or "").hostname or ""
        return PhoneAccess(self.shared, origin, address, self.first_visits.get(address), bool(self.public))

    def for_phones(self, host: str) -> str | None:
        """The origin for a link that another device will open, given a request's Host. None if no other can."""
        if self.public:
            return self.public
        if not self.shared:
            return None
        name = _without_port(host)
        port = host.removeprefix(name)
        if self.chosen in network_addresses():
            return f"http://{self.chosen}{port}"
        if name not in _LOOPBACK:
            return f"http://{host}"
        return next((f"http://{address}{port}" for address in network_addresses()), None)


def _without_port(host: str) -> str:
    name, colon, port = host.rpartition(":")
    return name if colon and port.isdigit() else host
