"""`z8emu asm`."""

from pathlib import Path

import click

from terminal_client.text import printable
from z8emu.errors import Z8Error


@click.command()
@click.argument("source", type=click.Path(path_type=Path))
@click.option(
    "-o",
    "--output",
    type=click.Path(path_type=Path, allow_dash=True),
    help="Where to write, or - for standard output.  [default: SOURCE with the suffix .hex]",
)
def command(source: Path, output: Path | None) -> None:
    """Assemble eZ8 source to Intel HEX.

    SOURCE is in Zilog's syntax. A .lod is converted, for tools that take only HEX.
    """
    from z8emu.firmware import load_image
    from z8emu.images.files import write_output
    from z8emu.images.intel_hex import write_hex

    image = load_image(source, otherwise=".asm")
    output = output or source.with_suffix(".hex")
    if output.suffix.lower() in (".asm", ".lod"):
        raise Z8Error(f"the output is Intel HEX, so it cannot be called {output}")
    write_output(output, write_hex(image), source)
    if not image.starts:
        click.echo("z8emu: warning: it cannot start without VECTOR RESET = label", err=True)
    if str(output) != "-":
        click.echo(printable(f"{output}: {image.used} bytes of flash"))
