"""Write the trained part of a component as the file that its `weights` setting takes."""

from pathlib import Path

import spacy

from .running import run


def main(pipeline: Path, component: str, output: Path) -> None:
    spacy.load(pipeline).get_pipe(component).save_weights(output)  # type: ignore[attr-defined]
    print(f"{output}: {output.stat().st_size / 1e6:.1f} MB")


if __name__ == "__main__":
    run(main)
