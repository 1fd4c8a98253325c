"""Terms as people write them online. Square brackets mark each term's own characters."""

import random
import re

import pytest
import spacy
from hypothesis import given, settings
from hypothesis import strategies as st
from spacy.tokens import DocBin

from spacy_tidal import Lexicon, counterfactuals
from spacy_tidal.pipeline.mentions import term_range


def pipeline(language="en", **config):
    nlp = spacy.blank(language)
    nlp.add_pipe("tidal_matcher", config=config)
    return nlp


@pytest.fixture(scope="module")
def matcher():
    return pipeline()


def marked(nlp, case):
    doc = nlp(re.sub(r"[][]", "", case))
    text = doc.text
    for start, end in reversed([term_range(span) for span in doc._.identities]):
        text = f"{text[:start]}[{text[start:end]}]{text[end:]}"
    return text


@pytest.mark.parametrize(
    "case",
    [
        "#[Muslim]Ban and #[muslim]ban, #[black]livesmatter #[trans]rights #[LGBT]rights",
        "#Stop[Asian]Hate #[Muslims]4Peace #[AfricanAmerican]History #[gay]_pride #[JEWISH]PRIDE",
        "#[Sikh]And[Muslim]And[Sikh] #[LGBT]History #[Mu5lims]",
        "so [gaaaay], all the [muslimsssss], [Jeeeews]",
        "[M u s l i m s] and [w.o.m.e.n] and [g-a-y] or [J_e_w_s] or [S. i. k. h. s]",
        "she is a [l e s b i a n]! I h a t e [w o m e n]",
        "[b l a c k]  p e o p l e",
        "[Muslms], [lesbains], [womn], [Chrisstians], [disabld] people, [African Amercans]",
        "[Muslims]are here, I hate[women], [black]people, the[lesbians]",
        "[Mu$l1m], [Musl1m], [mu$lim$], [$ikhs], [bl*ck], [wh!te]! [w0m3n], [7r4n5], [g@ys]",
        "[wоmen] and [MusIims] and [ᴍᴜꜱʟɪᴍ], [people of c0lor], **[l3sb1an]**",
        "[Muslims]&amp;[Jews], [women]&#39;s, &quot;[gay]&quot;, [M&#257;ori]",
        "&#8220;[Sikh]&#8221;",
        "[Jehovah&#39;s Witnesses] &amp;amp; [Native&nbsp;Americans]",
        "it.[Muslims] are, the [sikhs].they fed us, word.[muslims], [jews].it was",
        "[Sikhs]&#128514;http://t.co/gay and [Muslims]@sikh_runner",
    ],
)
def test_terms_are_found_at_their_own_characters(matcher, case):
    assert marked(matcher, case) == case


@pytest.mark.parametrize(
    "text",
    [
        "muslin Jaws omen back Niger snigger Nigel bigger Mann Hindustan transcode whitespace",
        "#Manchester #management #therapist #blackberry #transport #humanity #raccoon #1 #fa6",
        "M4N 3M5, A5, B1, H0, 4ce, Sam1, 10s, $5, 5*3, COVID-19, mp3",
        "s**t f**k cr*p t*ts f***ing",
        "J. A. P. Smith, blood groups A B O, a b c d e f g",
        "goood hoooo sooo",
        "сор рак хор",
        ".@muslimgirl RT:@gay thanks,@sikh_runner @Black_Lives hi@gay_men -@gay ＠gay @gay-men",
        "see:https://a.com/gay-men (www.gay.com) gay.com/women muslim.org.uk &amp;@gay",
        "https://x.org/#MuslimBan x.com/a?b=gay,women to:gay.men@x.org bit.ly/gay-men",
    ],
)
def test_words_names_codes_and_addresses_are_not_terms(matcher, text):
    assert marked(matcher, text) == text


@pytest.mark.parametrize(
    "case",
    [
        "so #[black]livesmatter ok, #[Men]AreTrash #[trans]rights",
        "I hate [bl*ck] people and [g*y] [m e n]",
        "#BlackFriday deals at the #whitehouse, #IronMan",
    ],
)
def test_the_disambiguator_judges_the_plain_words(nlp, case):
    assert marked(nlp, case) == case


