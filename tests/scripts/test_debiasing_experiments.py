"""Both experiments, end to end, on made-up comments in which one group is mostly insulted."""

import csv
import json
from itertools import product

import pytest

from scripts.debiasing import flips as counterfactual_flips
from scripts.debiasing import rebalance as dataset_debiasing
from scripts.debiasing import sample

TOXIC_SHARES = {"muslim": 0.8, "christian": 0.2, "catholic": 0.2}


@pytest.fixture(scope="module")
def data(tmp_path_factory, root):
    folder = tmp_path_factory.mktemp("data")

    def write(name, header, rows):
        (folder / name).parent.mkdir(exist_ok=True)
        with (folder / name).open("w", newline="") as file:
            csv.writer(file).writerows([header.split(), *rows])

    comments = []
    for (who, share), i in product(TOXIC_SHARES.items(), range(150)):
        toxic = i < 150 * share
        word = "odd" if i % 2 else "vile" if toxic else "kind"
        split = "val" if i % 5 == 0 else "train"
        comments.append((split, f"That {who} writer is {word} {i}", int(toxic)))
    write("civil_comments/identities.csv", "split comment_text toxicity", comments)
    for name in ("tf_clp_keywords", "dixon_identity_terms_50"):
        write(f"templates/{name}.csv", "term", [["muslim"], ["christian"]])
    words = {"kind": "nontoxic", "odd": "nontoxic", "vile": "toxic"}
    phrases = [(words[w], f"{w} {who}") for w, who in product(words, ("muslim", "christian"))]
    write("templates/dixon_en_sentence_templates.csv", "toxicity phrase", phrases)
    (folder / "text").mkdir()
    pool = (json.dumps({"text": f"Muslim traders built town {i}"}) for i in range(20))
    (folder / "text/wikipedia.jsonl").write_text("\n".join(pool))
    config = (root / "configs/textcat_clp_cpu.cfg").read_text()
    (folder / "short.cfg").write_text(config.replace("max_steps = 800", "max_steps = 40"))
    return folder


def test_pairing_cuts_flips(data, capsys):
    counterfactual_flips.main(data, data / "flips.json", data / "short.cfg")
    results = json.loads((data / "flips.json").read_text())
    base, paired = (results["models"][n]["tests"] for n in ("Base", "Both, at weight 1"))
    assert results["unseen_subgroups"] == ["catholic"]
    assert paired["Common terms"]["rate"]["high"] < base["Common terms"]["rate"]["low"]
    assert "| Annotation replacement |" in capsys.readouterr().out


def test_counterfactuals_narrow_the_spread(data):
    dataset_debiasing.main(data, data / "rates.json", data / "rates.png", data / "short.cfg")
    models = json.loads((data / "rates.json").read_text())["models"]
    assert models["None"]["spread"]["religion"]["value"] == pytest.approx(0.6)
    assert models["Counterfactuals and repeats"]["spread"]["religion"]["value"] < 0.3
    assert models["Weights"]["spread"]["religion"]["value"] < 0.02
    assert models["Annotation sourcing"]["shortfall"]["muslim"] > 0
    assert (data / "rates.png").read_bytes().startswith(b"\x89PNG")


def test_a_sample_shows_each_added_row_beside_its_origin(data):
    sample.main(data, data / "sample.jsonl", size=5, tune=True)
    rows = [json.loads(line) for line in (data / "sample.jsonl").read_text().splitlines()]
    assert sum(row["sample"] == "added" for row in rows) == 5
    assert all((row["text"] == row["original"]) == (row["strategy"] == "repeat") for row in rows)
