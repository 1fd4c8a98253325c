"""Run some of the ABLE paper's experiments. Each prints its tables and saves them."""

import json
from pathlib import Path
from typing import Annotated

import spacy
import typer

from spacy_tidal.errors import InputError, require_extra

from ..common.running import run
from .abuse import figure4, table6, table7
from .accuracy import table3
from .dataset import GROUP_SCORES
from .distribution import table2
from .geometry import figure1, table4
from .glue import table5
from .group_maps import cao, figure3
from .results import FORMAT
from .study import Study, read_scale
from .task_data import HATE_CORPORA
from .tuning import tune

_ALL = (table2, tune, table3, table4, figure1, figure3, cao, table5, table6, figure4, table7)
EXPERIMENTS = {experiment.__name__: experiment for experiment in _ALL}


def main(
    data: Path,
    experiments: Annotated[list[str], typer.Argument(help=", ".join(EXPERIMENTS))],
    config: Path = Path("configs/able_small.cfg"),
    scale: Annotated[str, typer.Option(help="cpu, paper, or a TOML file of sizes.")] = "cpu",
    group_scores: Path = GROUP_SCORES,
    hate_corpus: Annotated[str, typer.Option(help=" or ".join(HATE_CORPORA))] = "hatexplain",
    gpu_id: int = -1,
    metrics: Annotated[Path, typer.Option(help="Results, and each finished run.")] = Study.metrics,
    models: Path = Study.models,
) -> None:
    for kind, names, known in (
        ("experiment", experiments, EXPERIMENTS),
        ("hate speech corpus", [hate_corpus], HATE_CORPORA),
    ):
        if unknown := [name for name in names if name not in known]:
            raise InputError(f"There is no {kind} {unknown[0]!r}. Choose from {', '.join(known)}.")
    if not config.is_file():
        raise InputError(f"The config {config} does not exist. Name one of configs/able_*.cfg.")
    require_extra("transformers", "Running ABLE's experiments")
    if gpu_id >= 0:
        spacy.require_gpu(gpu_id)
    study = Study(
        data, config, read_scale(scale), metrics, models, group_scores, hate_corpus, gpu_id
    )
    for name in experiments:
        results = EXPERIMENTS[name](study)
        text = "\n".join(result.to_markdown() for result in results)
        record = {"format": FORMAT, "scale": scale, "tables": [r.to_dict() for r in results]}
        study.output(f"{name}.json").write_text(json.dumps(record, indent=1), encoding="utf-8")
        study.output(f"{name}.md").write_text(text, encoding="utf-8")
        print(text, flush=True)


if __name__ == "__main__":
    run(main)
