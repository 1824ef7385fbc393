import contextlib
from pathlib import Path
from typing import Any

import click

from terminal_client.text import printable, printable_lines
from z8emu.board.report import draw_dots
from z8emu.cli.options import ANALOG, PIN
from z8emu.server.control_client import ControlClient


@click.group()
@click.option("--control", type=Path, metavar="SOCKET", help="As given to `serve`.")
@click.option("--board", type=int, metavar="N", help="From `list`.  [default: the first]")
def command(control: Path | None, board: int | None) -> None:
    """Work the buttons of a running server, and look at its boards."""


def _call(name: str, *arguments: str | int) -> Any:
    group = click.get_current_context().parent
    assert group
    with contextlib.closing(
        ControlClient(group.params["control"], group.params["board"])
    ) as server:
        return server.call(name, *arguments)


@command.command()
@click.argument("button")
def press(button: str) -> None:
    """Tap left, middle or right."""
    _call("press", button)


@command.command()
@click.argument("button")
def hold(button: str) -> None:
    """Hold a button down."""
    _call("hold", button)


@command.command()
@click.argument("button")
def release(button: str) -> None:
    """Let a held button go."""
    _call("release", button)


@command.command()
@click.argument("setting", type=PIN)
def pin(setting: tuple[str, int]) -> None:
    """Drive a pin: PD5=0."""
    _call("pin", *setting)


@command.command()
@click.argument("setting", type=ANALOG)
def analog(setting: tuple[int, int]) -> None:
    """Set an analogue input: 0=512."""
    _call("analog", *setting)


@command.command()
def reset() -> None:
    """Press the reset button."""
    _call("reset")


@command.command()
@click.option("--dots", is_flag=True, help="Draw the LEDs too.")
def marquee(dots: bool) -> None:
    """Print the characters on the LEDs."""
    showing = _call("marquee")
    click.echo(printable(showing["text"]))
    if dots:
        click.echo(draw_dots(showing["dots"]))


@command.command()
def screen() -> None:
    """Print the screen as text."""
    click.echo(printable_lines(_call("screen")))


@command.command("list")
def list_boards() -> None:
    """List the boards, and who is connected to each."""
    for board in _call("list"):
        terminals = ", ".join(board["terminals"]) or "nobody"
        line = "{board}  {program}  {state}  {time:.1f} s  ".format_map(board) + terminals
        click.echo(printable(line))
