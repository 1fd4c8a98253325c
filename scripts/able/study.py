"""What the experiments share: the data, the sizes, and models that are trained once."""

import shutil
import tomllib
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import spacy
from spacy.language import Language
from thinc.api import Config

from spacy_tidal.errors import InputError

from .dataset import GROUP_SCORES, AbRow, Labeller, split_by_target
from .finetuning import Item, Recipe, finetune, sample
from .prepare import read_ab_rows, read_labeller, training_rows
from .runs import cached, fingerprint, read_config, train_able

HERE = Path(__file__).parent
PUBLISHED = tomllib.loads((HERE / "published.toml").read_text(encoding="utf-8"))
NO_TRIPLETS = {"components.able_scorer.triplet_weight": 0.0}
# The two sides of Tables 5 to 7: the encoder before ABLE training, and after it.
SIDES = ("before", "after")


@dataclass
class Study:
    data: Path
    config_path: Path
    scale: Mapping[str, Any]
    metrics: Path = Path("metrics/able")
    models: Path = Path("training/able_runs")
    group_scores: Path = GROUP_SCORES
    hate_corpus: str = "hatexplain"
    gpu: int = -1

    @property
    def name(self) -> str:
        return self.config_path.stem

    @property
    def settings(self) -> dict[str, Any]:
        return {**self.scale["able"], **self.scale.get("encoders", {}).get(self.name, {})}

    @cached_property
    def rows(self) -> list[AbRow]:
        return read_ab_rows(self.data, self.group_scores)

    @cached_property
    def labeller(self) -> Labeller:
        return read_labeller(self.data, self.group_scores)

    def config(self, overrides: Mapping[str, Any] | None = None) -> Config:
        return read_config(self.config_path, self.settings.get("overrides", {}) | (overrides or {}))

    def split(self, seed: int = 0) -> tuple[list[AbRow], list[AbRow]]:
        return split_by_target(self.rows, seed)

    def training_rows(self, split: int) -> list[AbRow]:
        return training_rows(self.split(split)[0], self.data, self.labeller, self.config())

    def thin(self, rows: Sequence[AbRow]) -> list[AbRow]:
        """As many sentences of each target as the scale measures on."""
        targets = defaultdict(list)
        for row in rows:
            targets[row.target].append(row)
        size = self.settings.get("per_target")
        return [row for members in targets.values() for row in sample(members, size)]

    def key(self, split: int = 0, overrides: Mapping[str, Any] | None = None) -> str:
        """Names a model by all that it depends on."""
        return f"{self.name}-{fingerprint([self.config(overrides), self.training_rows(split)])}"

    def model(self, split: int = 0, overrides: Mapping[str, Any] | None = None) -> Language:
        folder = self.models / self.key(split, overrides)
        if folder.is_dir():
            return spacy.load(folder)
        nlp = train_able(self.config(overrides), self.training_rows(split), self.gpu)
        nlp.to_disk(draft := _draft_of(folder))
        draft.rename(folder)
        return nlp

    def untrained(self) -> Language:
        nlp = spacy.util.load_model_from_config(self.config(), auto_fill=True)
        scorer_of(nlp).model.initialize()
        return nlp

    def encoder(self, side: str) -> str:
        """A name or folder that Hugging Face loads."""
        if side == "before":
            return str(self.config()["components"]["able_scorer"]["model"]["name"])
        folder = self.models / f"{self.key()}-encoder"
        if not folder.is_dir():
            scorer_of(self.model()).export_encoder(draft := _draft_of(folder))
            draft.rename(folder)
        return str(folder)

    def finetuned(
        self,
        task: str,
        side: str,
        train: Sequence[Item],
        test: Sequence[Item],
        *,
        seed: int,
        regression: bool = False,
    ) -> list[float]:
        """The predictions of one side's encoder, fine-tuned by the scale's recipe for `task`."""
        recipe, encoder = Recipe(**self.scale[task]["recipe"]), self.encoder(side)
        items = [[(item.text, item.pair, item.label) for item in part] for part in (train, test)]
        return cached(
            self.metrics,
            task,
            [encoder, recipe, seed, items],
            lambda: finetune(
                encoder, train, test, recipe, seed=seed, regression=regression, gpu=self.gpu
            ),
        )

    def output(self, name: str) -> Path:
        (self.metrics / self.name).mkdir(parents=True, exist_ok=True)
        return self.metrics / self.name / name


def read_scale(scale: str) -> dict[str, Any]:
    """A file of sizes, by its name in scales/ or by its path."""
    for path in (HERE / "scales" / f"{scale}.toml", Path(scale)):
        if path.is_file():
            try:
                return tomllib.loads(path.read_text(encoding="utf-8"))
            except (tomllib.TOMLDecodeError, UnicodeError) as error:
                raise InputError(f"{path} is not valid TOML: {error}") from None
    raise InputError(f"There is no scale {scale!r}. Name cpu, paper or a TOML file like them.")


def scorer_of(nlp: Language) -> Any:
    return nlp.get_pipe("able_scorer")


def _draft_of(folder: Path) -> Path:
    """Where to write a folder, so that an interrupted run leaves none that looks whole."""
    draft = folder.with_name(f"{folder.name}.part")
    shutil.rmtree(draft, ignore_errors=True)
    draft.mkdir(parents=True)
    return draft
