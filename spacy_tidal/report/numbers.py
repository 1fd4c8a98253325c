"""How figures are written for people."""

import math
import re
from collections.abc import Callable, Iterable, Sequence

Style = Callable[[float], str]


def whole(value: float) -> str:
    return f"{value:,.0f}"


def percent(share: float) -> str:
    # A tenth of a point matters only near the ends, where rounding would hide a rare case.
    digits = 1 if 0 < abs(share) < 0.0995 or 0.995 <= share < 1 else 0
    return _minus(f"{share:.{digits}%}")


def points(gap: float) -> str:
    """A difference of shares, in percentage points."""
    return _minus(f"{gap * 100:+.1f}")


def decimal(value: float) -> str:
    return _minus(f"{value:.2f}")


def signed(value: float) -> str:
    return _minus(f"{value:+.2f}")


def score(value: float) -> str:
    """A score or a threshold, to enough digits to tell it from 1, where many of them crowd."""
    nines = -math.ceil(math.log10(1 - value)) if 0.9 < value < 1 else 0
    if 1e-6 <= abs(value) < 1e-4:
        return _minus(f"{value:.7f}")
    return _minus(f"{value:.0f}" if abs(value) >= 1000 else f"{value:.{3 + min(nines, 4)}g}")


def counted(n: int, noun: str) -> str:
    return f"{n:,} {noun}{'' if n == 1 else 's'}"


def _minus(text: str) -> str:
    is_zero = not text.strip("+-0.%")
    return text.lstrip("+-") if is_zero else re.sub("^-", "−", text)


def in_order(values: Iterable[str], stated: Sequence[str] = ()) -> list[str]:
    """As `stated`; any others after those, numbers by size and then words."""
    places = {value: place for place, value in enumerate(stated)}

    def key(value: str) -> tuple[int, float, str]:
        if value in places:
            return 0, places[value], value
        is_number = re.fullmatch(r"-?[0-9]+(\.[0-9]+)?", value)
        return (1, float(value), value) if is_number else (2, 0, value)

    return sorted(values, key=key)
