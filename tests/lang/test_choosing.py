"""Which language and model a text gets, what happens without one, and training in a new one."""

import json
import warnings

import pytest
import spacy
from spacy.lang.en import English
from spacy.training import Example

from spacy_punct import ConfigError, LanguageWarning, Restorer
from spacy_punct.inference import defaults
from spacy_punct.lang.identify import identify
from spacy_punct.model.store import open_model
from spacy_punct.pipeline.readers import make_dev_corpus, make_training_corpus
from spacy_punct.text.track import Track

from ..helpers import TINY_BILSTM, assert_one_line_error, cli, fit, lookup_restorer, run_python

GERMAN = "ich weiß nicht ob er morgen nach berlin kommt hast du ihn gefragt"
ENGLISH = "i do not know if he is coming to berlin tomorrow did you ask him about it"
FRENCH = "je ne sais pas s'il vient demain à paris est-ce que tu lui as posé la question"
CHINESE = "我不知道他明天是否来北京你问过他了吗我们下午一起去吃饭"
THAI = "ฉันไม่รู้ว่าพรุ่งนี้เขาจะมากรุงเทพหรือเปล่าคุณถามเขาแล้วหรือยัง"
TURKISH = """bugün hava çok güzel olduğu için arkadaşlarımla birlikte sahilde uzun bir yürüyüş
yaptık sonra küçük lokantada balık yedik akşam eve dönerken yağmur başladı şemsiyemiz yoktu hepimiz
ıslandık yarın sabah erkenden kalkıp işe gitmem gerekiyor ama henüz raporumu bitiremedim müdürüm
kesinlikle kızacak belki gece biraz daha çalışırsam yetiştirebilirim annem telefon etti hafta sonu
bizi ziyarete geleceğini söyledi evi temizlemek alışveriş yapmak lazım çocuklar sevindi"""
PASSAGES = [["Tu viens à Paris?", "Oui, demain."], ["Dónde vas?", "Paris est loin."]]


@pytest.fixture(scope="module")
def tiny(corpus, tmp_path_factory):
    """A model for three languages, fitted to a few passages."""
    spacy.util.fix_random_seed(0)
    nlp = spacy.blank("en")
    model = {"@architectures": "spacy_punct.Network.v1", "encoder": TINY_BILSTM, "window": 64}
    punct = nlp.add_pipe("punct", config={"model": model | {"languages": ["fr", "es", "de"]}})
    punct.initialize(list, nlp=nlp, vocabulary=corpus / "pieces.model")
    fit(nlp, 80, PASSAGES)
    punct.shim.folder.write(folder := tmp_path_factory.mktemp("tiny") / "model")
    return folder


@pytest.fixture
def tiny_default(tiny, monkeypatch):
    monkeypatch.setattr(defaults, "MULTILINGUAL_MODEL", str(tiny))


def warned(restorer, *texts):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        for text in texts:
            restorer(text)
    return [str(warning.message) for warning in caught if warning.category is LanguageWarning]


def test_the_language_chooses_the_model(tiny_default):
    for lang, expected in (("fr-BE", "Tu viens à Paris\xa0?"), ("fr-CA", "Tu viens à Paris?")):
        assert Restorer(lang=lang)("tu viens à paris oui demain").text.startswith(expected)
    english = Restorer(defaults.ENGLISH_MODEL, lang="en").fingerprint()
    assert Restorer(lang="eng").fingerprint() == english
    with pytest.raises(ConfigError, match="not a language code"):
        Restorer(lang="German")


def test_a_pipeline_takes_its_own_language_and_keeps_its_model(tiny_default, tmp_path, monkeypatch):
    nlp = spacy.blank("es")
    nlp.add_pipe("punct")
    nlp.to_disk(tmp_path)
    monkeypatch.setattr(defaults, "MULTILINGUAL_MODEL", "fast")
    doc = spacy.load(tmp_path)("dónde vas paris est loin")
    assert doc._.restored_sents == ["¿Dónde vas?", "Paris est loin."]


def test_a_custom_language_is_the_one_that_it_extends():
    class Custom(English):
        lang = "custom_english"

    assert Custom().add_pipe("punct").router.usual == "en"


