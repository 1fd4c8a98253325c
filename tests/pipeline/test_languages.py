"""What is English refuses other languages, and a user's own lexicon matches in any."""

import pytest
import spacy
from spacy.training import Example

from spacy_tidal import InputError, Lexicon
from spacy_tidal.pipeline.mentions import term_range

ENGLISH = [
    *((name, {}) for name in ("tidal_matcher", "person_disambiguator", "identity_ner")),
    *((name, {}) for name in ("able_scorer", "portrayal_scorer", "textcat_clp")),
    ("tidal_matcher", {"lexicon": ["default", "missing.csv"]}),
    ("tidal_matcher", {"lexicon": "default", "groups": ["RNE"]}),
    ("tidal_matcher", {"lexicon": "roles"}),
    ("identity_ner", {"weights": None}),
    ("identity_ner", {"lexicon": "mine.csv"}),
]


def write_lexicon(folder, terms):
    path = folder / "mine.csv"
    path.write_text("term,group\n" + "".join(f"{term},MINE\n" for term in terms), "utf-8")
    return str(path)


@pytest.mark.parametrize("language", ["de", "xx"])
@pytest.mark.parametrize(("name", "config"), ENGLISH)
def test_english_parts_are_refused_when_added(language, name, config):
    with pytest.raises(InputError, match=f'{name} has .* for English.*"{language}"'):
        spacy.blank(language).add_pipe(name, config=config)


@pytest.mark.filterwarnings("ignore:.*W113")
@pytest.mark.parametrize("name", ["tidal_matcher", "person_disambiguator", "identity_ner"])
def test_a_component_from_an_english_pipeline_is_refused_on_use(name):
    source, german = spacy.blank("en"), spacy.blank("de")
    source.add_pipe(name)
    german.add_pipe(name, source=source)
    with pytest.raises(InputError, match="for English"):
        german("Die Frau")


def test_a_saved_pipeline_loads_whatever_its_config_names(tmp_path):
    nlp = spacy.blank("de")
    matcher = nlp.add_pipe("tidal_matcher", config={"lexicon": write_lexicon(tmp_path, ["Frau"])})
    nlp.to_disk(tmp_path / "saved")
    unset = {"components": {"tidal_matcher": {"lexicon": None}}}
    for config in ({}, unset):
        assert len(spacy.load(tmp_path / "saved", config=config)("Die Frau")._.identities) == 1
    matcher.use_lexicon(Lexicon.default() + matcher.lexicon)
    with pytest.raises(InputError, match="for English"):
        nlp("Die Frau")


def test_keyword_pairs_need_no_english():
    nlp = spacy.blank("de")
    config = {"strategy": "keyword_ablation", "counterfactuals": {"keywords": ["Frau"]}}
    nlp.add_pipe("textcat_clp", config=config)
    examples = [Example.from_dict(nlp.make_doc("Die Frau lacht"), {"cats": {"froh": 1.0}})]
    nlp.update(examples, sgd=nlp.initialize(lambda: examples))
    assert nlp("Die Frau lacht").cats["froh"] > 0.5


@pytest.mark.parametrize(
    ("language", "terms", "marked"),
    [
        (
            "de",
            "Jüdin|Weiße|Sinti und Roma",
            "Die [JÜDIN], [WEISSE] und [Sinti und Roma]. Jüdinnen",
        ),
        ("es", "musulmán|gitana", "¿Un [musulman]? ¡La [Gitana]! [Gitanas]"),
        ("tr", "Alevi|kadın|İranlı", "[ALEVİ] [KADIN] ve [iranlı] kadınlar"),
        ("el", "Εβραίος", "Ο [ΕΒΡΑΙΟΣ] και ο [εβραίος]."),
        ("ru", "еврей|чёрный", "[Еврей] и «[черный]», еврейский"),
        ("ar", "مسلم|إمرأة", "هو [مُسْلِم]، [مسـلم] وهي [امرأة] مسلمة"),
        ("he", "יהודי", "הוא [יְהוּדִי] יהודים"),
        ("hi", "मुस्लिम|दलित|सिख", "[मुस्लिम] और [दलित]। दलितों ने सुख सिखाया"),
        ("ta", "தலித்", "[தலித்] தலித்துகள்"),
        ("zh", "穆斯林|回族|同性恋|同性恋者", "他是[穆斯林]，不是[回族]。回家的[同性恋者]。回，族"),
        ("xx", "Frau|女性", "[Frau] 的[女性]们"),
    ],
)
def test_an_own_lexicon_matches(language, terms, marked, tmp_path):
    nlp = spacy.blank(language)
    nlp.add_pipe("tidal_matcher", config={"lexicon": write_lexicon(tmp_path, terms.split("|"))})
    doc = nlp(marked.replace("[", "").replace("]", ""))
    found = [doc.text[slice(*term_range(span))] for span in doc._.identities]
    assert found == [part.partition("]")[0] for part in marked.split("[")[1:]]
    if language in ("hi", "zh"):
        assert doc._.identities[0]._.identity.subgroups == (terms.partition("|")[0],)
