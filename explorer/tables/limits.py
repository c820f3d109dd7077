"""Sizes past which a file is refused. They are round choices, not measurements. The manual lists them."""

from explorer.testers.groups import MOST_GROUPS

CATEGORIES = 2_000_000  # twice what a plan covers
COMBINATIONS = 20_000_000  # bounds the memory of a sparse table
SAMPLES = MOST_GROUPS
LINE_BYTES = 4 * 2**20  # a file without line ends must not fill the memory
TEXT_BYTES = 50 * 10**9  # stops a gzip file that unpacks without end
WORKBOOK_BYTES = 10**9  # a sheet is held in memory whole
SHEET_AREA = 5_000_000  # cells from A1 to the furthest one, each of which takes memory
AREA_PER_CELL = 20  # a larger sheet passes if one cell in so many is filled
HEADER_LINE = 1_000_000  # the lines over it are parsed slowly
OBSERVATIONS = 10**15  # float64 holds every sum below this exactly
