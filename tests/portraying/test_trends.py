from datetime import date, datetime, timedelta

import numpy as np
import pytest

from spacy_tidal import InputError
from spacy_tidal.portraying import PortrayalMap
from spacy_tidal.portraying.periods import Bin, read_time


def test_planted_trends_are_found_and_nothing_else(speeches, report_of):
    report = report_of(speeches, time="year", by="party", unit="term", bin=Bin.read(50))
    found = {(t["subgroup"], t["figure"], t["value"], t["kind"]): t for t in report["trends"]}
    assert found.keys() == {
        *(("hindu", "rate", value, "trend") for value in (None, "Blue", "Red")),
        ("sikh", "warmth", None, "trend"),
        ("sikh", "warmth", "Red", "trend"),
        ("sikh", "warmth", "Red", "gap"),
    }
    warmer = found["sikh", "warmth", "Red", "trend"]
    assert warmer["slope_interval"][0] < 0.6 / 236 < warmer["slope_interval"][1]
    for end in (warmer["early"], warmer["late"]):
        first, last = map(int, end["span"].split("–"))
        assert end["terms"] == {"sikhs": end["mentions"]}
        for example in end["examples"]["random"]:
            year, party, _ = example["about"].split(" · ")
            assert first <= int(year) <= last and party == "Red" and year in example["text"]
    result = PortrayalMap(report)
    assert "Where party is Red, “sikh” is portrayed more warmly over time" in str(result)
    first = result.to_frame("trends").loc["hindu"].iloc[0]
    mentions = sum(len(found) - 1 for found, _ in speeches[:10])
    assert (first["period"], first["end"], first["words"]) == ("1790–1799", "1799-12-31", 1000)
    assert first["rate_low"] < first["rate"] == 10 * mentions < first["rate_high"]


def test_a_column_of_237_years_to_compare_gives_trends(speeches, report_of):
    texts = [(found, {"value": str(one["time"])}) for found, one in speeches]
    report = report_of(texts, by="year")
    assert (report["time"]["column"], report["time"]["bin"]) == ("year", "20 years")
    assert sum(report["values"].values()) == 237 and report["values"]["1800–1819"] == 20
    assert {(t["subgroup"], t["figure"]) for t in report["trends"]} == {
        ("hindu", "rate"),
        ("sikh", "warmth"),
    }
    assert list(report_of(texts[:3], by="year")["values"]) == ["1790", "1791", "1792"]


def test_authors_habits_are_seldom_a_trend_once_they_are_the_unit(mention, report_of):
    random, with_unit, without = np.random.default_rng(0), 0, 0
    for _ in range(30):
        texts = []
        for author in range(30):
            tone, rate, party = random.normal(0, 0.2), random.gamma(2), random.choice(["a", "b"])
            for year in range(1800 + 6 * author, 1806 + 6 * author):
                found = [mention(x) for x in random.normal(tone, 0.1, random.poisson(rate))]
                texts.append((found, {"time": year, "value": party, "unit": str(author)}))
        settings = {"time": "year", "by": "party", "bin": Bin.read(500)}
        report = report_of(texts, unit="author", **settings)
        with_unit += bool(report["trends"] or report["differences"])
        apart = [(found, {**one, "unit": None}) for found, one in texts]
        without += bool(report_of(apart, **settings)["trends"])
    assert with_unit <= 3 and without >= 15


def test_a_party_that_never_names_a_subgroup_has_a_rate_of_zero(mention, report_of):
    texts = [([mention()] * (y % 2), {"time": y, "value": "ab"[y % 2]}) for y in range(1900, 1960)]
    frame = PortrayalMap(report_of(texts, time="year", by="party")).to_frame("trends")
    silent = frame[frame["by"] == "a"]
    assert len(silent) == 6 and silent["agency"].isna().all()
    assert (silent["rate"] == 0).all() and (silent["rate_high"] > 0).all()


def test_a_party_is_not_compared_with_another_era(mention, report_of):
    random = np.random.default_rng(0)
    texts = [
        (
            [mention(random.normal(0.5 * (year >= 1900), 0.1))],
            {"time": year, "value": "old" if year < 1900 else "ab"[year % 2]},
        )
        for year in range(1800, 2000)
    ]
    assert report_of(texts, time="year", by="party")["differences"] == []


@pytest.mark.parametrize(
    ("days", "length", "first", "last"),
    [
        (5, "day", "2023-12-30", "2024-01-03"),
        (100, "week", "2023-12-25", "2024-04-01"),
        (400, "month", "2023-12", "2025-02"),
        (1000, "quarter", "2023 Q4", "2026 Q3"),
    ],
)
def test_dates_get_periods_that_suit_their_span(mention, report_of, days, length, first, last):
    times = [date(2023, 12, 30) + timedelta(day) for day in range(days)] * 2
    report = report_of([([mention()], {"time": time}) for time in [*times, None]], time="date")
    periods = report["time"]["periods"]
    assert (report["time"]["bin"], report["time"]["undated"]) == (length, 1)
    assert (periods[0]["period"], periods[-1]["period"]) == (first, last)
    (series,) = report["subgroups"]["sikh"]["series"]
    for period, point in zip(periods, series["periods"], strict=True):
        assert point["n"] == sum(period["start"] <= str(time) <= period["end"] for time in times)


@pytest.mark.parametrize(
    "cell",
    [
        *("2024-03-04", "2024-03-04T23:30:00-05:00", "2024-03-04 10:00", "2024/03/04", 20240304),
        *("4.3.2024", "March 4, 2024", "4 Mar 2024", "Mon Mar 04 20:19:24 +0000 2024"),
        *(1709550000, 1709550000000, datetime(2024, 3, 4, 10), date(2024, 3, 4)),
    ],
)
def test_dates_as_people_save_them(cell):
    assert read_time(cell) == date(2024, 3, 4)


def test_a_date_that_could_be_misread_needs_its_form():
    assert [read_time(cell) for cell in (1790, 1790.0, " 1790", "", "NA")] == [1790] * 3 + [
        None
    ] * 2
    with pytest.raises(InputError, match="may start with the day or with the month"):
        read_time("03/04/2024")
    assert read_time("03/04/2024", "%m/%d/%Y") == date(2024, 3, 4)
    with pytest.raises(InputError, match="neither a year nor a date"):
        read_time("spring")


def test_bins_that_cannot_work_are_refused(report_of):
    with pytest.raises(InputError, match="Give a number of years"):
        Bin.read("0")
    with pytest.raises(InputError, match="--bin needs a column of years"):
        report_of([([], {"value": "Red"})], by="party", bin=Bin.read(10))
    texts = [([], {"time": date(2020, 1, 1) + timedelta(day)}) for day in range(2000)]
    with pytest.raises(InputError, match="more than 1,000 periods by row 1,001"):
        report_of(texts, time="date", bin=Bin.read("day"))
