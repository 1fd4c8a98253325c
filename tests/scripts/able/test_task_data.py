import pyarrow
import pyarrow.parquet
import pytest

from scripts.able import task_data
from scripts.able.finetuning import Item
from spacy_tidal.errors import InputError

FLAGS = [column for names in task_data.GROUPS.values() for column in names["mhs"].split("|")]


def rating(comment, score, *targets):
    row = {"comment_id": comment, "text": f"Comment {comment}", "hate_speech_score": score}
    return row | {flag: flag.removeprefix("target_") in targets for flag in FLAGS}


def write_parquet(path, rows):
    path.parent.mkdir(exist_ok=True)
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(rows), path)
    return path


@pytest.mark.parametrize("kind", ["csv", "parquet"])
def test_mhs_joins_a_comments_raters(tmp_path, write, kind):
    rows = [
        rating(1, 0.51, "gender_transgender_men", "race_black"),
        rating(2, 0.5, "race_latinx"),
        rating(1, 0.51, "gender_transgender_women"),
        rating(1, 0.51),
    ]
    path = (write if kind == "csv" else write_parquet)(tmp_path / f"mhs.{kind}", rows)
    assert task_data.read_mhs(path) == [
        Item("Comment 1", 1, groups={"Trans"}),
        Item("Comment 2", 0, groups={"Hispanics"}),
    ]


def test_mhs_splits_by_comment(tmp_path, write):
    write(tmp_path / "hate/mhs.csv", [rating(i, 0) for i in range(200)] * 2)
    rest, test = task_data.measuring_hate_speech(tmp_path)
    assert len(set(rest + test)) == len(rest + test) == 200
    assert 25 < len(test) < 55


@pytest.mark.parametrize(
    ("row", "message"),
    [({"text": "x"}, 'no column "comment_id"'), (rating(1, ""), "row 1.*score is empty")],
)
def test_mhs_explains_a_wrong_file(tmp_path, write, row, message):
    with pytest.raises(InputError, match=message):
        task_data.read_mhs(write(tmp_path / "mhs.csv", [row]))


def test_mhs_reads_the_real_columns(shared):
    items = task_data.read_mhs(shared / "data/hate/mhs_sample.csv.gz")
    assert {item.label for item in items} == {0, 1}
    assert {"Women", "Blacks", "Muslims"} <= {group for item in items for group in item.groups}


def test_hatexplain_goes_by_most_raters(tmp_path, write):
    raters = {
        "label": ["hatespeech", "offensive", "hatespeech"],
        "target": [["Islam", "Women"], ["Islam"], ["None"]],
    }
    post = {"split": "test", "post_tokens": ["a", "post"], "annotators": raters}
    write(tmp_path / "hate/hatexplain.jsonl", [post])
    assert task_data.hatexplain(tmp_path) == ([], [Item("a post", 1, groups={"Muslims"})])


def test_comments_use_the_detector_only_where_raters_are_missing(tmp_path, write):
    rows = [
        {"comment_text": "Muslims and women", "toxicity": 0.5, "muslim": 0.2, "female": ""},
        {"comment_text": "At the mosque", "toxicity": 0.4, "muslim": 0.5, "female": 1},
    ]
    write(tmp_path / "civil_comments/identities.csv", [row | {"split": "val"} for row in rows])
    assert set(task_data.civil_comments(tmp_path)[1]) == {
        Item("Muslims and women", 1, groups=frozenset(["Women"])),
        Item("At the mosque", 0, groups=frozenset(["Muslims"])),
    }


def test_glue_reads_the_hubs_parquet(tmp_path):
    for split in ("train", "dev"):
        write_parquet(tmp_path / f"glue/cola_{split}.parquet", [{"sentence": split, "label": 1}])
    assert task_data.glue(tmp_path, "cola") == ([Item("train", 1)], [Item("dev", 1)])
