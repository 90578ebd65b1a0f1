import os
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from ..errors import InputError, unknown
from ..runtime.terminal import say
from . import options as o
from . import output

if TYPE_CHECKING:
    from ..embedding import Embedding, Pole
    from ..task import Suite
    from ..vectors.poles import Reader


def inspect(
    source: Annotated[str, Argument(metavar="RUN|FILE", help="A run's id or name, or a file of vectors.")],
    word: Annotated[str | None, Option(help="Show this word's strongest poles.")] = None,
    dim: Annotated[int | None, Option(help="Show both poles of this dimension, counted from 0.")] = None,
    concept: Annotated[str | None, Option(help="Show the poles of the concepts with this name.")] = None,
    top: Annotated[int, Option(min=1, help="How many words a pole, and poles a word.")] = 10,
    out: o.Out = o.OUT,
) -> None:
    """Read an embedding's dimensions."""
    from ..vectors.poles import Reader, concepts_at_hand

    if [word, dim, concept].count(None) != 2:
        raise InputError("give one of --word, --dim and --concept")
    embedding, suite = _open(source, out)
    reader = Reader(embedding, concepts_at_hand(suite))
    strengths: dict[Pole, str]
    if word is not None:
        if (row := embedding.words.row(word)) < 0:
            raise unknown("word", word, embedding.words, listed=False)
        ranked = sorted(zip(reader.strengths(row).tolist(), reader.poles, strict=True), reverse=True)
        strengths = {pole: f"{strength:.1f}" for strength, pole in ranked[:top]}
    elif dim is not None:
        if not 0 <= dim < embedding.dim:
            raise InputError(f"--dim {dim}: the dimensions are 0 to {embedding.dim - 1}")
        strengths = {pole: "" for pole in reader.poles if pole.dim == dim}
    else:
        strengths = _poles_of(str(concept), reader)
    rows = []
    for pole, strength in strengths.items():
        label = reader.label(pole)
        words = ", ".join(f"{word}*" if taught else word for word, taught in reader.top_words(pole, top))
        rows.append(
            [str(pole), f"{label.name} (inferred)" if label.inferred else label.name, words, strength]
        )
    output.table(["pole", "label", "top words", "strength" if dim is None else ""], rows, left=3)
    say("* taught to this pole; the others were discovered. Strength is in standard deviations.", "dim")


def _open(source: str, out: str) -> tuple["Embedding", "Suite"]:
    from .. import vectors
    from ..io import outputs
    from ..results import lookup
    from ..results.store import Store

    has_store = (outputs.out_folder(out) / outputs.DATABASE).exists() or "MLFLOW_TRACKING_URI" in os.environ
    if source.startswith("hf:") or Path(source).expanduser().is_file() or ("." in source and not has_store):
        return vectors.load(source), "standard"
    store = Store(out, create=False)
    record = lookup.runs_named(source, store.summaries())[-1]
    say(f"Run {record.run_id[:8]}: {record.label} from {record.source}, seed {record.seed}.", "dim")
    if record.vectors_file:
        return vectors.load(lookup.outside_vectors(record).path), record.suite
    with store.embedding_file(record) as path:
        return vectors.load(path), record.suite


def _poles_of(name: str, reader: "Reader") -> dict["Pole", str]:
    """Where the concept was taught, or else where it fits best. `bird` finds `bird.n.01`."""

    def matches(label: str) -> bool:
        return name.lower() in (
            label.lower(),
            label.lower().split(".n.")[0],
            label.lower().rsplit(" ", 1)[0],
            label.lower().split(" (")[0],
            *label.lower().split("/"),  # a pole that is named by its top words
        )

    labels = reader.embedding.labels
    if taught := [pole for pole in labels if matches(labels[pole].name)]:
        return dict.fromkeys(taught, "")
    fits = [reader.fit(words) for label, words in reader.groups.items() if matches(label)]
    if not fits:
        raise unknown(
            "concept", name, [*reader.groups, *(each.name for each in labels.values())], listed=False
        )
    return {reader.poles[fit.argmax()]: f"{fit.max():.1f}" for fit in fits}
