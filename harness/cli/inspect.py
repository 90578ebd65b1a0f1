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
    neighbours: Annotated[
        str | None, Option("--neighbours", "--neighbors", metavar="WORD", help="Show its nearest words.")
    ] = None,
    dim: Annotated[int | None, Option(help="Show both poles of this dimension, counted from 0.")] = None,
    concept: Annotated[str | None, Option(help="Show the poles of the concepts with this name.")] = None,
    top: Annotated[int, Option(min=1, help="How many words a pole, poles a word, or neighbours.")] = 10,
    save: o.Save = None,
    out: o.Out = o.OUT,
) -> None:
    """Read an embedding's dimensions, or a word's neighbours. With no option, list every dimension."""
    from ..opening import open_named
    from ..vectors.poles import Reader, concepts_at_hand

    questions = [each for each in (word, neighbours, dim, concept) if each is not None]
    if len(questions) > 1:
        raise InputError("give only one of --word, --neighbours, --dim and --concept")
    embedding, record = open_named(source, out)
    if record:
        say(f"Run {record.run_id[:8]}: {record.label} from {record.source}, seed {record.seed}.", "dim")
    if save:
        _save(embedding, save, record.vectors_file if record else source)
        if not questions:
            return
    if neighbours is not None:
        nearest = embedding.most_similar(neighbours, top)
        output.table(["word", "cosine"], [[each, f"{cosine:.3f}"] for each, cosine in nearest])
        return
    at_hand = concepts_at_hand(record.suite if record else "standard")
    reader = Reader(embedding, _lexicon_of(record, out) or at_hand)
    if word is not None:
        ranked = sorted(zip(reader.strengths_of(embedding[word]), reader.poles, strict=True), reverse=True)
        strengths = {pole: f"{strength:.1f}" for strength, pole in ranked[:top]}
    elif concept is not None:
        strengths = _poles_of(concept, reader, at_hand)
    elif dim is None or 0 <= dim < embedding.dim:
        strengths = {pole: "" for pole in reader.poles if dim in (None, pole.dim)}
    else:
        raise InputError(f"--dim {dim}: the dimensions are 0 to {embedding.dim - 1}")
    _show_poles(strengths, reader, top)


def _save(embedding: "Embedding", name: str, origin: str) -> None:
    from .. import vectors

    target = vectors.target_of(name)
    source = vectors.file_named(origin) if origin else None
    vectors.check_target(target, [source] if source else [])
    vectors.save(embedding, target)
    say(f"Saved {len(embedding):,} words in {embedding.dim} dimensions to {target}.")


def _show_poles(strengths: dict["Pole", str], reader: "Reader", top: int) -> None:
    rows = []
    for pole, strength in strengths.items():
        label = reader.label(pole)
        words = ", ".join(f"{word}*" if taught else word for word, taught in reader.top_words(pole, top))
        rows.append(
            [str(pole), f"{label.name} (inferred)" if label.inferred else label.name, words, strength]
        )
    has_strengths = any(strengths.values())
    output.table(["pole", "label", "top words", "strength" if has_strengths else ""], rows, left=3)
    units = " Strength is in standard deviations." if has_strengths else ""
    say(f"* taught to this pole; the others were discovered.{units}", "dim")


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
