"""Commands that look inside the stopped chip."""

from collections.abc import Iterator

from z8emu.debug.commands.base import Commands, Lines, Usage, words_in
from z8emu.debug.values import BYTE, Place, unknown_name
from z8emu.errors import Z8Error
from z8emu.images.image import FLASH_SIZE

_LISTED = 10


class Showing(Commands):
    def do_print(self, text: str) -> Lines:
        """WHAT: show a variable (ball.x, row[2]), a register (r0, rr2, T0CTL) or a sum"""
        if not text:
            raise Usage
        if place := self._values.find(text):
            return [f"{text} = {self._values.show(place)}"]
        value = self._values.evaluate(text)
        return [f"{text} = {value}" + f" (%{value:X})" * (value >= 0)]

    def do_set(self, text: str) -> Lines:
        """WHAT = VALUE: change a variable, a register, an address in RAM, or pc"""
        name, _, value = (part.strip() for part in text.removeprefix("var ").partition("="))
        if not name or not value:
            raise Usage
        if name.lower() == "pc":
            self._debug.pc = self._location(value)
            return self._views.here(as_source=True)
        place = self._place(name)
        self._values.write(place, self._values.evaluate(value))
        return [f"{name} = {self._values.show(place)}"]

    def do_registers(self, text: str) -> Lines:
        """: show the CPU's registers"""
        return self._views.registers()

    def do_x(self, text: str) -> Lines:
        """[flash] WHAT [COUNT]: show memory at a name or an address, in RAM unless told"""
        what, size = words_in(text.removeprefix("flash "), 1, 2)
        in_flash = text.startswith("flash ") and not self._values.find(what)
        # Here a plain number is an address, not a line.
        where = f"*{what}" if what.isdigit() else what
        place = Place("flash", self._location(where), BYTE) if in_flash else self._place(what)
        default = min(max(place.type.size, 16), 256)
        return self._views.memory(
            place._replace(type=BYTE._replace(size=self._count(size, default, FLASH_SIZE)))
        )

    def do_disassemble(self, text: str) -> Lines:
        """[WHERE [COUNT]]: show instructions"""
        where, size = words_in(text, 0, 2)
        address = self._location(where or "pc")
        return self._views.code(address, self._count(size, _LISTED, FLASH_SIZE))

    def do_list(self, text: str) -> Lines:
        """[WHERE]: show the source"""
        line = self._image.line_at(self._location(text or "pc"))
        if line is None:
            raise Z8Error("no source line is known there; try `disassemble`")
        if not self._views.source(line.file):
            raise Z8Error(f"{line.file} was not found; name its folder with --source")
        return self._views.listing(line.file, max(1, line.number - _LISTED // 2), _LISTED + 1)

    def do_backtrace(self, text: str) -> Lines:
        """: show the calls that led here"""
        return self._views.calls()

    def do_info(self, text: str) -> Iterator[str]:
        """TOPIC [TEXT]: list breakpoints, locals, functions or variables"""
        topic, part = words_in(text, 1, 2)
        if "breakpoints".startswith(topic) or "watchpoints".startswith(topic):
            for number, point in self._target.points.items():
                yield f"{number:<3} {'watch' if point.place else 'break'}  {point.title}"
        elif "registers".startswith(topic):
            yield from self._views.registers()
        elif "locals".startswith(topic):
            for name, place in self._values.local_variables().items():
                yield f"{name} = {self._values.show(place)}"
        elif "functions".startswith(topic) or "variables".startswith(topic):
            if not self._image.symbols:
                raise unknown_name("anything", has_symbols=False)
            for symbol in sorted(self._image.symbols.values(), key=lambda symbol: symbol.address):
                if symbol.is_code == topic.startswith("f") and part.lower() in symbol.name.lower():
                    yield f"%{symbol.address:04X}  {symbol.name:<28} {symbol.file}".rstrip()
        else:
            raise Usage