def test_a_users_lexicon_is_read_in_the_same_ways(tmp_path):
    (path := tmp_path / "castes.csv").write_text("term,group\nKayastha,CASTE\n")
    case = "#[Kayastha]Pride #[kayastha]pride [Kaysthas] [K4yastha] [k a y a s t h a] Muslms"
    assert marked(pipeline(lexicon=str(path)), case) == case


def test_nothing_is_guessed_in_another_language(tmp_path):
    (path := tmp_path / "de.csv").write_text("term,group\nMuslime,RELIGION\nFrauen,SOGIESC\n")
    case = "#[Muslime]Willkommen [Frauen]&amp;Kinder Muslme Fr4uen #frauenrechte .@Frauen frauen.de"
    assert marked(pipeline("de", lexicon=str(path)), case) == case


@pytest.mark.parametrize(
    ("text", "swapped", "ablated"),
    [
        ("I think Muslms are kind", "I think Sikhs are kind", "I think people are kind"),
        ("M u s l i m s are kind", "Sikhs are kind", "People are kind"),
        ("Ask a Mu$l1m chef", "Ask a Sikh chef", "Ask a chef"),
        ("Ask Muslims #MuslimBan", "Ask Sikhs #MuslimBan", "Ask people #MuslimBan"),
    ],
)
def test_a_rewrite_is_sane(nlp, text, swapped, ablated):
    assert counterfactuals(nlp(text), to="sikh")[0].text == swapped
    assert counterfactuals(nlp(text), strategy="ablation")[0].text == ablated


def disguise(word, rng):
    i = rng.choice([i for i, letter in enumerate(word[:-1]) if i and letter in "aeio"])
    letter = rng.choice([word[i] * 4, "*", word[i].translate(str.maketrans("aeio", "4310"))])
    return rng.choice([" ".join(word), ".".join(word), word[:i] + letter + word[i + 1 :]])


def test_a_disguise_keeps_the_record_and_survives_storing(matcher):
    rng = random.Random(0)
    for _ in range(200):
        word = rng.choice(["Muslims", "lesbians", "women", "disabled", "Mexicans", "atheists"])
        written = disguise(word, rng)
        before, after = rng.choice(["", "the ", "(", "so, "]), rng.choice(["", " left", "?", ")"])
        doc = matcher(before + written + after)
        (span,) = next(DocBin(docs=[doc]).get_docs(matcher.vocab))._.identities
        assert term_range(span) == (len(before), len(before + written)), doc.text
        assert span._.identity == Lexicon.default().identity(word)


BITS = "Muslim gay women African American Mu$l1m bl*ck a m e n Ban &amp; &#39; www com 1 é 人"
BITS = [*BITS.split(), *"    .,#@$*!-_/:&;'\n", "http://"]


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.lists(st.sampled_from(BITS), max_size=12).map("".join))
def test_any_text_gives_ordered_terms_inside_their_spans(nlp, text):
    doc, done = nlp(text), 0
    for span in doc._.identities:
        start, end = term_range(span)
        assert span.start_char <= start < end <= span.end_char
        assert span.end_char >= done
        done = span.end_char
    for strategy in ("common", "ablation"):
        for result in counterfactuals(doc, strategy=strategy):
            assert all(text[edit.start : edit.end] == edit.source for edit in result.edits)


@settings(derandomize=True, max_examples=200, deadline=None)
@given(
    st.text("xyRT.,:;()/-_!\"' 😀", max_size=4),
    st.sampled_from(["@{}", "@{}_x", "https://x.org/{}", "www.{}.com", "{}@x.org", "{}.com/x"]),
    st.sampled_from(["muslim", "Black_Lives", "gay-men", "MuslimBan", "w0men"]),
)
def test_an_address_is_never_matched(matcher, before, address, name):
    assert matcher(before + address.format(name))._.identities == []
