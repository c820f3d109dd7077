"""Months, quarters and other periods, which files store as numbers, written as pandas prints them."""

import numpy as np

WEEKDAYS = ("SUN", "MON", "TUE", "WED", "THU", "FRI", "SAT")
# NumPy's unit for each frequency that it names otherwise. The capitals are from before pandas 2.2.
UNITS = {"A": "Y", "H": "h", "min": "m", "T": "m", "S": "s", "L": "ms", "U": "us", "N": "ns"}


def period_label(ordinal: int, frequency: str) -> str:
    """`ordinal` counts the periods from 1970. `frequency` is pandas', such as "M", "Q-DEC" or "15min"."""
    unit, _, last_day = frequency.lstrip("0123456789").partition("-")
    if unit == "Q":
        return f"{1970 + ordinal // 4}Q{ordinal % 4 + 1}"
    if unit == "W":
        end = np.datetime64(7 * ordinal - 4 + WEEKDAYS.index(last_day), "D")
        return f"{end - np.timedelta64(6, 'D')}/{end}"
    if unit == "B":
        return str(np.busday_offset(np.datetime64("1970-01-01"), ordinal))
    start = np.array(ordinal, f"datetime64[{UNITS.get(unit, unit)}]")
    return str(start).replace("T", " ") + (":00" if unit in ("h", "H") else "")
