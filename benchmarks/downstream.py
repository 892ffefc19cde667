"""How much of en_core_web_sm's analysis of a text survives stripping it, with and without punct.

    python benchmarks/downstream.py REFERENCE [--model NAME...] [--texts N]

There are no gold annotations here: the standard is the pipeline's own output on the original.
"""

import argparse
import re
from pathlib import Path

import spacy
from spacy.language import Language
from spacy.tokens import Doc

from spacy_punct.text.labels import bare_words
from spacy_punct.text.marks import space_dashes


def analysis(doc: Doc) -> tuple[set, set]:
    """Entities and labelled arcs, placed by counting letters and digits."""
    places = [0]
    for token in doc:
        places.append(places[-1] + len(re.findall(r"[^\W_]", token.text)))
    entities = {(places[ent.start], places[ent.end], ent.label_) for ent in doc.ents}
    words = [token for token in doc if places[token.i + 1] > places[token.i]]
    return entities, {(places[t.i], places[t.head.i], t.dep_) for t in words}


def print_agreement(title: str, nlp: Language, texts: list[str], standard: list[tuple]) -> None:
    found = list(map(analysis, nlp.pipe(texts)))
    scores = []
    for part in (0, 1):
        pairs = [(a[part], b[part]) for a, b in zip(found, standard, strict=True)]
        scores.append(
            200 * sum(len(a & b) for a, b in pairs) / sum(len(a) + len(b) for a, b in pairs)
        )
    print(f"| {title} | {scores[0]:.1f} | {scores[1]:.1f} |", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("reference", type=Path)
    parser.add_argument("--model", nargs="+", default=["fast"])
    parser.add_argument("--texts", type=int, default=30)
    args = parser.parse_args()
    blocks = args.reference.read_text(encoding="utf-8").split("\n\n")[: args.texts]
    originals = [" ".join(block.split()) for block in blocks]
    raw = [" ".join(bare_words(space_dashes(text))) for text in originals]
    nlp = spacy.load("en_core_web_sm")
    standard = list(map(analysis, nlp.pipe(originals)))
    print("| Text | Entities, F1 | Labelled arcs, F1 |\n|---|--:|--:|")
    print_agreement("raw", nlp, raw, standard)
    nlp.add_pipe("punct_rewriter", first=True)
    for model in args.model:
        nlp.add_pipe("punct", first=True, config={"model": {"name": model}})
        print_agreement(f"restored by `{model}`", nlp, raw, standard)
        nlp.remove_pipe("punct")
