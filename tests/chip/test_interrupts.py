import pytest

from tests.chip.rig import boot
from z8emu.clock import CLOCK_HZ
from z8emu.isa.names import VECTORS

SOURCES = [name for name, vector in VECTORS.items() if vector >= 8]


def recorder(main):
    """Each handler appends its vector to a list at 200h."""
    handlers = "\n".join(
        f"VECTOR {name} = on_{name} | on_{name}: ld r2, #{vector} | jp note"
        for name, vector in VECTORS.items()
        if name != "RESET"
    )
    note = "note: ldx @rr0, r2 | incw rr0 | iret"
    return boot(f"ld r0, #2 | clr r1 | {main} | spin: jr spin | {handlers} | {note}")


def served(chip):
    names = {vector: name for name, vector in VECTORS.items()}
    return [names[chip[0x200 + n]] for n in range(chip[0xE1])]


def test_equal_levels_are_served_in_the_order_of_their_vectors():
    chip = recorder("ei")
    chip.put(IRQ0=255, IRQ1=255, IRQ2=255, IRQ0ENL=255, IRQ1ENL=255, IRQ2ENL=255)
    assert served(chip.run(2000)) == SOURCES
    assert chip["IRQ0"] == chip["IRQ1"] == chip["IRQ2"] == 0


def test_a_higher_level_goes_first_and_level_zero_waits():
    chip = recorder("ei")
    chip.put(IRQ0=0xC0, IRQ1=0x01, IRQ2=0x01, IRQ0ENL=0x40, IRQ1ENH=1, IRQ2ENH=1, IRQ2ENL=1)
    assert served(chip.run(500)) == ["C0", "P0AD", "TIMER1"]
    assert chip["IRQ0"] == 0x80


@pytest.mark.parametrize("enable", ["ei", "ldx IRQCTL, r4", "popx IRQCTL", "orx IRQCTL, #%80"])
def test_a_waiting_request_is_served_straight_after_the_master_enable_is_set(enable):
    chip = boot(f"""VECTOR ADC = handler | ldx IRQ0ENL, #1 | ld r4, #%80 | ld r5, #3
        again: di | ldx IRQ0, #1 | push r4 | clr r6 | {enable} | ld r6, #1 | djnz r5, again
        spin: jr spin | handler: add r7, r6 | inc r8 | iret""").run(500)
    assert (chip[0xE7], chip[0xE8]) == (0, 3)


def test_a_handler_that_enables_interrupts_can_be_interrupted():
    chip = boot("""VECTOR ADC = outer | VECTOR SPI = inner
        ldx IRQ0ENL, #3 | ei | ldx IRQ0, #1 | spin: jr spin
        outer: ldx IRQ0, #2 | ld r0, #1 | ei | ld r0, #2 | iret
        inner: ld r1, r0 | iret""").run(300)
    assert (chip[0xE0], chip[0xE1], chip["SPL"]) == (2, 1, 0)


def test_atm_holds_interrupts_off_for_three_instructions():
    chip = boot("""VECTOR ADC = handler | ldx IRQ0ENL, #1 | ei
        atm | ldx IRQ0, #1 | inc r0 | inc r0 | inc r0 | spin: jr spin
        handler: ld r1, r0 | iret""").run(200)
    assert chip[0xE1] == 2


@pytest.mark.parametrize(
    ("select", "edge", "pin", "level", "expected"),
    [
        (0, 0, "PA3", False, ["P3AD"]),
        (0, 0, "PD3", False, []),
        (8, 0, "PD3", False, ["P3AD"]),
        (8, 8, "PD3", False, []),
        (8, 8, "PD3", True, ["P3AD"]),
        (0, 0, "PC2", False, ["C2"]),
        (0, 0, "PC2", True, ["C2"]),
        (0, 0, "PC4", False, []),
    ],
)
def test_pins_interrupt_on_the_chosen_edge(select, edge, pin, level, expected):
    chip = recorder("ei")
    chip.set_pin(pin, not level)
    chip.put(IRQPS=select, IRQES=edge, IRQ1=0, IRQ2=0, IRQ1ENL=255, IRQ2ENL=255)
    chip.set_pin(pin, level)
    assert served(chip.run(200)) == expected


def test_halt_waits_for_an_interrupt_and_then_goes_on():
    chip = recorder("ldx IRQ2ENL, #1 | ei | halt | ld r5, #1").run(CLOCK_HZ)
    assert chip.debug.halted
    assert chip[0xE5] == 0
    chip.set_pin("PC0", False)
    assert served(chip.run(100)) == ["C0"]
    assert chip[0xE5] == 1


def test_stop_freezes_the_devices_until_a_chosen_pin_changes():
    chip = boot("""ldx r1, WDTCTL | inc r0 | cp r0, #1 | spin: jr nz, spin
        ldx PFADDR, #5 | ldx PFCTL, #%40 | ldx T0CTL, #%B9 | stop""").run(CLOCK_HZ)
    assert (chip[0xE0], chip[0xE1], chip["T0L"]) == (1, 0x80, 1)
    chip.set_pin("PF7", False)
    assert chip.run(1000)[0xE0] == 1
    chip.set_pin("PF6", False)
    chip.run(1280)
    assert (chip[0xE0], chip[0xE1], chip["T0CTL"], chip["T0L"]) == (2, 0x40, 0xB9, 11)
    assert chip.now == CLOCK_HZ + 2280


def test_the_cpu_registers_and_the_master_enable_outlast_stop_mode():
    chip = boot("ldx PFADDR, #5 | ldx PFCTL, #%40 | scf | ei | stop").run(1000)
    chip.set_pin("PF6", False)
    assert chip.debug.pc == chip.at("start")
    assert [chip[name] for name in ("FLAGS", "RP", "SPH", "IRQCTL")] == [0x80, 0xE0, 0x0F, 0x80]
