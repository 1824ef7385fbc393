import copy
import errno
import os

import pytest

from tests.chip.rig import UNLOCK, Rig, boot, build
from z8emu.clock import CLOCK_HZ
from z8emu.errors import FirmwareCrash
from z8emu.firmware import flash_path

AT_DATA = "ld r0, #%FE | clr r1"
ERASE = f"{UNLOCK} | ldx FPS, #%7F | ldx FCTL, #%95"
# Adds one to a byte of flash at each start, and copies it to r2.
COUNT_STARTS = f"""{AT_DATA} | ldc r2, @rr0 | inc r2 | {ERASE} | {UNLOCK} | ldc @rr0, r2
    spin: jr spin | ORG %FE00 | DB 0"""


def test_programming_needs_the_keys_and_only_clears_bits():
    chip = boot(f"""{AT_DATA} | clr r2 | ldc @rr0, r2 | {UNLOCK}
        ld r2, #%F3 | ldc @rr0, r2 | ldx %10, #%3F | ld r3, #%10 | ldci @rr0, @r3
        spin: jr spin""")
    assert chip.run(2000).debug.read_program(0xFE00, 2) == b"\x33\xff"


def test_the_status_follows_the_commands_and_anything_else_locks():
    chip = boot("spin: jr spin")
    statuses = [chip.put(FCTL=code) or chip["FSTAT"] for code in (0x8C, 0x73, 0x8C, 0x5E, 0x73, 0)]
    assert statuses == [0, 1, 2, 0, 1, 0]


def test_erasing_clears_one_page_and_stalls_the_cpu_but_not_the_timers():
    chip = boot(f"ldx T0CTL, #%B9 | {ERASE} | ldx r2, T0H | spin: jr spin | ORG %FDFF | DB 1, 2")
    assert chip.run(CLOCK_HZ // 100)[0xE2] == 0
    assert (chip.run(100)[0xE2], chip["FSTAT"]) == (5, 0)
    assert chip.debug.read_program(0xFDFF, 2) == b"\x01\xff"


def test_the_option_byte_protects_flash_from_firmware():
    chip = boot(f"{COUNT_STARTS} | ORG 0 | DB %FE").run(CLOCK_HZ)
    assert chip.debug.read_program(0xFE00, 1) == b"\x00"


def test_rewritten_code_takes_effect_on_this_board_only():
    source = f"""ld r5, #9 | warm: call patched | djnz r5, warm | tmx PBIN, #1 | jr nz, spin
        {UNLOCK} | ld r0, #%20 | ld r1, #1 | ld r2, #%0F | ldc @rr0, r2
        spin: call patched | jr spin | ORG %2000 | patched: ld r4, #%FF | ret"""
    writer, other = boot(source), boot(source)
    writer.set_pin("PB0", False)
    assert (writer.run(2000)[0xE4], other.run(2000)[0xE4]) == (0x0F, 0xFF)
    writer.debug.write_program(0x2001, b"\x03")
    assert writer.run(100)[0xE4] == 0x03


@pytest.fixture
def path(tmp_path):
    return flash_path(tmp_path / "data", boot(COUNT_STARTS).image)


def start(path):
    chip = boot(COUNT_STARTS, path).run(CLOCK_HZ // 10)
    chip.save_flash()
    return chip


def test_what_firmware_writes_survives_a_restart(path):
    assert [start(path)[0xE2] for _ in range(3)] == [1, 2, 3]
    assert list(path.parent.iterdir()) == [path]


def test_flash_is_kept_by_the_contents_of_the_image(tmp_path):
    paths = [flash_path(tmp_path, build(source)) for source in ("nop", "nop ; the same", "halt")]
    assert paths[0] == paths[1] != paths[2]


def test_firmware_that_changes_nothing_writes_no_file(tmp_path):
    boot("spin: jr spin", tmp_path / "saved").run(1000).save_flash()
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda data: data[:-1], "damaged"),
        (lambda data: data + b"\0", "damaged"),
        (lambda data: data[:5000] + b"\0" + data[5001:], "damaged"),
        (lambda data: b"", "damaged"),
        (lambda data: data.replace(b"flash 1", b"flash 12"), "newer z8emu"),
    ],
)
def test_a_file_that_cannot_be_trusted_is_reported_and_left_alone(path, spoil, cause):
    start(path)
    path.write_bytes(spoiled := spoil(path.read_bytes()))
    chip = start(path)
    [notice] = chip.take_notices()
    assert cause in notice
    assert (chip[0xE2], path.read_bytes()) == (1, spoiled)


def test_a_full_disk_loses_nothing_older_and_saving_resumes_later(path, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    start(path)
    older = path.read_bytes()
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", full)
        chip = start(path)
        chip.run(CLOCK_HZ).save_flash()
    assert chip.take_notices() == [f"flash was not saved to {path}: No space left on device"]
    assert (list(path.parent.iterdir()), path.read_bytes()) == ([path], older)
    chip.run(CLOCK_HZ).save_flash()
    assert start(path)[0xE2] == 3


def test_a_restored_snapshot_takes_the_saved_flash_back_with_it(path):
    chip = start(path)
    snapshot = copy.deepcopy(chip)
    chip.reset()
    chip.run(CLOCK_HZ).save_flash()
    snapshot.save_flash()
    assert start(path)[0xE2] == 2


def test_what_a_debugger_programs_is_not_saved_as_this_image(path):
    chip = start(path)
    chip.put(FCTL=0x73, FSTAT=0x8C)
    chip["FCTL"] = 0x63
    chip.save_flash()
    assert start(path)[0xE2] == 2


def test_firmware_that_erased_itself_is_told_which_file_to_delete(tmp_path):
    image, path = build(f"{UNLOCK} | ldx FCTL, #%63"), tmp_path / "saved"
    with pytest.raises(FirmwareCrash):
        (chip := Rig(image, path)).run(CLOCK_HZ)
    chip.save_flash()
    with pytest.raises(FirmwareCrash, match=f"delete {path}"):
        Rig(image, path).run(1)
