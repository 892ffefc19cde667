import pytest

from spacy_punct import InputError, restore_string

from ..helpers import lookup_restorer


def srt(*texts):
    return "\n".join(
        f"{n + 1}\n00:00:0{n},000 --> 00:00:0{n + 1},000\n{text}\n" for n, text in enumerate(texts)
    )


def vtt(*texts):
    cues = (f"00:0{n}.000 --> 00:0{n + 1}.000 align:start\n{t}\n" for n, t in enumerate(texts))
    return "WEBVTT\nKind: captions\n\n" + "\n".join(cues)


def restore(content, **options):
    return restore_string(lookup_restorer(), content, **options)


def test_context_crosses_cues(restorer):
    raw = srt("we parked behind", "the old mill")
    assert restore_string(restorer, raw).lower() == srt("we parked behind", "the old mill.")
    assert "\nthe " in restore_string(restorer, raw)


@pytest.mark.parametrize("make", [srt, vtt])
@pytest.mark.parametrize(
    ("before", "after"),
    [
        (
            ['{\\an8}<font color="red">to <i>paris</i></font>'],
            ['{\\an8}<font color="red">To <i>Paris.</i></font>'],
        ),
        (["q&amp;a at caf&eacute;"], ["Q&amp;a at caf&eacute;."]),
        (
            ["[music] go (laughs) home", "[door\nslams]"],
            ["[music] Go (laughs) home.", "[door\nslams]"],
        ),
        (
            ["Ann: i was going to", "Bo: leave it", "Bo: to me"],
            ["Ann: I was going to.", "Bo: Leave it", "Bo: to me."],
        ),
        (["<v ann>so i</v> <v bo>no", "way"], ["<v ann>So I.</v> <v bo>No", "way."]),
        (["- go\n- no", "&gt;&gt; why"], ["- Go.\n- No.", "&gt;&gt; Why."]),
        (["no", "no", "1984"], ["No", "no", "1984."]),
        (["1 < 2 and 3 > 2"], ["1 < 2 and 3 > 2."]),
        (["", "<b></b>", "go"], ["", "<b></b>", "Go."]),
    ],
)
def test_only_words_change(make, before, after):
    assert restore(make(*before)) == make(*after)


def test_rolling_lines_are_read_once():
    def rolling(one, two, three):
        tagged = f"{two}<00:02.500><c> {three}</c>"
        return vtt(f" \n{one}", f"{one}\n ", f"{one}\n{tagged}", f"{two} {three}\n ")

    raw = rolling("go home", "to", "paris")
    assert restore(raw) == rolling("Go home.", "To", "Paris.")
    assert restore(raw, to="text") == "Go home. To Paris.\n"


def test_a_sound_gets_its_own_cue():
    assert restore(srt("[Music]", "go home"), to="srt") == srt("[Music]", "Go home.")


def test_notes_and_cue_names_stay():
    raw = "WEBVTT\n\n00:01.000 --> 00:02.000\n{}\n\n"
    raw += "NOTE paris\nhome\n\nparis\n00:02.000 --> 00:03.000\n{}"
    assert restore(raw.format("go", "home")) == raw.format("Go", "home.")


@pytest.mark.parametrize(
    "change",
    [
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\r"),
        lambda text: text.replace("\n", "\n\n"),
        lambda text: text.replace("\n\n", "\n"),
        lambda text: "\n \n" + text.rstrip(),
    ],
)
def test_untidy_files(change):
    assert restore(change(srt("we went", "to paris"))) == change(srt("We went", "to Paris."))


def test_bad_times_are_reported_by_line():
    with pytest.raises(InputError, match="line 6: cannot read the cue's times"):
        restore(srt("a", "b").replace("01,000 --> 00:00:02", "01,000 -> 00:00:02"))
    with pytest.raises(InputError, match="no cue"):
        restore("just words", format="srt")


@pytest.mark.parametrize("times", ["00:01.000 -> 00:02.000", "soon --> later", "00:01.000 --> x"])
def test_a_bad_webvtt_cue_is_kept_with_a_warning(times):
    raw = vtt("{}", "paris", "{}").replace("00:01.000 --> 00:02.000", f"name\n{times}")
    with pytest.warns(UserWarning, match="line 8: cannot read the cue's times"):
        assert restore(raw.format("go", "home")) == raw.format("Go", "home.")


def test_a_number_is_text_where_cues_have_none():
    raw = "00:00:01,000 --> 00:00:02,000\n{}\n2\n\n00:00:02,000 --> 00:00:03,000\n{}\n"
    assert restore(raw.format("room", "please"), to="text") == "Room 2 please.\n"


@pytest.mark.parametrize("n_chars", range(1, 31))
def test_a_file_that_breaks_off_in_its_last_times_gets_a_warning(n_chars):
    end = "\n" + "2\n00:00:01,000 --> 00:00:02,000"[:n_chars]
    with pytest.warns(UserWarning, match="line [56]: the file breaks off"):
        assert restore(srt("go") + end) == srt("Go.") + end


def test_a_continued_cue_and_lyrics_are_left_alone(restorer):
    raw = srt("I always believed...", "...that you would come back{}", "♪ here we go again ♪")
    assert restore_string(restorer, raw.format("")) == raw.format(".")


@pytest.mark.parametrize("song", ["♪ to paris\ni go ♪", "♪ to paris", "to paris ♪", "♪♪"])
def test_lyrics(song):
    assert restore(srt("go", song)) == srt("Go.", song)


def test_a_line_whose_words_are_deleted_leaves_no_gap_in_its_cue():
    assert restore_string(lookup_restorer(clean=True), srt("go\num\nhome")) == srt("Go\nhome.")


def test_xml_loads_no_entity(tmp_path):
    (tmp_path / "secret").write_text("secret")
    body = '<tt><body><p begin="0s" end="1s">go &a;</p></body></tt>'
    with pytest.raises(InputError, match="line 1: this XML declares the entity 'a'"):
        restore(f'<!DOCTYPE tt [<!ENTITY a SYSTEM "{(tmp_path / "secret").as_uri()}">]>{body}')
    (tmp_path / "a.dtd").write_text('<!ENTITY a "secret">')
    raw = f'<!DOCTYPE tt SYSTEM "{(tmp_path / "a.dtd").as_uri()}">{body}'
    assert restore(raw, to="text") == "Go &a;\n"


def test_entities_that_youtube_escaped_twice_are_read():
    raw = '<transcript><text start="0" dur="1">it&amp;#39;s q&amp;amp;a</text></transcript>'
    assert restore(raw, to="text") == "It's q&a.\n"
