"""People's ratings that may be trained on: NewsMTSC for warmth, and manifestos for beliefs."""

import re
from pathlib import Path

from ..common.corpora import read_rows
from .rows import Row

# NewsMTSC has three classes, and news is seldom as hostile or as warm as a text can be.
POLARITY = 1.8
# The manifestos' scale ends at 2.
_RATING = 1.5
_POLITICS = re.compile(
    r"liberal|conservat|progressiv|republican|democrat|left|right|relig|christ|church|god|faith"
    r"|tradition|abortion|socialis|feminis",
    re.IGNORECASE,
)


def news(data: Path, split: str) -> list[Row]:
    """A row for each marked person. A sentence with no word of politics or faith has beliefs 0."""
    return [
        Row(
            row["text"],
            None,
            None if _POLITICS.search(row["text"]) else 0,
            POLARITY * target["polarity"],
            (target["start"], target["end"]),
        )
        for row in read_rows(data, "portrayal/newsmtsc.jsonl")
        if row["split"] == split
        for target in row["targets"]
    ]


def manifestos(data: Path, split: str) -> list[Row]:
    """These rate a policy and not a person, so they label the whole sentence."""
    rows = read_rows(data, "portrayal/manifesto_beliefs.csv")
    return [Row(r["text"], None, _RATING * float(r["rating"])) for r in rows if r["split"] == split]
