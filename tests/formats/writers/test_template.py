"""The template that the page saves from writes what the file's own format does."""

import json
import random

import pytest

from spacy_punct.formats.detect import detect_format, parse
from spacy_punct.formats.track import Patch, Transcript
from spacy_punct.formats.writers.review.corrections import (
    AS_RESTORED,
    N_CASES,
    NO_MARK,
    Corrections,
    spell,
)
from spacy_punct.formats.writers.review.template import learn_template

from ...helpers import lookup_restorer
from .helpers import RESTORER, ctm, rewritten, timed_track

LOWER, CAPITAL, UPPER = 1, 2, 3
WORDS = [" well", " the", " us", " café", "-bar", " isn't", " home", ' "ok,"', " Paris!"]
FILES = {
    "a.txt": 'well the us\r\n\r\n  went "home" [sic] straße İz... "so," he said?! U.S.\n',
    "a.srt": "1\n00:00:01,000 --> 00:00:03,000\nANN: well <i>t</i>he caf&eacute;\n[Music] us\n\n"
    "2\n00:00:03,000 --> 00:00:05,000\n- went <b>home</b>, R&amp;D\n",
    "a.vtt": "WEBVTT\n\n00:01.000 --> 00:02.000\nwe<00:01.500><c> went</c>\n\n"
    "00:02.000 --> 00:03.000\nwe went\nhome<00:02.500><c> well</c>\n",
    "a.ctm": ctm("well <unk> we went home") + ctm("did you", channel="B", start=0.5),
    "a.csv": 'id,text\r\n1,we went home\r\n2,"say ""hi"", you"\r\n3,well a 5" nail\r\n4,\r\n',
    "b.csv": "text;id\nwell we went;1\nhome;2\n",
    "a.jsonl": '{"text": "Go\\/stop don\\u0027t."}\n{"text": "caf\\u00E9 \\"x\\" \\ud83d you"}\n',
    "whisper.json": json.dumps(
        {
            "text": "".join(WORDS),
            "segments": [
                {
                    "text": "".join(WORDS),
                    "words": [{"word": w, "start": n, "end": n + 1} for n, w in enumerate(WORDS)],
                }
            ],
        }
    ),
    "a.ass": "[Script Info]\n[Events]\nFormat: Layer, Start, End, Name, Text\n"
    "Dialogue: 0,0:00:01.00,0:00:03.00,Ann,well {\\i1}we{\\i0}\\Nwent... ...home\n",
    "a.ttml": '<tt xmlns="http://www.w3.org/ns/ttml"><body><div><p begin="1s" end="3s">'
    "well <span>r&amp;d</span><br/>isn&apos;t home</p></div></body></tt>",
    "revai.json": json.dumps(
        {
            "monologues": [
                {
                    "speaker": 0,
                    "elements": [
                        {"type": "text", "value": text, "ts": n, "end_ts": n + 1}
                        if text.isalpha()
                        else {"type": "punct", "value": text}
                        for n, text in enumerate("well| |we| |went|,| |home| |paris".split("|"))
                    ],
                }
            ]
        },
        indent=1,
    ),
    "aws.json": json.dumps(
        {
            "results": {
                "transcripts": [{"transcript": "well we went, home"}],
                "items": [
                    {
                        "type": "punctuation" if text == "," else "pronunciation",
                        "alternatives": [{"content": text}],
                    }
                    for text in "well we went , home".split()
                ],
            }
        }
    ),
}


def read(name, raw, restorer=RESTORER):
    transcript = parse(raw, detect_format(raw, name))
    results = [track.unmask(restorer(track.masked_text())) for track in transcript.tracks]
    typography = restorer.engine.language.typography
    return transcript, results, Corrections(transcript.tracks, results, typography)


def assert_template_agrees(transcript, results, corrections):
    template, n_words = learn_template(transcript, corrections), len(corrections)
    assert template.render([0] * n_words, [0] * n_words) == transcript.rewrite(results)
    rng = random.Random(1)
    for share in (0.1, 0.3, 1) * 5:
        cases, marks = (
            [rng.randrange(n) if rng.random() < share else AS_RESTORED for _ in range(n_words)]
            for n in (corrections.n_cases, NO_MARK + len(corrections.marks))
        )
        assert template.render(cases, marks) == transcript.rewrite(corrections.apply(cases, marks))


