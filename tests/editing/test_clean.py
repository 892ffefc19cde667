import pytest

from ..helpers import lookup_restorer


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("um so we uh went <unk> home", "So we went home."),
        ("we we we went to the the shop um", "We went to the shop."),
        ("i think i think it is in the in the box", "I think it is in the box."),
        ("do we want do we want some some tea", "Do we want some tea."),
        ("It is pretty, uh— odd.", "It is pretty odd."),
        ("we uh we th- thought so", "We thought so."),
        ("Um, so we, uh, went there, uh. Then what?", "So we went there. Then what?"),
        ("Well, um, I, I think so.", "Well, I think so."),
        ("It broke, um, but we fixed it.", "It broke, but we fixed it."),
        ("Was it there, um? Uh, iPhone users know.", "Was it there? iPhone users know."),
        ('He said, "Um, go away."', 'He said, "Go away."'),
        ("It is done. Um. We left.", "It is done. We left."),
        ("we went um\nto town\num and back", "We went\nto town\nand back."),
        ("um\n\nso uh\n\nuh no\n", "\n\nSo.\n\nNo.\n"),
        ("um", ""),
    ],
)
def test_disfluencies_go(text, expected):
    assert lookup_restorer(clean=True)(text).text == expected


@pytest.mark.parametrize(
    "text",
    [
        "he had had enough and said that that was all",
        "it was very very cold in walla walla",
        "i like it it is good thank you you are kind",
        "we log in in the morning",
        "what is going on on the roof",
        "it went on and on and on",
        "uh huh and uh oh and mm-hmm",
        "five mm of rain in twenty twenty",
        "She works in the ER. It is it. It is.",
        "she did it she did it for sure for sure we said",
        "pre- and post-war",
        "the f b i i think",
    ],
)
def test_what_may_be_meant_stays(text):
    assert lookup_restorer(clean=True)(text) == lookup_restorer()(text)


def test_a_filler_inside_a_number():
    result = lookup_restorer(clean=True, numbers=True)("um in twenty uh twenty four")
    assert result.sentences == ["In 2024."]
    assert [word.cased for word in result.words] == ["", "In", "2024", "", "", ""]
