"""Stands in for systemd's notify socket: prints each message after the id of the process that it is from."""
import socket
import struct
import sys

with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as listener:
    listener.setsockopt(socket.SOL_SOCKET, socket.SO_PASSCRED, 1)
    listener.bind(sys.argv[1])
    while True:
        # With no room for it, the descriptor of a barrier is closed, which is what its sender waits for.
        message, extras, _, _ = listener.recvmsg(4096, socket.CMSG_LEN(struct.calcsize("3i")))
        print(struct.unpack("3i", extras[0][2])[0], *message.decode().split(), file=sys.stderr, flush=True)
