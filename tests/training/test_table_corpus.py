import json

import pytest
import spacy
from spacy.cli.train import train
from spacy.tokens import DocBin

from spacy_tidal.cli import main
from spacy_tidal.errors import InputError
from spacy_tidal.training.table_corpus import make_table_corpus

TABLE = """Comment;Toxic;split;identity_attack
You fool.;0,8;train;0
Sikhs are fools.;1;train;1
Nice day.;0;;0
;0;train;0
Good work.;0;validation;0
Kept for the end.;;test;0
"""


@pytest.fixture
def table(tmp_path):
    (tmp_path / "in.csv").write_text(TABLE, encoding="utf-16")
    return tmp_path / "in.csv"


def read(path, **options):
    return [example.reference for example in make_table_corpus(path, **options)(spacy.blank("en"))]


def test_training_takes_the_training_rows_and_marks_attacks(table):
    docs = read(table, label_column="toxic")
    assert [(doc.text, doc.cats, doc.user_data["identity_attack"]) for doc in docs] == [
        ("You fool.", {"toxic": 1.0}, 0),
        ("Sikhs are fools.", {"toxic": 1.0}, 1),
        ("Nice day.", {"toxic": 0.0}, 0),
    ]


def test_validation_takes_neither_training_nor_test_rows(table):
    assert [doc.text for doc in read(table, label_column="toxic", validation=True)] == [
        "Good work."
    ]


def test_a_named_class_names_the_category_and_a_table_with_no_splits_counts_whole(tmp_path):
    (tmp_path / "in.csv").write_text("text,label\nYou fool.,2\nNice day.,1\n")
    docs = read(tmp_path / "in.csv", positive=2, validation=True)
    assert [doc.cats for doc in docs] == [{"2": 1.0}, {"2": 0.0}]


def test_a_folder_of_docbins_keeps_its_categories(tmp_path):
    doc = spacy.blank("en")("Nice day.")
    doc.cats = {"kind": 1.0, "rude": 0.0}
    DocBin(docs=[doc]).to_disk(tmp_path / "part.spacy")
    assert [found.cats for found in read(tmp_path)] == [doc.cats]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "--vars.label_column"),
        ({"label_column": "split"}, "row 1.*--vars.positive"),
        ({"label_column": "toxic", "train_split": "a"}, "no training rows.*--vars.train_split"),
        ({"label_column": "toxic", "split_column": "Toxic", "validation": True}, "no validation"),
    ],
)
def test_errors_name_the_override_that_settles_them(table, options, message):
    with pytest.raises(InputError, match=message):
        read(table, **options)


def test_debias_train_and_audit_need_no_code_between_them(root, tmp_path):
    sample, balanced = root / "assets" / "sample.csv", tmp_path / "balanced.csv"
    assert main(["debias", sample, "--label-column", "toxic", "-o", balanced]) == 0
    overrides = {
        "paths.train": str(balanced),
        "paths.dev": str(sample),
        "vars.label_column": "toxic",
        "training.max_steps": 40,
        "training.eval_frequency": 40,
    }
    train(root / "configs" / "textcat_clp_cpu.cfg", tmp_path / "model", overrides=overrides)
    model, report = tmp_path / "model" / "model-last", tmp_path / "report.json"
    assert (
        main(["audit", sample, "--label-column", "toxic", "--model", model, "--json", report]) == 0
    )
    assert json.loads(report.read_text("utf-8"))["overall"]["auc"] > 0.95