@pytest.mark.parametrize("overwrite", [False, True])
@pytest.mark.parametrize("name", FILES)
def test_the_template_writes_what_the_format_does(name, overwrite):
    assert_template_agrees(*read(name, FILES[name], lookup_restorer(overwrite=overwrite)))


@pytest.mark.parametrize("lang", ["fr", "es"])
@pytest.mark.parametrize("name", FILES)
def test_the_template_writes_the_marks_of_other_languages(name, lang):
    assert_template_agrees(*read(name, FILES[name], lookup_restorer("went? us? you?", lang=lang)))


def test_the_space_of_a_french_mark_comes_and_goes_with_it():
    _, results, corrections = read("a.txt", "tu viens oui", lookup_restorer("viens?", lang="fr"))
    mark = {text.strip(): NO_MARK + number for number, text in enumerate(corrections.marks)}
    assert results[0].text == "Tu viens\xa0? Oui."
    assert corrections.apply([0] * 3, [0, mark["."], mark["!"]])[0].text == "Tu viens. Oui\xa0!"


def test_a_spanish_opening_mark_can_be_moved():
    for given in ("ana vienes", "¿ana vienes?"):
        _, _, corrections = read("a.txt", given, lookup_restorer("vienes?", lang="es"))
        (result,) = corrections.apply([N_CASES, N_CASES], [NO_MARK + 1, 0])
        assert [word.cased + word.punct for word in result.words] == ["Ana,", "¿vienes?"]


def test_marks_may_be_elements_of_their_own():
    track = timed_track("well we went home")
    raw = "<w>well</w><w>we</w><w>went</w><w>home</w>"

    def patches(results):
        for word in results[0].words:
            start = raw.index(f">{word.text}<") + 1
            end = start + len(word.text)
            yield Patch(start, end, word.cased)
            if word.punct:
                yield Patch(end + 4, end + 4, f'<m last="{word.ends_sentence}">{word.punct}</m>')

    results = [RESTORER(track.text)]
    assert_template_agrees(
        Transcript(raw, [track], patches), results, Corrections([track], results)
    )


def test_a_format_that_is_not_written_word_by_word_has_no_template():
    transcript, _, corrections = read("a.txt", "well we went home")

    def patches(results):
        return [Patch(0, 17, f"{results[0].text} {results[0].text.count(',')}")]

    transcript.patches = patches
    assert learn_template(transcript, corrections) is None


def test_corrections_replace_the_inputs_marks_and_the_models():
    _, _, corrections = read("a.txt", 'well the us said "go," Paris! home')
    mark = {text: NO_MARK + number for number, text in enumerate(corrections.marks)}
    (result,) = corrections.apply(
        [UPPER, CAPITAL, LOWER, 0, CAPITAL, LOWER, LOWER],
        [mark[""], 0, mark[";"], mark[":"], mark["."], mark[""], mark["?"]],
    )
    assert result.text == 'WELL The us; said: "Go." paris home?'
    assert [result.restored(word.start, word.end) for word in result.words] == result.text.split()
    assert [word.punct for word in result.words] == ["", "", ";", ":", "", "", "?"]


def test_a_replaced_run_is_corrected_as_one_word():
    result = rewritten("in twenty four we go", ["In", "24,", "", "we", "go."])
    corrections = Corrections([timed_track(result.source)], [result])
    (corrected,) = corrections.apply([0, 0, CAPITAL, 0], [0, 3, 0, 0])
    assert corrected.text == "In 24. We go."


@pytest.mark.parametrize(
    ("source", "restored", "forms", "mark", "closer"),
    [
        ("us", "U.S.,", "U.S. us Us US", ",", ""),
        ("u.s.", "U.S.", "U.S. u.s. U.s. U.S.", "", ""),
        ("mr", "Mr.", "Mr mr Mr MR", ".", ""),
        ("(iphone?!)", "(iPhone?!)", "(iPhone (iphone (Iphone (IPHONE", "?!", ")"),
        ("straße", "straße", "straße straße Straße STRAßE", "", ""),
    ],
)
def test_spellings(source, restored, forms, mark, closer):
    assert spell(source, restored) == (tuple(forms.split()), mark, closer)
