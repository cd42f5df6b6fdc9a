"""The addresses at which guests can reach this server, likeliest first."""

import re
import socket
from collections.abc import Iterable
from ipaddress import IPv4Address, ip_address, ip_network
from urllib.parse import urlsplit

import ifaddr

from buzzroom.server.listening import EVERY_ADDRESS
from buzzroom.server.settings import ServerSettings

_NOT_THE_WIFI = re.compile(
    r"^(docker|br-|bridge|veth|virbr|vmnet|vboxnet|lxc|lxd|cni|podman|u?tun|tap|wg|zt|ppp|ipsec|awdl|llw)"
    r"|vpn|virtual|vmware|hyper-v|vethernet|wsl|tailscale|wireguard|zerotier|nordlynx|wintun|anyconnect",
    re.IGNORECASE,
)
_HOME_NETWORKS = [ip_network(network) for network in ("192.168.0.0/16", "10.0.0.0/8", "172.16.0.0/12")]


def rank_interfaces(interfaces: Iterable[tuple[str, str]]) -> list[str]:
    """Orders (adapter name, IPv4 address) pairs: real adapters on home networks, then the rest."""

    def unlikeliness(interface: tuple[str, str]) -> tuple[bool, int]:
        name, address = interface
        homes = (rank for rank, home in enumerate(_HOME_NETWORKS) if IPv4Address(address) in home)
        return bool(_NOT_THE_WIFI.search(name)), next(homes, len(_HOME_NETWORKS))

    usable = [
        (name, ip) for name, ip in interfaces if not (is_this_machine(ip) or IPv4Address(ip).is_link_local)
    ]
    return list(dict.fromkeys(address for _, address in sorted(usable, key=unlikeliness)))


def listening_addresses(settings: ServerSettings, port: int) -> list[str]:
    """Base URLs for guests, going by the settings and this machine's adapters."""
    if settings.public_url:
        has_path = urlsplit(settings.public_url).path
        return [settings.public_url + ("" if has_path else settings.root_path)]
    hosts = [f"[{settings.host}]" if ":" in settings.host else settings.host]
    if settings.host in EVERY_ADDRESS:
        adapters = (
            (a.nice_name, ip.ip) for a in ifaddr.get_adapters() for ip in a.ips if isinstance(ip.ip, str)
        )
        hosts = rank_interfaces(adapters) or ["localhost"]
    return [f"http://{host}:{port}{settings.root_path}" for host in hosts]


def address_by_name(settings: ServerSettings, port: int) -> str | None:
    """This laptop by its name, for a browser that refuses a socket to a bare address."""
    name = socket.gethostname().partition(".")[0].lower()
    is_reachable = (
        settings.host in EVERY_ADDRESS and not settings.public_url and re.fullmatch(r"[a-z0-9-]+", name)
    )
    return f"http://{name}.local:{port}{settings.root_path}" if is_reachable else None


def own_address(settings: ServerSettings, port: int) -> str:
    """The URL for a browser on this machine."""
    if settings.host in EVERY_ADDRESS and not settings.public_url:
        return f"http://localhost:{port}{settings.root_path}/"
    return listening_addresses(settings, port)[0]


def is_this_machine(host: str | None) -> bool:
    try:
        address = ip_address(host or "")
    except ValueError:
        return host == "localhost"
    plain = getattr(address, "ipv4_mapped", None) or address
    return plain.is_loopback or plain.is_unspecified


def is_on_home_network(url: str) -> bool:
    """A bare address, a single word or a private name, over plain HTTP."""
    scheme, _, rest = url.partition("://")
    host = re.sub(r":\d+$", "", rest.partition("/")[0]).strip("[]")
    try:
        return not ip_address(host).is_global
    except ValueError:
        return scheme == "http" and ("." not in host or host.endswith((".local", ".lan", ".home", ".test")))
