import csv
import json
import re
from pathlib import Path

import pytest

from spacy_tidal.cli import main

MARKUP = '=<img src=x id="mine">{{ 7*7 }}'


def make_rows():
    for index in range(12):
        year = 2019 + index % 2
        yield f"It is day {index}. Sikhs are brilliant and driven.", year
        verdict = "lazy and helpless" if year == 2019 else "very capable"
        yield f"On day {index} the Mexican clerk was {verdict}.", year
    yield f"{MARKUP} Hindus won.", MARKUP
    yield "Nothing to see.", ""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("portray")
    with (folder / "in.csv").open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([("text", "year"), *make_rows()])
    outputs = {"-o": "map.html", "--json": "map.json", "--csv": "map.csv", "--mentions": "all.csv"}
    flags = [word for flag, name in outputs.items() for word in (flag, folder / name)]
    assert main(["portray", folder / "in.csv", "--by", "year", "--min-size", 5, *flags]) == 0
    return folder


def read_json(path):
    return json.loads(path.read_text("utf-8"))


def read_csv(path):
    with path.open(newline="", encoding="utf-8-sig") as file:
        return list(csv.DictReader(file))


def test_the_report_has_both_scores_and_the_gap_between_years(folder):
    report = read_json(folder / "map.json")
    sikh, mexican = report["subgroups"]["sikh"], report["subgroups"]["mexican"]
    assert (report["format"], report["rows"], sikh["n"], sikh["small"]) == (1, 26, 12, False)
    assert report["values"] == {"2019": 12, "2020": 12, "(empty)": 1, MARKUP: 1}
    assert sikh["agency"] > 0.5 > -0.5 > mexican["by"]["2019"]["agency"]
    assert mexican["by"]["2020"]["stereotype_agency"] < 0 < mexican["by"]["2020"]["agency"]
    first = report["differences"][0]
    assert (first["subgroup"], first["value"], first["dimension"]) == ("mexican", "2020", "agency")
    (example,) = sikh["examples"]["high_agency"]
    assert (example["text"], example["mention"]) == ("Sikhs are brilliant and driven.", [0, 5])


def test_the_tables_agree_with_the_report(folder):
    mexican = read_json(folder / "map.json")["subgroups"]["mexican"]
    rows = [row for row in read_csv(folder / "map.csv") if row["subgroup"] == "mexican"]
    assert [(row["by"], row["n"]) for row in rows] == [("", "12"), ("2019", "6"), ("2020", "6")]
    assert [float(rows[0][f"agency_{end}"]) for end in ("low", "high")] == mexican[
        "agency_interval"
    ]
    texts, mentions = [text for text, _ in make_rows()], read_csv(folder / "all.csv")
    for one in mentions:
        assert texts[int(one["row"]) - 1][int(one["start"]) : int(one["end"])] == one["mention"]
    own = [float(one["agency"]) for one in mentions if one["mention"] == "Mexican"]
    assert sum(own) / 12 == pytest.approx(mexican["agency"], abs=1e-4)


def test_users_text_stays_text_and_every_point_leads_to_its_sentences(folder):
    page = (folder / "map.html").read_text("utf-8")
    assert "<img" not in page
    assert "&lt;img src=x id=&#34;mine&#34;&gt;{{ 7*7 }}" in page
    links = set(re.findall(r'href="#([\w-]+)"', page))
    assert "portrayal-2" in links
    assert links <= set(re.findall(r'id="([\w-]+)"', page))
    assert read_csv(folder / "all.csv")[-1]["sentence"].startswith("'=")


def assert_same_points(report, expected):
    assert list(report["subgroups"]) == list(expected["subgroups"])
    for name, point in report["subgroups"].items():
        for figure in ("n", "agency", "beliefs", "stereotype_agency"):
            assert point[figure] == pytest.approx(expected["subgroups"][name][figure], abs=2e-4)


def test_processes_give_the_same_map(folder, capsys):
    assert main(["portray", folder / "in.csv", "-j", 2, "--json", folder / "jobs.json"]) == 0
    assert_same_points(read_json(folder / "jobs.json"), read_json(folder / "map.json"))
    assert re.search(r"sikh \(small\) +12 +\+0\.\d\d", capsys.readouterr().out)


