"""These are the panel's colours. Amber is up, on and excitatory; blue is down and inhibitory."""

Colour = tuple[int, int, int]

BLACK = (0, 0, 0)
WHITE = (255, 255, 255)
CABINET = (13, 14, 15)
ENAMEL = (62, 82, 85)
CRINKLE = (31, 34, 37)
BAKELITE = (27, 25, 25)
GLASS = (11, 11, 12)
STEEL = (172, 176, 174)
BRASS = (201, 170, 108)
IVORY = (238, 229, 206)
PAPER = (249, 244, 230)
INK = (28, 28, 34)
FADED = (122, 113, 96)
DIM = (176, 184, 178)
AMBER = (255, 176, 54)
FILAMENT = (255, 238, 190)
RUST = (188, 104, 14)
BLUE = (104, 180, 246)
NAVY = (38, 98, 164)
