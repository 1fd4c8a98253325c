import json

import pytest

from spacy_tidal import agreement


@pytest.fixture
def measure(tmp_path):
    """Agreement on files, each given as CSV text or as a list of records."""

    def run(*contents, **options):
        paths = []
        for number, content in enumerate(contents, 1):
            is_csv = isinstance(content, str)
            paths.append(tmp_path / f"file_{number}.{'csv' if is_csv else 'json'}")
            paths[-1].write_text(content if is_csv else json.dumps(content), "utf-8")
        return agreement(paths, **options)

    return run
