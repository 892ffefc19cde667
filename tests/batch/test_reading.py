import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_punct import InputError, restore_file
from spacy_punct.batch.live import restore_live
from spacy_punct.formats.decoding import TextReader

from ..helpers import lookup_restorer

CUE = "1\r\n00:00:01,000 --> 00:00:02,000\r\n"


class Trickle(io.BytesIO):
    """Gives a few bytes a read, as a pipe may."""

    def read1(self, size=-1):
        return super().read1(3)


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
)
@pytest.mark.parametrize(("name", "start"), [("A.SRT", CUE), ("a.txt", "")])
def test_a_file_keeps_its_encoding(tmp_path, encoding, name, start):
    (tmp_path / name).write_bytes((start + "été à paris").encode(encoding))
    assert restore_file(lookup_restorer(), tmp_path / name) == start + "Été à Paris."
    restore_file(lookup_restorer(), tmp_path / name, tmp_path / "out")
    assert (tmp_path / "out").read_bytes() == (start + "Été à Paris.").encode(encoding)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (bytes(range(256)), "binary"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "binary"),
        ("é\n".encode() + b"\xe9 ", "line 2: not valid utf-8"),
    ],
)
def test_a_bad_file_leaves_the_output_alone(tmp_path, data, message):
    (tmp_path / "in").write_bytes(data)
    (tmp_path / "out").write_text("old")
    with pytest.raises(InputError, match=f"in: .*{message}"):
        restore_file(lookup_restorer(), tmp_path / "in", tmp_path / "out")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["in", "out"]
    assert (tmp_path / "out").read_text() == "old"


@given(st.text("aé🙂 \r\n", max_size=40))
def test_lines_do_not_depend_on_reads(text):
    lines = ["".join(line) for line in TextReader(Trickle(text.encode())).lines(5)]
    assert lines == text.splitlines(keepends=True)


@pytest.mark.parametrize(
    ("data", "expected"),
    [
        ("we went  to paris\nwell no\n", "We went  to Paris\nwell, no.\n"),
        ('{"partial": "x}"}\n{\n"text": "we went"\n}{"text": "to paris"}', "We went to Paris.\n"),
        ('[{"text": "we went"},\n {"text": "to paris"}]', "We went to Paris.\n"),
    ],
)
def test_live_input(data, expected):
    assert (
        "".join(restore_live(lookup_restorer().stream(), TextReader(Trickle(data.encode()))))
        == expected
    )


def test_live_input_that_breaks_off_loses_no_word():
    pieces = []
    with pytest.raises(InputError, match="ends inside"):
        pieces.extend(
            restore_live(lookup_restorer().stream(), TextReader(Trickle(b'{"text": "go"} {"te')))
        )
    assert "".join(pieces) == "Go.\n"
