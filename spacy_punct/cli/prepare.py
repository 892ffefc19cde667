"""`spacy-punct prepare`"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option


def prepare(
    source: Annotated[Path, Argument(help="A file or folder of punctuated text.")],
    output: Annotated[Path, Argument(help="The folder for the prepared corpus.")],
    dev_every: Annotated[
        int, Option(min=2, help="One word in this many goes to dev, or more of a small corpus.")
    ] = 200,
    vocabulary_size: Annotated[int, Option(min=0, help="0 trains no vocabulary.")] = 32_000,
    counts: Annotated[bool, Option(help="Count words and word pairs.")] = True,
    lang: Annotated[
        str, Option(help="The language of the files outside subfolders such as de/ and fr/.")
    ] = "en",
) -> None:
    """Clean and split a corpus, and make the vocabulary and counts that training reads."""
    from ..training.counting import count_corpus
    from ..training.prepare import prepare_corpus
    from ..training.vocabulary import train_vocabulary
    from ..util.owned import claim, record

    claim(output, ["pieces.model"] * bool(vocabulary_size) + ["counts"] * counts)
    tallies = prepare_corpus(source, output, dev_every=dev_every, lang=lang)
    width = max(map(len, [*tallies, "source"]))
    print(f"{'source':{width}} {'train words':>12} {'dev words':>10} {'duplicates':>10}")
    for name, n in tallies.items():
        print(f"{name:{width}} {n.train_words:12,} {n.dev_words:10,} {n.duplicates:10,}")
    if vocabulary_size:
        size = train_vocabulary(output / "train", output / "pieces.model", size=vocabulary_size)
        record(output, ["pieces.model"])
        print(f"vocabulary: {size:,} pieces", flush=True)
    if counts:
        tables = count_corpus(output / "train", output / "counts", lang=lang)
        record(output, ["counts"])
        print(f"counts: {len(tables.words.keys):,} words, {len(tables.pairs.keys):,} pairs")
