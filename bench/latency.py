"""From a key to the first byte of its answer, beside ser2net and socat bridging an echo."""

import contextlib
import os
import random
import shutil
import socket
import subprocess
import tempfile
import time
import tty

from bench.support import percentile, served
from tests.server.harness import PROGRAMS, wait_for

KEYS = 600


def round_trips(fd, keys=(b"j", b"k")):
    """Keys come at uneven moments, so that they do not fall into step with anyone's timer."""
    chance, times = random.Random(1), []
    for n in range(KEYS):
        time.sleep(chance.uniform(0.002, 0.012))
        start = time.perf_counter()
        os.write(fd, key := keys[n % 2])
        while key[-1:] not in os.read(fd, 4096):
            pass
        times.append(time.perf_counter() - start)
    return percentile(times, 0.5), percentile(times, 0.99)


def over_tcp(port, *keys):
    with socket.socket() as connection:
        wait_for(lambda: connection.connect_ex(("127.0.0.1", port)) == 0)
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        time.sleep(0.3)
        return round_trips(connection.fileno(), *keys)


@contextlib.contextmanager
def running(command, **options):
    with subprocess.Popen(command, stderr=subprocess.DEVNULL, **options) as process:
        try:
            yield
        finally:
            process.kill()


def bridged(command_for):
    master, slave = os.openpty()
    tty.setraw(slave)
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    with (
        running(["cat"], stdin=master, stdout=master),
        running(command_for(os.ttyname(slave), port)),
    ):
        return over_tcp(port)


def ser2net():
    with tempfile.NamedTemporaryFile("w", suffix=".yaml") as settings:

        def command(device, port):
            settings.write(
                f"connection: &echo\n  accepter: tcp,127.0.0.1,{port}\n"
                f"  connector: serialdev,{device},115200n81,local\n"
            )
            settings.flush()
            return ["ser2net", "-n", "-u", "-c", settings.name]

        return bridged(command)


def socat():
    return bridged(
        lambda device, port: ["socat", f"TCP-LISTEN:{port},bind=127.0.0.1,nodelay", device]
    )


def main():
    results = {}
    with served(PROGRAMS / "echo.asm", "--tcp", 0, "--telnet", 0, "--pty", "LINK") as server:
        results["z8emu, TCP"] = over_tcp(server.port("tcp"))
        # Telnet shows a screen, so each letter has to replace the last to stay in view.
        results["z8emu, Telnet"] = over_tcp(server.port("telnet"), (b"\rj", b"\rk"))
        results["z8emu, pty"] = round_trips(os.open(server.link, os.O_RDWR | os.O_NOCTTY))
    for peer in ser2net, socat:
        if shutil.which(peer.__name__):
            results[peer.__name__] = peer()
        else:
            print(f"{peer.__name__} is not installed")
    for name, (median, worst) in results.items():
        print(f"{name:14} median {median * 1e3:.3f} ms, 99% within {worst * 1e3:.3f} ms")
    if "ser2net" in results:
        ratio = results["z8emu, TCP"][0] / results["ser2net"][0]
        print(f"z8emu over TCP takes {ratio:.2f} of ser2net's time")


if __name__ == "__main__":
    main()