def test_the_rewriter_keeps_added_signs_out_of_spans(tiny_default):
    for lang, text, word in (("fr", "tu viens à paris oui demain", 3), ("es", "dónde vas", 0)):
        nlp = spacy.blank(lang)
        nlp.add_pipe("punct")
        nlp.add_pipe("punct_rewriter")
        doc = nlp.make_doc(text + " paris est loin" * (lang == "es"))
        doc.spans["found"] = [doc[word : word + 1]]
        new = nlp(doc)
        (span,) = new.spans["found"]
        assert "?" in new.text
        assert (span.text, span[0]._.source_idx) == (doc[word].text.title(), doc[word].idx)


def test_each_text_gets_its_own_language_and_model(tiny_default):
    results = list(Restorer().pipe([ENGLISH, GERMAN, "ja genau", GERMAN, FRENCH, ENGLISH]))
    assert [result.language for result in results] == ["en", "de", "de", "de", "fr", "en"]
    assert results[0].text == Restorer("balanced", lang="en")(ENGLISH).text
    assert results[4].text == Restorer(lang="fr")(FRENCH).text
    assert not any(result.refusal for result in results)


def test_english_needs_neither_the_identifier_nor_the_other_model():
    code = f"""import sys, spacy_punct
restorer = spacy_punct.Restorer()
rare = "the zoologist fed otters herons and voles with barley oats millet rye from burlap"
results = restorer.pipe([{ENGLISH!r}, "okay", "thank you very much", rare])
assert [result.language for result in results] == ["en"] * 4
assert not {{"py3langid", "langcodes", "torch", "spacy"}} & set(sys.modules)"""
    assert run_python("-c", code).err == ""


@pytest.mark.parametrize(
    ("text", "code"), [(GERMAN, "de"), (TURKISH, "tr"), (CHINESE, "zh"), (THAI, "th")]
)
def test_a_language_that_the_model_lacks_is_left_as_it_is(text, code):
    with pytest.warns(LanguageWarning, match=f"left as it is.*lang='{code}'"):
        result = lookup_restorer(lang=None, numbers=True)(text)
    assert (result.text, result.language) == (text, code)
    assert result.refusal


def test_english_loans_do_not_make_a_text_english():
    text = "wir haben das meeting mit dem team über the business plan leider gar nicht mehr gemacht"
    assert identify(text, ["en"]).code == "de"


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("昨日iphoneでyoutubeとnhkのニュースを見ました", "ja"),
        ("这个project的deadline是tomorrow", "zh"),
        ("скачай приложение в google play store", "ru"),
        ("मैं office जा रहा हूँ meeting के लिए", "hi"),
        ("we went to 北京 last year", "en"),
        ("α particle", "en"),
        ("in chinese you say 你好 for hello and 谢谢你 for thanks", "en"),
    ],
)
def test_a_text_in_two_scripts_goes_by_its_words_and_not_its_letters(text, code):
    assert identify(text, ["en"]).code == code


def test_a_given_language_is_obeyed():
    result = lookup_restorer(lang="en")(GERMAN)
    assert (result.text[0], result.language, result.refusal) == ("I", "en", None)


@pytest.mark.parametrize(
    "text",
    [
        "guten morgen",
        "we met ursula von der leyen and juan de la cruz at la scala and saw der rosenkavalier",
        "apples pears bread milk eggs butter cheese onions garlic rice beans flour sugar salt",
        "one two three four five six seven eight nine ten " * 20,
        "",
        "[music] 12 34",
        "la la la " * 10,
    ],
)
def test_names_lists_and_short_utterances_are_english(text):
    assert lookup_restorer(lang=None)(text).language == "en"


def test_short_texts_and_a_streams_chunks_add_up(tiny_default):
    words = GERMAN.split() * 2
    assert {result.language for result in Restorer().pipe(words)} == {"de"}
    stream = Restorer().stream()
    text = "".join(map(stream.feed, words)) + stream.flush()
    assert stream.language == "de"
    expected = Restorer(lang="de").stream()
    assert text.lower() != " ".join(words)
    assert text[:20] == ("".join(map(expected.feed, words)) + expected.flush())[:20]