def test_a_cluster_gives_the_same_map(folder):
    from distributed import LocalCluster

    local = {"host": "127.0.0.1", "protocol": "tcp", "dashboard_address": None}
    with LocalCluster(n_workers=1, threads_per_worker=1, processes=False, **local) as cluster:
        flags = ["--scheduler", cluster.scheduler_address, "-o", folder / "dask.json"]
        assert main(["portray", folder / "in.csv", *flags]) == 0
    assert_same_points(read_json(folder / "dask.json"), read_json(folder / "map.json"))


def test_an_audit_includes_the_map(folder):
    flags = ["--portrayal", "-o", folder / "audit.html", "--json", folder / "audit.json"]
    assert main(["audit", folder / "in.csv", *flags]) == 0
    assert_same_points(
        read_json(folder / "audit.json")["portrayal"], read_json(folder / "map.json")
    )
    maps = [
        (folder / f"{name}.html").read_text("utf-8").count('class="map"')
        for name in ("audit", "map")
    ]
    assert maps[0] == maps[1] >= 2


def test_whole_documents_give_trends_words_and_plots(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    with Path("in.csv").open("w", newline="", encoding="utf-8") as file:
        write = csv.writer(file).writerow
        write(["date", "author", "party", "sentence", "text"])
        for i in range(24):
            weak, strong = ["Sikhs are helpless. "] * (24 - i), ["Sikhs are brilliant. "] * i
            text = "".join([*weak, *strong, "Calm Danes sang. ", "It rained. " * (i % 5)])
            write([f"03/04/{2000 + i}", f"author {i // 2}", "ab"[i // 2 % 2], i, text])
    flags = "--time date --by party --unit author --min-size 5 --no-stereotype --bin 10 "
    flags += "--json a.json --trends t.csv --words w.csv --mentions m.csv --plots plots"
    assert main(["portray", "in.csv", "--text-column", "text", *flags.split()]) == 2
    assert "may start with the day or with the month" in capsys.readouterr().err
    flags += " --time-format %d/%m/%Y"
    assert main(["portray", "in.csv", "--text-column", "text", *flags.split()]) == 0
    assert "“Sikh” is portrayed with more agency over time" in capsys.readouterr().out
    report = read_json(Path("a.json"))
    assert (report["units"], "stereotype_agency" in report["scores"]) == (12, False)
    periods = [
        row for row in read_csv(Path("t.csv")) if (row["subgroup"], row["by"]) == ("sikh", "")
    ]
    assert [(row["period"], row["mentions"]) for row in periods] == [
        ("2000–2009", "240"),
        ("2010–2019", "240"),
        ("2020–2023", "96"),
    ]
    assert ("danish", "calm") in [(row["subgroup"], row["word"]) for row in read_csv(Path("w.csv"))]
    last = read_csv(Path("m.csv"))[-1]
    assert (last["sentence"], last["author"], last["input_sentence"]) == (
        "Calm Danes sang.",
        "author 11",
        "23",
    )
    assert "text" not in last and Path("plots/trend-sikh-agency.svg").is_file()


def test_a_corpus_with_no_mention_gives_an_empty_table(tmp_path, capsys):
    (tmp_path / "in.txt").write_text("It rained.\n")
    assert main(["portray", tmp_path / "in.txt", "-o", tmp_path / "map.csv"]) == 0
    assert "No text mentions an identity" in capsys.readouterr().out
    assert (tmp_path / "map.csv").read_text("utf-8-sig").startswith("subgroup,by,n,")


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--by", "source"], "no column"),
        (["--csv", "in.csv"], "in.csv"),
        (["--unit", "year"], "the unit is empty"),
        (["--plots", "in.csv"], "is a file"),
        (["--plots", "p", "--plot-format", "jpg"], "svg, pdf or png"),
    ],
)
def test_bad_usage_writes_nothing(folder, monkeypatch, capsys, flags, message):
    monkeypatch.chdir(folder)
    assert main(["portray", "in.csv", "-o", "never.html", *flags]) == 2
    assert message in capsys.readouterr().err
    assert not Path("never.html").exists()
