"""Workers that read the files themselves give what one process gives."""

import csv
import json
import random

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from spacy_tidal import InputError, audit, portray
from spacy_tidal.corpus import Corpus, Pipeline, Workers, parts
from spacy_tidal.corpus.spread import Spread


def records(count, seed):
    rng = random.Random(seed)
    for number in range(count):
        who = rng.choice(["Sikhs", "Women", "Trains"])
        yield {
            "text": f"{who} were {rng.choice(['brave', 'lazy'])} on day {seed}.{number} of it.",
            "label": rng.choice(["toxic", "fine"]),
            "score": rng.random() / 2 + (who == "Sikhs") / 2,
            "meta": {"site": rng.choice("ab")},
            "year": rng.randint(2000, 2005),
        }


@pytest.fixture
def source(tmp_path):
    (tmp_path / "in").mkdir()
    for seed in range(3):
        rows = list(records(120, seed))
        if seed == 2:
            rows = [{key.title() if key != "meta" else key: r[key] for key in r} for r in rows]
        (tmp_path / "in" / f"{seed}.jsonl").write_text("\n".join(map(json.dumps, rows)) + "\n")
    return tmp_path / "in"


def lengths(pipeline, texts):
    return list(map(len, texts))


def test_only_the_wanted_cells_come_back(source):
    pipeline = Pipeline()
    spread = Spread(Corpus(source, pipeline), pipeline, Workers(2), ["meta.site"])
    found = list(spread.each(lambda row, text: set(row.fields) - {"text"}, lengths))
    texts = [row["text"] for seed in range(3) for row in records(120, seed)]
    assert found == [({"meta.site"}, len(text)) for text in texts]
    assert spread.texts([360, 1, 121]) == {1: texts[0], 121: texts[120], 360: texts[359]}


@pytest.mark.parametrize(
    "arguments",
    [
        {"labels": "label", "positive": "toxic", "scores": "score", "by": "meta.site"},
        {"blocklist": ["lazy"]},
        {"scores": [number / 360 for number in range(360)]},
    ],
)
def test_an_audit_is_the_same_with_its_examples(source, arguments):
    report = audit(source, jobs=2, **arguments).to_dict()
    assert report == audit(source, **arguments).to_dict()
    assert "Sikhs were" in json.dumps(report)


def test_a_map_is_the_same(source):
    arguments = {"time": "year", "by": "meta.site", "fast": True}
    one, two = (portray(source, jobs=jobs, **arguments).to_dict() for jobs in (1, 2))
    assert one == two
    assert one["rows"] == 360


def test_row_groups_keep_their_rows_numbers(tmp_path, monkeypatch):
    monkeypatch.setattr(parts, "_PART_BYTES", 1)
    rows, path = list(records(200, 0)), tmp_path / "x.parquet"
    pq.write_table(pa.Table.from_pylist(rows), path, row_group_size=50)
    assert audit(path, scores="score", jobs=2).to_dict() == audit(path, scores="score").to_dict()
    rows[170]["score"] = None
    pq.write_table(pa.Table.from_pylist(rows), path, row_group_size=50)
    with pytest.raises(InputError, match=r"x\.parquet, row 171"):
        audit(path, scores="score", jobs=2)


def test_broken_rows_are_named_and_set_aside_whole(source, tmp_path):
    with (source / "1.jsonl").open("a") as file:
        file.write('{"text": "Sikhs", "score": "high"}\n{"broken\n{"score": 1}\n')
    with pytest.raises(InputError, match=r"1\.jsonl, row 121"):
        audit(source, scores="score", jobs=2)
    written = []
    for jobs in (1, 2):
        path = tmp_path / f"{jobs}.json"
        audit(source, scores="score", jobs=jobs, skip_bad=True, json=path)
        written.append((path.read_text(), path.with_suffix(".json.bad.jsonl").read_text()))
    assert written[0] == written[1]
    assert written[1][1].count("\n") == 3


def test_another_language_is_still_refused(shared, tmp_path):
    from spacy_tidal.tables import read_table

    rows = list(read_table(shared / "data" / "german" / "gahd.csv.gz"))[:200]
    for half in range(2):
        with (tmp_path / f"{half}.csv").open("w", newline="") as file:
            csv.writer(file).writerows([["text"], *([r.fields["text"]] for r in rows[half::2])])
    with pytest.raises(InputError, match="German"):
        audit(tmp_path, jobs=2)
