import pytest

from spacy_punct import Restorer
from spacy_punct.lang.en.written_forms import find_written_forms
from spacy_punct.text.timing import Span, Timing

from ..helpers import lookup_restorer

WRITTEN = """
twenty twenty four | 2024
in nineteen ninety nine | in 1999
back in nineteen oh five | back in 1905
the nineteen nineties | the 1990s
two thousand and eight | 2008
in two thousand | in 2000
two thousand people | 2,000 people
in fourteen ninety two | in 1492
twenty twenty first quarter | 2020 first quarter
four point five percent | 4.5%
one percent | 1%
ten per cent | 10%
a hundred percent | 100%
up point five percent | up 0.5%
two and a half percent | 2.5%
five to ten percent | 5 to 10%
between one hundred and two hundred | between 100 and 200
three million dollars | $3 million
one point two billion euros | €1.2 billion
a million dollars | $1 million
two and a half million people | 2.5 million people
two to three million dollars | $2 to $3 million
five dollars and twenty cents | $5.20
three dollars and two of them | $3 and two of them
a hundred and fifty dollars | $150
one million two hundred thousand | 1,200,000
two hundred fifty million | 250 million
three trillion | 3 trillion
twelve hundred | 1,200
ten thousand and one nights | 10,001 nights
twenty-four hours | 24 hours
4.5 percent of 3 million dollars | 4.5% of $3 million
five cents | 5 cents
two point oh | 2.0
three point one four | 3.14
four oh five p m | 4:05 p.m.
eleven thirty am | 11:30 a.m.
from nine to five p m | from 9 to 5 p.m.
at four thirty | at 4:30
four o'clock | 4 o'clock
the twenty first century | the 21st century
the eleventh hour | the 11th hour
january first twenty twenty | january 1st 2020
june thirty twenty nineteen | june 30, 2019
the fourth of july | the 4th of july
room one oh one | room 101
call five five five one two one two | call 5551212
slide five | slide 5
f b i | FBI
a c e o | a CEO
the c e o's plan | the CEO's plan
the f b i i think | the FBI i think
the c e o i think | the CEO i think
the u s a | the USA
the u s economy | the U.S. economy
an a p i | an API
i b m | IBM
said a f p reporters | said AFP reporters
the c r a said | the CRA said
gave h r a call | gave HR a call
at 11:59 p m | at 11:59 p.m.
a twenty first century way | a 21st century way
the q and a | the Q&A
q three | Q3
covid nineteen | COVID-19
"""
KEPT = """
one of them
no one
a second
one second please
wait a thirty second clip
the first two
two thirds
one tenth
a couple hundred
a few hundred dollars
several million dollars
half a million dollars
a quarter of a million dollars
a hundred times
a million
hundreds of thousands
twenty thirty people
fifteen twenty minutes
twenty twenty five percent
nineteen ninety nine dollars
fifty fifty
one two three four five
at one point two people left
at that point five of us left
which one am i
oh one more thing
oh oh oh
two and a half years
we may first ask
i a lawyer
am i a fan
i i think
s s so
i d don't know
plan b
a b c d e f g h i j k l m n o p
like a i don't know
on one basis
one to one
nine eleven
"""


def written(phrase):
    words = phrase.split()
    for first, stop, text in reversed(list(find_written_forms(words))):
        words[first:stop] = [text]
    return " ".join(words)


@pytest.mark.parametrize("line", WRITTEN.strip().splitlines())
def test_written_forms(line):
    spoken, expected = line.split(" | ")
    assert written(spoken) == expected


@pytest.mark.parametrize("phrase", KEPT.strip().splitlines())
def test_doubtful_numbers_stay_words(phrase):
    assert written(phrase) == phrase


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "the f b i called at three p m and the c e o was out",
            "The FBI called at 3 p.m. and the CEO was out.",
        ),
        (
            "the ticket costs one hundred and fifty dollars and no one has one",
            "The ticket costs $150 and no one has one.",
        ),
    ],
)
def test_with_the_shipped_model(text, expected):
    assert Restorer("fast", numbers=True)(text).text.replace(",", "") == expected


def test_no_mark_falls_inside_a_form_and_its_case_stays():
    restorer = lookup_restorer("$3, MILLION 4:05? P.M.", numbers=True)
    assert restorer("three million dollars at four oh five p m").text == "$3 million at 4:05 p.m."


@pytest.mark.parametrize(
    ("text", "options", "expected"),
    [
        ("It was twenty. Four left.", {}, "It was 20. Four left."),
        ("twenty\n\nfour", {}, "20.\n\nFour."),
        ('Say "twenty four", then', {}, 'Say "24", then.'),
        ("in twenty\ntwenty four we", {}, "In 2024\nwe."),
        ("THE F B I PAID TEN DOLLARS", {}, "The FBI paid $10."),
        ("The f b i, at three. P M.", {"overwrite": True}, "The FBI at 3 p.m."),
        ("<b>twenty</b> www.ten.com", {}, "<b>twenty</b> www.ten.com."),
    ],
)
def test_marks_and_white_space(text, options, expected):
    assert lookup_restorer(numbers=True, **options)(text).text == expected


def test_the_first_word_of_a_run_has_its_form_and_mark():
    result = lookup_restorer(numbers=True)("up four point five percent")
    assert [(w.text, w.cased, w.punct, w.ends_sentence) for w in result.words[1:]] == [
        ("four", "4.5%", ".", False),
        ("point", "", "", False),
        ("five", "", "", False),
        ("percent", "", "", True),
    ]
    assert result.rows["is_joined"].tolist() == [False, False, True, True, True]


def test_a_long_silence_parts_two_numbers():
    timings = [Timing(Span(0, 6), 0.0, 1.0, True), Timing(Span(7, 13), 4.0, 5.0, True)]
    (result,) = lookup_restorer(numbers=True).engine.restore_texts(["twenty twenty"], [timings])
    assert result.text.replace(".", "") == "20 20"
