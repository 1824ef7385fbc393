from z8emu.images import Image
def is_simulator_build(image: Image) -> bool:
    return False
