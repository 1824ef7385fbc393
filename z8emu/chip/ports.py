"""Ports A-H (PS0199, pages 51-61), and the wires from them to interrupts, timers and LEDs."""

from cython import bint, cclass, cfunc, exceptval, final, uint

from z8emu.chip.leds import ROWS, Leds
from z8emu.chip.memory import IRQ0, IRQES, IRQPS, PAADDR
from z8emu.chip.state import Device, State

PORT_A, PORT_B, PORT_C, PORT_D, PORT_E, PORT_F, PORT_G, PORT_H = range(8)
PORT_ADDR, PORT_CTL, PORT_IN, PORT_OUT = range(4)
DIRECTION, ALTERNATE, OPEN_DRAIN, HIGH_DRIVE, STOP_RECOVERY = range(1, 6)

# By port: the pins that exist, and those that a timer or a UART drives as their alternate function.
PINS = b"\xff\xff\xff\xff\xff\xff\xff\x0f"
DRIVEN_PINS = b"\x22\x00\x82\x22\x00\x00\x00\x00"


@cclass
class Listener(Device):
    """A device with an input pin."""

    input_pin: uint

    @cfunc
    def sense(self, level: bint, connected: bint) -> None:
        """Take the pin's level, and whether its port hands it over."""


@final
@cclass
class Ports(Device):
    """A pin is numbered 8 x port + bit. The IN registers always hold the pins' levels."""

    leds: Leds
    settings: bytearray  # by sub-register and then port
    outside: bytearray  # the level that the world gives a pin which the chip does not drive
    driven: bytearray  # the levels that peripherals put out
    listeners: list[Listener]

    def __init__(self, state: State) -> None:
        Device.__init__(self, state)
        self.leds = Leds(state)
        self.outside = bytearray(PINS)
        self.driven = bytearray(PINS)
        self.listeners = []
        for port in range(8):
            self.regs[PAADDR + 4 * port + PORT_IN] = PINS[port]

    @cfunc
    def reset(self) -> None:
        self.settings = bytearray(8 * DIRECTION) + PINS + bytes(8 * (STOP_RECOVERY - DIRECTION))
        for port in range(8):
            base: uint = PAADDR + 4 * port
            self.regs[base + PORT_ADDR] = self.regs[base + PORT_CTL] = 0
            self.regs[base + PORT_OUT] = 0
            self.settle(port)
            self.tell_listeners(port)

    @cfunc
    def write(self, address: uint, value: uint) -> None:
        port: uint = address - PAADDR >> 2
        register: uint = address & 3
        if register == PORT_OUT:
            self.regs[address] = value
            self.settle(port)
        elif register == PORT_ADDR:
            self.regs[address] = value
            self.regs[address + 1] = self.setting(value, port) if value <= STOP_RECOVERY else 0
        elif register == PORT_CTL:
            chosen: uint = self.regs[address - 1]
            if DIRECTION <= chosen <= STOP_RECOVERY and value != self.setting(chosen, port):
                self.regs[address] = self.settings[8 * chosen + port] = value
                self.state.disturbed = True
                self.settle(port)
                self.tell_listeners(port)

    @cfunc
    @exceptval(check=False)
    def setting(self, sub_register: uint, port: uint) -> uint:
        return self.settings[8 * sub_register + port]

    @cfunc
    @exceptval(check=False)
    def levels(self, port: uint) -> uint:
        return self.regs[PAADDR + 4 * port + PORT_IN]

    @cfunc
    @exceptval(check=False)
    def level(self, pin: uint) -> bint:
        return self.levels(pin >> 3) >> (pin & 7) & 1 == 1

    @cfunc
    def report(self, port: uint) -> None:
        self.state.report("P" + "ABCDEFGH"[port], self.levels(port))

    @cfunc
    def put(self, source: bytearray, pin: uint, level: bint) -> None:
        """Set a pin's level in `outside` or in `driven`."""
        mask: uint = 1 << (pin & 7)
        source[pin >> 3] = source[pin >> 3] & (mask ^ 0xFF) | (mask if level else 0)
        self.state.disturbed = True
        self.settle(pin >> 3)

    @cfunc
    def settle(self, port: uint) -> None:
        alternate: uint = self.setting(ALTERNATE, port)
        outputs: uint = (self.setting(DIRECTION, port) | alternate) ^ 0xFF
        values: uint = self.regs[PAADDR + 4 * port + PORT_OUT] & outputs
        if alternate:
            alternate &= DRIVEN_PINS[port]
            outputs |= alternate
            values |= self.driven[port] & alternate
        released: uint = outputs ^ 0xFF | values & self.setting(OPEN_DRAIN, port)
        levels: uint = values & (released ^ 0xFF) | self.outside[port] & released
        if port == PORT_H:
            levels &= 0x0F
        changed: uint = levels ^ self.levels(port)
        if changed:
            self.regs[PAADDR + 4 * port + PORT_IN] = levels
            if self.state.log is not None:
                self.report(port)
            self.pass_on(port, changed, levels)

    @cfunc
    def pass_on(self, port: uint, changed: uint, levels: uint) -> None:
        rising: uint = changed & levels
        if port == PORT_E:
            if rising & 0x80:
                self.clock_matrix(0)
            if rising & 0x20:
                self.clock_matrix(2)
            if rising & 0x40:
                self.clock_matrix(3)
        elif port == PORT_G:
            if rising & 0x80:
                self.clock_matrix(1)
        elif port in (PORT_A, PORT_D):
            chosen: uint = self.regs[IRQPS] if port == PORT_D else self.regs[IRQPS] ^ 0xFF
            self.regs[IRQ0 + 3] |= changed & chosen & (levels ^ self.regs[IRQES] ^ 0xFF)
        elif port == PORT_C:
            self.regs[IRQ0 + 6] |= changed & 0x0F
        if port <= PORT_D:
            self.tell_listeners(port)

    @cfunc
    def clock_matrix(self, matrix: uint) -> None:
        self.leds.latch(matrix, self.levels(PORT_G) & 0x7F | (self.levels(PORT_E) & 0x1F) << ROWS)

    @cfunc
    def tell_listeners(self, port: uint) -> None:
        listener: Listener
        for listener in self.listeners:
            if listener.input_pin >> 3 == port:
                connected: uint = self.setting(ALTERNATE, port) >> (listener.input_pin & 7) & 1
                listener.sense(self.level(listener.input_pin), connected == 1)
