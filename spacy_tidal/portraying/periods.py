"""Reading years and dates, and cutting their span into periods."""

import re
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta
from typing import Any, NamedTuple

import numpy as np

from ..errors import InputError
from ..tables.values import is_missing, quote
from .records import Time

DAYS_A_YEAR = 365.2425
MAX_PERIODS = 1000

_MONTHS = {"month": 1, "quarter": 3, "year": 12, "decade": 120}
_DAYS = {"day": 1, "week": 7}
_LADDER = ("day", "week", "month", "quarter", 1, 2, 5, 10, 20, 25, 50, 100, 500, 2000)
_FORMATS = (
    *("%Y-%m", "%Y/%m/%d", "%d.%m.%Y", "%a %b %d %H:%M:%S %z %Y", "%a, %d %b %Y %H:%M:%S %Z"),
    *(f.replace("M", m) for f in ("M %d, %Y", "%d M %Y", "%d-M-%Y", "M %Y") for m in ("%B", "%b")),
)


def read_time(cell: Any, format: str | None = None) -> Time | None:
    """A year, a date or a Unix time. None if the cell is empty."""
    if is_missing(cell):
        return None
    if isinstance(cell := getattr(cell, "start_time", cell), date):  # of a pandas Period
        return date(cell.year, cell.month, cell.day)
    text = str(cell).strip().removesuffix(".0")
    if not format:
        if re.fullmatch("[0-9]{3,4}", text) and int(text):
            return int(text)
        if stamp := re.fullmatch(r"([0-9]{9,10})([0-9]{3}|\.[0-9]+)?", text):
            return datetime.fromtimestamp(int(stamp[1]), UTC).date()
        with suppress(ValueError):
            return datetime.fromisoformat(text).date()
    for form in [format] if format else _FORMATS:
        with suppress(ValueError, re.error):
            day = datetime.strptime(text, form).date()
            return day.year if set(re.findall("%(.)", form)) <= set("Yy") else day
    if format:
        raise InputError(f"{quote(text)} does not fit --time-format {quote(format)}")
    if re.match(r"\d\d?[/-]\d\d?[/-]\d\d", text):
        raise InputError(
            f"dates such as {quote(text)} may start with the day or with the month; say which, "
            'as in --time-format "%d/%m/%Y" or "%m/%d/%Y"'
        )
    raise InputError(
        f"{quote(text)} is neither a year nor a date such as 2024-03-31; give its form with "
        "--time-format"
    )


def as_time(value: str) -> Time | None:
    """The time that a value plainly is, in a column that was not said to hold times."""
    if value.isdigit() and not re.fullmatch("[12][0-9]{3}", value):
        return None
    with suppress(InputError):
        return read_time(value)
    return None


def day_of(time: Time) -> int:
    return (time if isinstance(time, date) else date(time, 7, 1)).toordinal()


class Bin(NamedTuple):
    """The length of a period: some days, or else some months."""

    days: int
    months: int

    @classmethod
    def read(cls, given: int | str) -> "Bin":
        name = str(given).strip().lower()
        if name in _DAYS or name in _MONTHS:
            return cls(_DAYS.get(name, 0), _MONTHS.get(name, 0))
        if not re.fullmatch("[1-9][0-9]{0,3}", name):
            raise InputError(
                f"--bin is {quote(given)}. Give a number of years, or one of "
                f"{', '.join([*_DAYS, *_MONTHS])}."
            )
        return cls(0, 12 * int(name))

    @classmethod
    def choose(cls, days: np.ndarray, units: np.ndarray, *, whole_years: bool) -> "Bin":
        """The shortest that makes few periods, or up to 24 that hold ten units on average."""
        for length in map(cls.read, _LADDER[4 * whole_years :]):
            index = length.number(days)
            count = index.max() - index.min() + 1
            if count <= 6 or (
                count <= 24 and len(np.unique(units * count + index - index.min())) >= 10 * count
            ):
                break
        return length

    @property
    def name(self) -> str:
        names = {Bin.read(name): name for name in (*_DAYS, "month", "quarter", "year")}
        return names.get(self, f"{self.months // 12} years")

    def number(self, days: Any) -> Any:
        """The number of each day's period. Weeks start on Monday, and decades in a round year."""
        if self.days:
            return (days - 1) // self.days
        months = (np.datetime64("0001-01-01") + (days - 1)).astype("datetime64[M]").astype(int)
        return (months + 1970 * 12) // self.months

    def describe(self, index: int, first: date, last: date) -> dict[str, str]:
        """A period's label and days, cut to the years of the corpus."""
        if self.days:
            start = date.fromordinal(index * self.days + 1)
            end, label = start + timedelta(min(self.days - 1, (date.max - start).days)), str(start)
        else:
            low = max(index * self.months, first.year * 12)
            high = min((index + 1) * self.months, (last.year + 1) * 12)
            start = date(low // 12, low % 12 + 1, 1)
            end = (np.datetime64(high - 1970 * 12, "M") - np.timedelta64(1, "D")).item()
            short = {1: str(start)[:7], 3: f"{start.year} Q{start.month // 3 + 1}"}
            label = short.get(self.months) or span(start.year, end.year)
        return {"period": label, "start": str(start), "end": str(end)}


def span(first: Time, last: Time) -> str:
    if first == last:
        return str(first)
    return f"{first}–{last}" if isinstance(first, int) else f"{first} to {last}"
