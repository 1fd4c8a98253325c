"""How often the 95% intervals of `spacy_tidal.agreement` hold the true value, in simulation."""

import numpy as np

from spacy_tidal import agreement

PREVALENCE = np.array([0.6, 0.3, 0.1])
# A rater gives the true label with this chance, and otherwise any label.
CARE = 0.7
RATERS, SKIPPED, STUDIES = 3, 0.2, 1000


def true_values() -> dict[str, float]:
    labels = len(PREVALENCE)
    confusion = CARE * np.eye(labels) + (1 - CARE) / labels
    percent = float(PREVALENCE @ (confusion**2).sum(axis=1))
    shares = PREVALENCE @ confusion
    chances = {"alpha": shares @ shares, "ac1": shares @ (1 - shares) / (labels - 1)}
    return {"percent": percent} | {k: (percent - c) / (1 - c) for k, c in chances.items()}


def simulate(random: np.random.Generator, items: int) -> np.ndarray:
    shape = (RATERS, items)
    truth = random.choice(len(PREVALENCE), items, p=PREVALENCE)
    given = np.where(random.random(shape) < CARE, truth, random.choice(len(PREVALENCE), shape))
    return np.where(random.random(shape) < SKIPPED, np.nan, given)


def main() -> None:
    random = np.random.default_rng(0)
    for items in (15, 50, 300):
        results = [agreement(simulate(random, items).tolist()) for _ in range(STUDIES)]
        for name, truth in true_values().items():
            intervals = (getattr(result, f"{name}_interval") for result in results)
            held = sum(bool(ends) and ends[0] <= truth <= ends[1] for ends in intervals)
            print(f"{items} items, {name}: {held / STUDIES:.3f}")


if __name__ == "__main__":
    main()
