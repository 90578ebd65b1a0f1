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
    from ..results.records import Record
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
    embedding, record = _open(source, out)
    at_hand = concepts_at_hand(record.suite if record else "standard")
    reader = Reader(embedding, _lexicon_of(record, out) or at_hand)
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
        strengths = _poles_of(str(concept), reader, at_hand)
    rows = []
    for pole, strength in strengths.items():
        label = reader.label(pole)
        words = ", ".join(f"{word}*" if taught else word for word, taught in reader.top_words(pole, top))
        rows.append(
            [str(pole), f"{label.name} (inferred)" if label.inferred else label.name, words, strength]
        )
    output.table(["pole", "label", "top words", "strength" if dim is None else ""], rows, left=3)
    say("* taught to this pole; the others were discovered. Strength is in standard deviations.", "dim")


def _open(source: str, out: str) -> tuple["Embedding", "Record | None"]:
    from .. import vectors
    from ..io import outputs
    from ..results import lookup
    from ..results.store import Store

    has_store = (outputs.out_folder(out) / outputs.DATABASE).exists() or "MLFLOW_TRACKING_URI" in os.environ
    if source.startswith("hf:") or Path(source).expanduser().is_file() or ("." in source and not has_store):
        return vectors.load(source), None
    store = Store(out, create=False)
    record = lookup.runs_named(source, store.summaries())[-1]
    say(f"Run {record.run_id[:8]}: {record.label} from {record.source}, seed {record.seed}.", "dim")
    if record.vectors_file:
        return vectors.load(lookup.outside_vectors(record).path), record
    with store.embedding_file(record) as path:
        return vectors.load(path), record


def _lexicon_of(record: "Record | None", out: str) -> str | None:
    """The one that the run's labels were inferred from, so that the leaderboard's explorer shows the same."""
    from ..results.store import POLES, Store
    from ..vectors.poles import lexicon_of

    if record is None or not record.has_poles:
        return None
    try:
        with Store(out, create=False).artifact(record.run_id, POLES) as path:
            return lexicon_of(path)
    except (OSError, EOFError):
        return None


def _poles_of(name: str, reader: "Reader", at_hand: str) -> dict["Pole", str]:
    """A concept that the run's lexicon lacks may be in the one at hand."""
    from ..vectors.poles import Reader

    if not (poles := reader.poles_of_concept(name)):
        reader = Reader(reader.embedding, at_hand)
        poles = reader.poles_of_concept(name)
    if not poles:
        labels = [each.name for each in reader.embedding.labels.values()]
        raise unknown("concept", name, [*reader.groups, *labels], listed=False)
    return {pole: "" if strength is None else f"{strength:.1f}" for pole, strength in poles.items()}
