"""Terms as people write them online. Square brackets mark each term's own characters."""

import re

import pytest
import spacy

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
        "[Muslims]&amp;[Jews], [women]&#39;s, &quot;[gay]&quot;, [M&#257;ori], &#8220;[Sikh]&#8221;",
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
        "goood hoooo sooo Joooo",
        "сор рак хор",
        ".@muslimgirl RT:@gay thanks,@sikh_runner @Black_Lives hi@gay_men -@gay ＠gay @gay-men",
        "see:https://a.com/gay-men (www.gay.com) gay.com/women muslim.org.uk &amp;@gay",
        "https://x.org/#MuslimBan x.com/a?b=gay,women to:gay.men@x.org bit.ly/gay-men",
    ],
)
def test_words_names_codes_and_addresses_are_not_terms(matcher, text):
    assert marked(matcher, text) == text
