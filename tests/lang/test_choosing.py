"""Which model a language gets, the warning about a wrong one, and training in a new one."""

import json
import warnings

import pytest
import spacy
from spacy.lang.en import English
from spacy.training import Example

from spacy_punct import ConfigError, LanguageWarning, Restorer
from spacy_punct.inference import defaults
from spacy_punct.model.store import open_model
from spacy_punct.pipeline.readers import make_dev_corpus, make_training_corpus

from ..helpers import TINY_BILSTM, assert_one_line_error, cli, fit, lookup_restorer

GERMAN = "ich weiß nicht ob er morgen nach berlin kommt hast du ihn gefragt"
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
    assert Restorer(lang="fr-CA")("tu viens à paris oui demain").text.startswith(
        "Tu viens à Paris\xa0?"
    )
    english = Restorer(defaults.ENGLISH_MODEL, lang="en").fingerprint()
    assert Restorer(lang="en-GB").fingerprint() == english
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

    assert Custom().add_pipe("punct").options.lang == "en"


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


def test_a_wrong_language_gets_one_warning_that_names_the_option():
    (message,) = warned(lookup_restorer(), GERMAN, GERMAN)
    assert "German" in message
    assert "--lang de" in message


@pytest.mark.parametrize(
    "text", [TURKISH, "我不知道他明天是否来北京你问过他了吗我们下午一起去吃饭"]
)
def test_so_does_a_language_without_a_module(text):
    (message,) = warned(lookup_restorer(), text)
    assert "--lang" in message


@pytest.mark.parametrize(
    "text",
    [
        "guten morgen wie geht es dir",
        "we met ursula von der leyen and juan de la cruz at la scala and saw der rosenkavalier",
        "apples pears bread milk eggs butter cheese onions garlic rice beans flour sugar salt",
        "one two three four five six seven eight nine ten " * 20,
    ],
)
def test_names_lists_and_short_utterances_get_none(text):
    assert warned(lookup_restorer(), text) == []


def test_short_texts_and_a_streams_chunks_add_up():
    assert len(warned(lookup_restorer(), *GERMAN.split() * 2)) == 1
    assert len(warned(lookup_restorer().stream().feed, *GERMAN.split() * 2)) == 1


def test_a_component_warns_once_of_a_model_that_lacks_its_language():
    nlp = spacy.blank("de")
    nlp.add_pipe("punct", config={"model": {"name": "fast"}})
    (message,) = warned(nlp, "hallo", GERMAN)
    assert "not trained on German" in message


def test_the_command(tiny):
    done = cli("restore", stdin=GERMAN)
    assert (done.code, len(done.err.splitlines())) == (0, 1)
    assert done.err.startswith("spacy-punct: the text is German")
    done = cli("restore", "--lang", "es", "--model", tiny, stdin="dónde vas paris est loin")
    assert (done.out, done.err) == ("¿Dónde vas? Paris est loin.", "")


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
