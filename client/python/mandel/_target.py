"""Turns the address that a user writes into a gRPC target. It looks up no name."""

import ipaddress
import re
from dataclasses import dataclass

from mandel._errors import must

_ADDRESS = re.compile(r"(\[[0-9a-f:.]+\]|[\w.-]+)(?::(\d{1,5}))?", re.ASCII | re.IGNORECASE)


@dataclass(frozen=True)
class Target:
    uri: str
    authority: str
    """The first address, as HOST:PORT."""
    loopback: bool


def parse_target(address: str) -> Target:
    refusal = must("address", "be one HOST:PORT or a comma-separated list of IP:PORT", address)
    places = []
    for item in address.split(","):
        match = _ADDRESS.fullmatch(item.strip())
        if not match or not 0 < (port := int(match[2] or 50051)) < 2**16:
            raise refusal
        places.append((match[1], port))
    host, port = places[0]
    authority = f"{host}:{port}"
    if len(places) == 1 and re.match(r"[^\[]*[a-zA-Z]", host):
        return Target(f"dns:///{authority}", authority, host.lower() == "localhost")
    try:
        ips = [(ipaddress.ip_address(host.strip("[]")), port) for host, port in places]
    except ValueError:
        raise refusal from None
    # A gRPC list has one address family, so IPv4 addresses among IPv6 ones take their mapped form.
    family = max(ip.version for ip, _ in ips)
    forms = {4: "{}" if family == 4 else "[::ffff:{}]", 6: "[{}]"}
    listed = ",".join(f"{forms[ip.version].format(ip)}:{port}" for ip, port in ips)
    return Target(f"ipv{family}:{listed}", authority, all(ip.is_loopback for ip, _ in ips))
