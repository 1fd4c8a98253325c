import os
from pathlib import Path

import pytest
from hypothesis import settings

ROOT = Path(__file__).parent.parent

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def root():
    return ROOT


@pytest.fixture(scope="session")
def shared():
    """The folder of public corpora beside the checkout."""
    folder = ROOT.parent / "shared"
    if not (folder / "data").is_dir():
        pytest.skip("needs the corpora in ../shared/data")
    return folder


@pytest.fixture(scope="session")
def english_name():
    import spacy

    if not spacy.util.is_package("en_core_web_sm"):
        pytest.skip("needs en_core_web_sm: python -m spacy download en_core_web_sm")
    return "en_core_web_sm"


@pytest.fixture
def english(english_name):
    """A fresh en_core_web_sm, free to be changed."""
    import spacy

    return spacy.load(english_name)


@pytest.fixture(scope="session")
def nlp():
    """The default detector on a blank pipeline. Tests share it, so leave it as it is."""
    import spacy

    nlp = spacy.blank("en")
    nlp.add_pipe("tidal_matcher")
    nlp.add_pipe("person_disambiguator")
    return nlp


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    """In CI, a skip would hide a missing install step."""
    report = yield
    if report.skipped and os.environ.get("CI") and not item.get_closest_marker("gpu"):
        report.outcome = "failed"
        report.longrepr = f"only GPU tests may skip in CI: {report.longrepr}"
    return report


def pytest_make_parametrize_id(val):
    """Archives hold the time, and every process must give a test the same name."""
    return "bytes" if isinstance(val, bytes) else None
