"""The debugger's commands. Each is a `do_` method, whose docstring is its usage and its help."""

from collections.abc import Callable

from z8emu.debug.commands.base import Lines
from z8emu.debug.commands.outside import Outside
from z8emu.debug.commands.running import Running
from z8emu.debug.commands.showing import Showing
from z8emu.debug.target import Target
from z8emu.debug.views import Views


def commands_for(target: Target, views: Views) -> dict[str, Callable[[str], Lines]]:
    return {
        name.removeprefix("do_"): getattr(group, name)
        for group in (Running(target, views), Showing(target, views), Outside(target, views))
        for name in vars(type(group))
        if name.startswith("do_")
    }
