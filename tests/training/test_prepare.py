import pytest

from spacy_punct import ConfigError, InputError
from spacy_punct.cli.prepare import prepare
from spacy_punct.training.prepare import prepare_corpus


def sentences(name, n):
    return [f"This is sentence number {name}{i} of the long running show." for i in range(n)]


def read(folder):
    return "".join(file.read_text() for file in sorted(folder.iterdir()))


def test_one_style_and_no_duplicates(tmp_path):
    repeated = "Mr Li is in the US today."
    (tmp_path / "a.txt").write_text(f"{repeated}\nYes.\n\n{repeated}\nYes.\n\n" + "Fine.\n\n" * 9)
    tallies = prepare_corpus(tmp_path / "a.txt", tmp_path / "out")
    text = read(tmp_path / "out/train") + read(tmp_path / "out/dev")
    assert (text.count("Mr. Li is in the U.S. today."), text.count("Yes.")) == (1, 2)
    assert tallies["a"].duplicates == 1
    with pytest.raises(InputError, match="holds source text"):
        prepare_corpus(tmp_path / "out", tmp_path / "out")


@pytest.mark.parametrize("n_files", [1, 3, 40])
@pytest.mark.parametrize("gap", ["\n\n", "\n", " "])
def test_a_small_corpus_is_split_by_amount_of_text(tmp_path, gap, n_files):
    (tmp_path / "in").mkdir()
    written = [sentences(f"{n}x", 400 // n_files) for n in range(n_files)]
    for number, own in enumerate(written):
        (tmp_path / f"in/{number}.txt").write_text(gap.join(own))
    tallies = prepare_corpus(tmp_path / "in", tmp_path / "out").values()
    assert 530 <= sum(tally.dev_words for tally in tallies) <= 1000
    text = read(tmp_path / "out/train") + read(tmp_path / "out/dev")
    assert all(text.count(sentence) == 1 for own in written for sentence in own)


def test_enough_documents_are_held_out_whole(tmp_path):
    documents = ["\n".join(sentences(f"{n}x", 10)) for n in range(20)]
    (tmp_path / "a.txt").write_text("\n\n".join(documents))
    prepare_corpus(tmp_path / "a.txt", tmp_path / "out", dev_every=4)
    assert read(tmp_path / "out/dev").split("\n\n")[:-1] == documents[1::4]


def test_one_sentence_is_too_little(tmp_path):
    (tmp_path / "a.txt").write_text("Hello there.")
    with pytest.raises(InputError, match="too little text"):
        prepare_corpus(tmp_path / "a.txt", tmp_path / "out")


@pytest.mark.parametrize("name", ["train/mine.txt", "dev/a.txt", "counts/x", "pieces.model", "dev"])
def test_nothing_of_the_users_is_replaced(tmp_path, name):
    (tmp_path / "a.txt").write_text(" ".join(sentences("a", 30)))
    mine = tmp_path / "out" / name
    mine.parent.mkdir(parents=True)
    mine.write_text("mine")
    with pytest.raises(ConfigError, match="no record"):
        prepare(tmp_path / "a.txt", tmp_path / "out")
    assert [file.read_text() for file in tmp_path.glob("out/**/*") if file.is_file()] == ["mine"]


def test_a_rerun_replaces_its_own_files_only(tmp_path):
    (tmp_path / "a.txt").write_text(" ".join(sentences("a", 30)))
    for _ in range(2):
        prepare(tmp_path / "a.txt", tmp_path / "out", vocabulary_size=100)
    (tmp_path / "out/train/added.txt").write_text("mine")
    with pytest.raises(ConfigError, match="added.txt"):
        prepare(tmp_path / "a.txt", tmp_path / "out")
