"""The lexicon of the counterfactuals is saved with the pipeline, so that training can go on."""

from contextlib import suppress
from typing import Any

from spacy.util import registry

from ...errors import InputError
from ...lexicon import Lexicon, files
from ...models.paths import SAVED, portable
from ..base.member import Member


class SavesPairingLexicon(Member):
    cfg: dict[str, Any]
    pairing: Any

    def _before_saving(self) -> None:
        super()._before_saving()
        source = self._settings().get("counterfactuals", {}).get("lexicon")
        if source != portable(source):
            with suppress(InputError):  # a trained classifier works without its file
                self.cfg["lexicon"] = files.to_stored(Lexicon.load(source))

    def _use_saved_lexicon(self) -> None:
        settings = self._settings() if "lexicon" in self.cfg else {}
        options = dict(settings.get("counterfactuals", {}))
        if SAVED in str(options.get("lexicon")):  # or else it was overridden on loading
            options["lexicon"] = Lexicon(files.from_stored(self.cfg["lexicon"]))
            make = registry.get("misc", options.pop("@misc"))
            self.pairing = make(**options)(settings["strategy"])

    def _settings(self) -> dict[str, Any]:
        nlp = self._nlp
        return {} if nlp is None else nlp.config.interpolate()["components"].get(self.name, {})
