"""The review page, in a real browser that opens only local files."""

import codecs
import io
import json
import random
import shutil
import wave
from itertools import count

import pytest

from spacy_punct import restore_file, restore_string
from spacy_punct.formats.writers.convert import convert
from spacy_punct.formats.writers.review.corrections import AS_RESTORED, NO_MARK
from spacy_punct.training.documents import read_documents

from ...helpers import lookup_restorer
from .helpers import RESTORER, ctm, rewritten, segments, timed_track
from .test_template import FILES, read

pytestmark = pytest.mark.slow

OFFLINE = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    if not (path := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("needs chromium on PATH")
    with playwright.sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=path, args=OFFLINE)
        yield browser
        browser.close()


class Review:
    """A tab, used as a person would."""

    def __init__(self, page, folder):
        self.page, self.folder, self.numbers = page, folder, count()

    def show(self, html):
        path = self.folder / f"{next(self.numbers)}.html"
        path.write_text(html, encoding="utf-8")
        self.page.goto(path.as_uri())

    def open(self, name, raw, doubtful=()):
        transcript, results, corrections = read(name, raw)
        for result in results:
            result.rows["score"] = result.rows["case_score"] = 1
        for place, score in doubtful:
            results[0].rows["score"][place] = score
        options = {"transcript": transcript, "name": name, "title": name}
        self.show(convert(transcript.tracks, results, "html", **options))
        return transcript, results, corrections

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def texts(self, selector):
        return self.page.locator(selector).all_text_contents()

    def save(self, n_tabs=0):
        with self.page.expect_download() as download:
            self.press("s", *["Tab"] * n_tabs, "Enter")
        return download.value.path()


@pytest.fixture
def review(browser, tmp_path):
    with browser.new_context() as context:
        page, problems = context.new_page(), []
        page.on("pageerror", problems.append)
        page.on("console", problems.append)
        page.on("request", lambda r: r.url.startswith(("file:", "blob:")) or problems.append(r))
        yield Review(page, tmp_path)
    assert not problems


def test_correcting_by_keyboard(review):
    review.open("a.txt", "we saw paris we went home paris is far", [(2, 0.4), (5, 0.5), (7, 0.62)])
    assert review.texts(".doubtful") == ["Paris", "home."]
    review.press(".", "n", ",")
    assert review.texts("main p") == ["We saw Paris. We went home, Paris is far."]
    assert review.texts("#left") == ["0 to check"]
    review.press("]", "n", "c", "c", "ArrowRight", "Backspace")
    assert review.texts("main p") == ["We saw Paris. We went home, Paris IS far"]

    review.page.reload()
    assert review.texts(".edited") == ["Paris.", "We", "home,", "IS", "far"]
    assert review.texts(".current") == ["far"] and review.texts("#percent") == ["65%"]
    review.press(*["Control+z"] * 5)
    assert review.texts("main p") == ["We saw Paris we went home. Paris is far."]
    review.press("Shift+U", "n", "Enter")
    assert review.texts(".doubtful") == review.texts(".current") == ["is"]
    assert review.save().read_text() == "We saw Paris. We went home. Paris is far."


@pytest.mark.parametrize(
    ("lang", "keys", "expected"),
    [
        ("fr", [",", "ArrowRight", ".", "ArrowRight", "?"], "Ana, vas. Hoy\xa0?"),
        ("es", ["¿", ",", "ArrowRight", "¿", "c", "c"], "Ana, ¿VAS? Hoy."),
    ],
)
def test_correcting_in_other_languages(review, lang, keys, expected):
    restorer = lookup_restorer("vas?", lang=lang)
    review.show(restore_string(restorer, "ana vas hoy", to="html"))
    review.press("Home")
    for key in keys:
        if key == "¿":
            review.page.locator("#marks").get_by_role("button", name=key, exact=True).click()
        else:
            review.press(key)
    assert review.texts(f"main p[lang={lang}]") == [expected]
    assert review.save().read_text(encoding="utf-8") == expected


def test_correcting_by_mouse_and_playing(review):
    # The browser starts to report its file dialogs some time after it is asked to.
    review.page.on("filechooser", lambda _: None)
    review.open("a.ctm", ctm("well the us went home", step=10))
    sound = io.BytesIO()
    with wave.open(sound, "wb") as file:
        file.setparams((1, 1, 8000, 0, "NONE", ""))
        file.writeframes(b"\x80" * 8000 * 50)
    with review.page.expect_file_chooser() as chooser:
        review.press("a")
    chooser.value.set_files({"name": "a.wav", "mimeType": "audio/wav", "buffer": sound.getvalue()})
    review.page.locator("main").get_by_text("U.S.", exact=True).click()
    assert review.page.locator(".playing").text_content() == "U.S."
    assert 20 <= review.page.locator("audio").evaluate("audio => audio.currentTime") < 30
    review.press(".")
    assert review.save().read_text().split()[4::5] == ["Well,", "the", "U.S.", "Went", "home."]
    for name in ("us", "?"):
        review.page.get_by_role("button", name=name, exact=True).click()
    review.press("Space")
    assert review.page.locator("audio").evaluate("audio => audio.paused")
    assert review.texts("main p") == ["Well, the us? Went home."]


