"""Delays each packet to and from some loopback ports: delay.py MILLISECONDS PORT...

A proxy would acknowledge for the far end, and hide what a round trip does to a small send buffer. So the packets are
routed into a TUN device, and written back later. It changes the routes, so run it in a network namespace of its own.
It ends with its standard input.
"""
import collections
import fcntl
import os
import select
import struct
import subprocess
import sys
import time

TUNSETIFF, IFF_TUN, IFF_NO_PI = 0x400454CA, 0x1, 0x1000
delay_seconds = float(sys.argv[1]) / 1000

tun = os.open("/dev/net/tun", os.O_RDWR)
fcntl.ioctl(tun, TUNSETIFF, struct.pack("16sH", b"far", IFF_TUN | IFF_NO_PI))
for name, value in {"far/route_localnet": 1, "far/accept_local": 1, "far/rp_filter": 0, "all/rp_filter": 0}.items():
    with open(f"/proc/sys/net/ipv4/conf/{name}", "w") as setting:
        setting.write(str(value))
commands = [
    "link set far mtu 9000 txqueuelen 10000 up",
    "route add default dev far src 127.0.0.1 table 7",
    "rule add pref 100 lookup local",
    "rule del pref 0",
    *(f"rule add pref 10 iif lo ipproto tcp {end} {port} lookup 7" for port in sys.argv[2:] for end in ("sport", "dport")),
]
for command in commands:
    subprocess.run(["ip", *command.split()], check=True)
print("ready", flush=True)

packets = collections.deque()
while True:
    wait_seconds = max(0, packets[0][0] - time.monotonic()) if packets else None
    readable = select.select([tun, sys.stdin], [], [], wait_seconds)[0]
    if sys.stdin in readable:
        break
    if tun in readable:
        packets.append((time.monotonic() + delay_seconds, os.read(tun, 65536)))
    while packets and packets[0][0] <= time.monotonic():
        os.write(tun, packets.popleft()[1])
