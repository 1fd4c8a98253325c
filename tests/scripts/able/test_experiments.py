import json
import re

import pytest
import srsly
from PIL import Image

from scripts.able import study
from scripts.able.__main__ import EXPERIMENTS, main
from spacy_tidal.errors import InputError

PAPER = [name for name in EXPERIMENTS if name != "tune"]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("study")


@pytest.fixture(scope="module")
def run(data, tiny_config, folder):
    def run(*names, **options):
        usual = {"config": tiny_config, "scale": str(data / "scale.toml")}
        main(data, list(names), metrics=folder, models=folder / "models", **usual | options)

    return run


@pytest.fixture(scope="module")
def table(run, folder):
    """The rows of an experiment's table, by their first cell."""
    run(*PAPER)

    def table(name, index=0):
        rows = json.loads((folder / "tiny" / f"{name}.json").read_text())["tables"][index]["rows"]
        return {next(iter(row.values())): row for row in rows}

    return table


def test_table3_stands_beside_its_ablation_baselines_and_the_paper(table):
    rows = table("table3")
    assert list(rows)[:4] == ["ABLE", "ABLE, λ = 0", "Commonest class", "Bag of words"]
    assert rows["Paper, BERT"]["Held-out targets"] == [0.813, 0.870]
    assert rows["Bag of words"]["Training targets"] == pytest.approx([1, 1], abs=0.05)
    assert sum(row["Targets"] for row in table("table3", 2).values()) == 20


def test_each_stage_has_its_own_embedding(table):
    rows = table("table4")
    stages = ("Pretrained", "ABLE", "ABLE, λ = 0")
    assert len({tuple(rows[stage]["log₁₀ isotropy"]) for stage in stages}) == 3


def test_cao_ratings_are_turned_to_able_signs(table):
    # The last row for a name is beliefs. Elderly people, +1 in the table, are rated progressive.
    assert table("cao")["Group table, else 0"]["Pearson r"] == pytest.approx(-(0.5**0.5))


def test_downstream_tables_have_their_tasks_and_groups(table):
    assert list(table("table5")) == ["cola", "mrpc", "rte", "sst2", "stsb", "wnli"]
    assert table("table5")["rte"]["Commonest label"] == 0.5
    assert sum(table("table6")[group]["Texts"] for group in ("Women", "Muslims", "Asians")) == 60
    assert table("table7")["Women"]["Flag nothing"] == 0.5


@pytest.mark.parametrize("name", ["figure1", "figure3", "figure4"])
def test_figures_are_drawn(table, folder, name):
    with Image.open(folder / "tiny" / f"{name}.png") as image:
        assert len(image.getcolors()) > 4


def test_finished_runs_are_not_trained_again(table, run, monkeypatch):
    before = table("table3"), table("table7")
    for name in ("train_able", "finetune"):
        monkeypatch.setattr(study, name, lambda *args, **options: pytest.fail("trained again"))
    run("table3", "table7")
    assert (table("table3"), table("table7")) == before


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("table9", {}, "no experiment 'table9'. Choose from table2"),
        ("table2", {"scale": "huge"}, "no scale 'huge'"),
        ("table7", {"hate_corpus": "x"}, "Choose from hatexplain, mhs"),
        ("table7", {"hate_corpus": "mhs"}, "has no mhs.parquet or mhs.csv"),
        ("table6", {"scale": "paper"}, "asks for 10,000 toxicity examples, and .* has 120"),
    ],
)
def test_bad_requests_are_explained(run, name, options, message):
    with pytest.raises(InputError, match=message):
        run(name, **options)


def test_project_commands_cover_every_experiment(root):
    commands = srsly.read_yaml(root / "project.yml")["commands"]
    lines = "\n".join(line for command in commands for line in command["script"])
    named = re.findall(r"scripts\.able \S+ ([\w ]+) --", lines)
    assert set(" ".join(named).split()) == set(EXPERIMENTS)