ITEMS = [
    {"id": n, "type": "pronunciation", "alternatives": [{"content": word}]}
    for n, word in enumerate("well we went home did you".split())
]
NUMBERED = json.dumps(
    {
        "results": {
            "items": ITEMS,
            "audio_segments": [{"id": 0, "items": [0, 1, 2, 3]}, {"id": 1, "items": [4, 5]}],
        }
    }
)


@pytest.mark.parametrize("name", ["a.srt", "a.csv", "a.jsonl", "whisper.json", "numbered.json"])
def test_the_saved_file_is_what_python_writes(review, name):
    transcript, results, corrections = review.open(name, FILES.get(name, NUMBERED))
    assert review.save().read_bytes() == transcript.rewrite(results).encode()
    mark = random.Random(name).choice(",;")
    review.press("Home", *[mark, "ArrowRight"] * len(corrections))
    review.press("Home", *["c", "ArrowRight"] * len(corrections))
    cases, marks = states_in(review, corrections)
    assert set(marks) <= {AS_RESTORED, NO_MARK + corrections.marks.index(mark)} and any(cases)
    expected = transcript.rewrite(corrections.apply(cases, marks))
    assert review.save().read_bytes() == expected.encode()


def states_in(review, corrections):
    """The case and mark of each word, from the steps that the browser has stored."""
    steps = review.page.evaluate(
        "JSON.parse(localStorage[Object.keys(localStorage).find(key => key.endsWith('steps'))])"
    )
    states = {place: after for step in steps for place, _, after in step}
    return [[states[place][n] for place in range(len(corrections))] for n in (0, 1)]


def test_channels_are_saved_to_their_own_lines(review):
    review.open(
        "a.ctm", ctm("go home") + ctm("we left", start=5) + ctm("you", channel="B", start=2)
    )
    assert review.texts("main p") == ["Go home.", "You?", "We left."]
    review.press("ArrowDown", "!", "ArrowRight", "c")
    assert review.save().read_text().split()[4::5] == ["Go", "home.", "WE", "left.", "You!"]


@pytest.mark.parametrize(("encoding", "bom"), [("utf-16-be", codecs.BOM_UTF16_BE), ("cp1251", b"")])
def test_the_saved_file_keeps_its_encoding(review, encoding, bom):
    source = review.folder / "a.csv"
    source.write_bytes(bom + "text\r\nда мы\r\n".encode(encoding))
    review.show(restore_file(RESTORER, source, to="html", encoding=None if bom else encoding))
    review.press("Home", ",", "ArrowRight", "c")
    assert review.save().read_bytes() == bom + 'text\r\n"Да, Мы."\r\n'.encode(encoding)


def test_text_to_read_and_to_train_on(review):
    review.open("a.json", segments((0, 2, "[music] go home", "Ann"), (2, 4, "did you", "Bo")))
    review.press("!")
    assert review.save(1).read_text() == "Ann: [music] Go! Home.\n\nBo: Did you?\n"
    assert list(read_documents(review.save(2))) == [["Go! Home.", "Did you?"]]


def test_replaced_words_are_one_word(review):
    result = rewritten("um in twenty four we", ["", "In", "24", "", "we."])
    review.show(convert([timed_track(result.source)], [result], "html"))
    review.press("Home", "ArrowRight", ".")
    assert review.texts("main p span") == ["In", "24.", "We."]
    assert review.page.locator("#save-file").is_disabled()


def test_users_text_stays_text(review):
    text = "a </script><!--<script> <img/src=x/onerror=alert(1)> &lt; $& <!-- title --> home"
    review.open("<u>.json", segments((0, 1, text, "<i>Ann</i>")))
    assert [shown.lower() for shown in review.texts("main p")] == [text + "."]
    assert review.texts("h1, main b") == ["<u>.json", "<i>Ann</i>"]
    assert not review.page.locator("img, i, u").count()


def test_only_the_words_near_the_screen_get_elements(review):
    review.open("a.txt", "we all went home " * 2000)
    review.press("End", "!")
    assert review.texts(".edited") == ["home!"]
    assert review.page.locator("main p span").count() < 3000
