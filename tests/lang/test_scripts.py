"""Scripts with marks of their own, and those without spaces, with a stand-in for the model."""

import io
import json

import pytest
import spacy

from spacy_punct import restore_string
from spacy_punct.editing.paragraphs import describe_gaps
from spacy_punct.files.live import restore_live
from spacy_punct.files.options import FileOptions
from spacy_punct.formats.decoding import TextReader
from spacy_punct.lang import CODES, get_language
from spacy_punct.text.labels import bare_words, read_labels
from spacy_punct.text.words import Words
from spacy_punct.training.documents import sentences_of

from ..helpers import lookup_restorer

# The stand-in writes each word with the Latin mark that it has in the second text.
OWN_MARKS = [
    ("zh", "好, 京. 吗? iPhone", "你好我在北京你有iphone吗", "你好，我在北京。你有iPhone吗？"),
    ("ja", "い, す. か?", "はい元気です君も来るか", "はい、元気です。君も来るか？"),
    ("hi", "हाँ, हूँ. हो?", "हाँ मैं ठीक हूँ तुम कैसे हो", "हाँ, मैं ठीक हूँ। तुम कैसे हो?"),
    ("ar", "نعم, بخير. حالك?", "نعم أنا بخير كيف حالك", "نعم، أنا بخير. كيف حالك؟"),
    ("ur", "جی, ہوں. ہیں?", "جی میں ٹھیک ہوں آپ کیسے ہیں", "جی، میں ٹھیک ہوں۔ آپ کیسے ہیں؟"),
    ("el", "ναι, καλά. είσαι?", "ναι είμαι καλά πού είσαι", "Ναι, είμαι καλά. Πού είσαι;"),
]
own_marks = pytest.mark.parametrize(("lang", "forms", "bare", "expected"), OWN_MARKS)
CHINESE = OWN_MARKS[0]


@own_marks
def test_a_language_writes_its_own_marks(lang, forms, bare, expected):
    result = lookup_restorer(forms, lang=lang)(bare)
    assert result.text == expected
    assert len(result.sentences) == 2


@own_marks
@pytest.mark.parametrize("options", [{}, {"repair": True}, {"overwrite": True}])
def test_it_reads_them_too(lang, forms, bare, expected, options):
    result = lookup_restorer(forms, lang=lang, **options)(expected)
    assert result.text == expected
    assert len(result.sentences) == 2


@own_marks
def test_a_corpus_gives_the_same_labels(lang, forms, bare, expected):
    reference = "\n".join(sentences_of([expected], get_language(lang)))
    labels = read_labels(Words(reference), [".", ",", "?"])
    assert labels.mark[labels.mark > 0].tolist() == [2, 1, 3]
    assert labels.boundary.sum() == 2
    assert "".join(bare_words(reference)) == bare.replace(" ", "")


@own_marks
def test_a_stream_gives_the_same(lang, forms, bare, expected):
    stream = lookup_restorer(forms, lang=lang).stream(2)
    chunks = bare.split() if " " in bare else [bare[:3], bare[3:6], bare[6:]]
    assert "".join(map(stream.feed, chunks)) + stream.flush() == expected


def test_a_live_input_without_spaces_is_committed_as_it_comes():
    lang, forms, bare, _ = CHINESE
    data = io.BytesIO((bare * 4).encode())
    stream, pieces = lookup_restorer(forms, lang=lang).stream(2), []
    restore_live(stream, TextReader(data), FileOptions(), pieces.append)
    assert pieces[0].startswith("你好，我在北京。")


def test_the_spaces_between_a_recognisers_words_stay_as_they_are():
    restorer = lookup_restorer(CHINESE[1], lang="zh")
    assert restorer("你好 我 在 北京 你 有 吗").text == "你好， 我 在 北京。 你 有 吗？"


@pytest.mark.parametrize("word", ["www.example.com", "example.org", "notes.txt", "u.s.", "a@b.cn"])
def test_an_address_or_acronym_is_one_without_spaces_around_it(word):
    spaced, unspaced = Words(f"看 {word} 吧"), Words(f"看{word}吧")
    assert (spaced.is_address | spaced.dotted).tolist() == [False, True, False]
    assert unspaced.is_address.tolist() == spaced.is_address.tolist()
    assert unspaced.dotted.tolist() == spaced.dotted.tolist()


def test_paragraphs_see_what_sentences_without_spaces_share():
    sentences = ["预算太高了。", "我们要减少预算。", "明天下雨。"]
    same, other = describe_gaps(sentences, get_language("zh"))
    assert same["shared in 1"] > other["shared in 1"] == 0


@pytest.mark.parametrize("to", ["text", "srt", "vtt", "json"])
def test_a_conversion_adds_no_space(to):
    tokens = ["你好我", "在", "北京", "你有", "iphone", "吗"]
    words = [{"word": word, "start": n, "end": n + 1} for n, word in enumerate(tokens)]
    segments = [{"start": 0, "end": 6, "text": "".join(tokens), "words": words}]
    source = json.dumps({"language": "zh", "segments": segments})
    output = restore_string(lookup_restorer(CHINESE[1], lang="zh"), source, to=to)
    assert "你好，我在北京。" in output
    assert "你有iPhone吗？" in output


@pytest.mark.parametrize("code", ["zh", "xx"])
def test_the_component_with_spacys_tokenizers(code):
    lang, forms, bare, expected = CHINESE
    nlp = spacy.blank(code)
    punct = nlp.add_pipe("punct")
    doc = nlp.make_doc(bare)
    punct.set_annotations([doc], [lookup_restorer(forms, lang=lang)(bare)])
    assert doc._.restored_text == expected
    rewritten = nlp.add_pipe("punct_rewriter")(doc)
    assert rewritten.text == expected
    assert [sentence.text for sentence in rewritten.sents] == ["你好，我在北京。", "你有iPhone吗？"]


@pytest.mark.parametrize("code", CODES)
def test_every_languages_file_is_valid(code):
    language = get_language(code)
    assert language.name.istitle()
    assert len(language.typography.marks) == 3
