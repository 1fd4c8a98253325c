import pytest

from spacy_tidal.annotating.journal import Journal
from spacy_tidal.annotating.run import _fingerprint
from spacy_tidal.corpus import Pipeline, Workers

TEXTS = [f"text {n}" for n in range(50)]


def run(function, texts, journal):
    return [r for _, r in Workers().each(function, texts, Pipeline(), size=5, journal=journal)]


@pytest.mark.parametrize(
    ("settings", "changed_row", "first_redone"),
    [("same", None, 15), ("same", 7, 5), ("new", None, 0)],
)
def test_a_journal_is_used_as_far_as_it_holds(tmp_path, settings, changed_row, first_redone):
    seen = []

    def shout(nlp, texts):
        seen.extend(texts)
        return [text.upper() for text in texts]

    with Journal(tmp_path / "out", "same") as journal:
        run(shout, TEXTS[:20], journal=journal)
        cut_by_a_kill = journal.path.read_bytes()[:-9]
    journal.path.write_bytes(cut_by_a_kill)
    texts = ["changed" if row == changed_row else text for row, text in enumerate(TEXTS)]
    seen.clear()
    with Journal(tmp_path / "out", settings) as journal:
        assert run(shout, texts, journal=journal) == [text.upper() for text in texts]
    assert seen == texts[first_redone:]
    assert not journal.path.exists()


def test_an_edited_lexicon_changes_the_fingerprint(tmp_path):
    path = tmp_path / "terms.csv"
    path.write_text("term,group\n")
    pipeline = Pipeline(lexicon=path)
    before = _fingerprint(pipeline)
    path.write_text("term,group\ngoth,SUBCULTURE\n")
    assert _fingerprint(pipeline) != before
