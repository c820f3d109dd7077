"""Sizes past which a file is refused. The manual lists them."""

CATEGORIES = 2_000_000
COMBINATIONS = 20_000_000
LINE_BYTES = 4 * 2**20
TEXT_BYTES = 50 * 10**9
WORKBOOK_BYTES = 10**9
OBSERVATIONS = 10**15  # float64 holds every sum below this exactly