@pytest.mark.parametrize(
    ("tag", "text", "expected"),
    [
        ("german", "ja genau", "de"),
        ("fr-CA", FRENCH, "fr-CA"),
        ("en", GERMAN, "de"),
        ("de", ENGLISH, "en"),
    ],
)
def test_a_files_tag_counts_unless_the_words_contradict_it(tag, text, expected):
    track = Track.of(text)
    track.language = tag
    assert lookup_restorer(lang=None).router.identify(track).code == expected


def test_the_pipelines_language_only_chooses_the_model(tiny_default):
    nlp = spacy.blank("en")
    nlp.add_pipe("punct")
    with pytest.warns(LanguageWarning, match="German"):
        doc = nlp(GERMAN)
    assert (doc._.restored_text, doc._.punct_language) == (GERMAN, "de")
    assert "German" in doc._.punct_refusal


def test_a_pipeline_for_any_language_finds_each_docs(tiny_default):
    nlp = spacy.blank("xx")
    nlp.add_pipe("punct")
    docs = list(nlp.pipe([ENGLISH, FRENCH]))
    assert [doc._.punct_language for doc in docs] == ["en", "fr"]
    assert [doc._.restored_text for doc in docs] == [Restorer()(t).text for t in (ENGLISH, FRENCH)]


def test_the_command_refuses_a_file_by_name(tiny, tmp_path):
    (file := tmp_path / "talk.txt").write_text(GERMAN, encoding="utf-8")
    done = cli("restore", file, "--model", "fast")
    assert_one_line_error(done, "talk.txt", "German", "--lang de")
    assert done.out == ""
    done = cli("restore", "--lang", "es", "--model", tiny, stdin="dónde vas paris est loin")
    assert (done.out, done.err) == ("¿Dónde vas? Paris est loin.", "")


def test_the_command_leaves_a_foreign_row_and_names_the_file(tmp_path):
    (file := tmp_path / "rows.txt").write_text(f"{GERMAN}\n{ENGLISH}\n", encoding="utf-8")
    done = cli("restore", file, "--lines", "--model", "fast")
    assert done.code == 0
    assert done.out.startswith(f"{GERMAN}\nI ")
    assert all(word in done.err for word in ("rows.txt", "German", "--lang de"))


def test_evaluate_reads_references_by_their_language(tiny, tmp_path):
    (tmp_path / "de").mkdir()
    (tmp_path / "de/a.txt").write_text("Er kommt am 3. Oktober. Sie bleibt.", encoding="utf-8")
    report, file = tmp_path / "report.json", tmp_path / "de/a.txt"
    assert_one_line_error(cli("evaluate", file, "--model", tiny), "--lang")
    for arguments in ([tmp_path], [file, "--lang", "de"]):
        assert cli("evaluate", *arguments, "--model", tiny, "-o", report).code == 0
        assert json.loads(report.read_text())["predicted"]["boundary"]["support"] == 2


@pytest.mark.parametrize("make", [make_dev_corpus, make_training_corpus])
def test_readers_take_the_pipelines_language(make, tmp_path):
    (tmp_path / "a.txt").write_text("Er kommt am 3. Oktober. Sie bleibt.\n\n" * 9, encoding="utf-8")
    example = next(iter(make(tmp_path)(spacy.blank("de"))))
    assert set(example.reference._.punct_gold.splitlines()) <= {
        "Er kommt am 3. Oktober.",
        "Sie bleibt.",
    }


def test_training_gives_a_model_the_pipelines_language(tiny, corpus, tmp_path):
    network = {"@architectures": "spacy_punct.Network.v1", "encoder": TINY_BILSTM}
    for model, resources, languages in (
        ({"name": str(tiny)}, {}, ("fr", "es", "de", "tr")),
        (network, {"vocabulary": corpus / "pieces.model"}, ("tr",)),
    ):
        nlp = spacy.blank("tr")
        nlp.add_pipe("punct", config={"model": model}).initialize(list, nlp=nlp, **resources)
        nlp.update([Example.from_dict(nlp.make_doc("İyi. Geldin mi?"), {})])
        nlp.to_disk(tmp_path / str(len(languages)))
        assert open_model(tmp_path / str(len(languages))).settings.languages == languages
        assert warned(spacy.load(tmp_path / str(len(languages))), TURKISH) == []
