"""The arguments that a run keeps, from which its command is built."""

from collections.abc import Sequence

from ..method import Method
from ..results.commands import set_arguments
from ..results.identity import depends_on_threads
from ..task import Suite
from .config import Config, load, names
from .settings import overrides


def named_base(name: str, suite: Suite) -> Config:
    """A stored command names one of our configs, since the user's may be edited or lost."""
    base = load(name if name in names() else suite)
    return base if base.suite == suite else load(suite)


def arguments_for(
    base: Config, method: str, steps: Sequence[Method], inputs: str | list[str], threads: int | None
) -> list[str]:
    """`inputs` is a file of vectors, or the list of a corpus's names."""
    words = ["--config", base.name, "--method", method]
    if isinstance(inputs, str):
        words += ["--vectors", inputs]
    elif inputs != base.corpus:
        for name in inputs:
            words += ["--corpus", name]
    words += set_arguments(overrides(steps, base.layers))
    if threads and depends_on_threads(steps):
        words += ["--threads", str(threads)]
    return words


def text_arguments(config: Config, reads_corpus: bool) -> list[str]:
    words: list[str] = []
    for key, value in config.text_options.items():
        if reads_corpus or key == "language":
            option = "--" + key.replace("_", "-")
            words += [option] if value is True else [option, value]
    return words
