"""A chain of APA102 LEDs on SPI0, as on the ReSpeaker HAT, all in one colour."""

from collections.abc import Iterable

from gpiozero import SourceMixin, SPIDevice

Colour = tuple[float, float, float]

DARK: Colour = (0, 0, 0)
START, END = [0] * 4, [0xFF] * 4  # that end frame clocks up to 64 LEDs
HEADER = 0b1110_0000 | 8  # of 31 steps of current: at full, they dazzle


class Apa102(SourceMixin, SPIDevice):  # type: ignore[misc]
    source: Iterable[Colour] | None

    def __init__(self, count: int) -> None:
        self._count = count
        self._colour: Colour | None = None
        super().__init__(port=0, device=1)

    @property
    def value(self) -> Colour | None:
        return self._colour

    @value.setter
    def value(self, colour: Colour) -> None:
        if colour != self._colour:
            self._colour = colour
            blue_first = [round(255 * share) for share in reversed(colour)]
            self._spi.write([*START, *[HEADER, *blue_first] * self._count, *END])

    def close(self) -> None:
        if self._colour is not None and not self.closed:
            self.source = None
            self.value = DARK
        super().close()
