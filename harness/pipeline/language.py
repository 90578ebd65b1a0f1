"""English tasks and lexicons are kept from text that does not look English, unless --language is given."""

from collections.abc import Sequence

from .. import registry
from ..corpus import Corpus
from ..corpus.language import ENGLISH, SAMPLE_WORDS, apparent_language
from ..embedding import Embedding
from ..errors import InputError
from ..method import Method
from ..task import ENGLISH_SUITES, Task
from ..vectors import native
from .job import Job


def english_needs(steps: Sequence[Method]) -> str | None:
    """Why the chain works on English alone, if it does."""
    reasons = (f"{step.name} {reason}" for step in steps if (reason := step.needs_english()))
    return next(reasons, None)


def refuse_other_language(job: Job, tasks: Sequence[Task]) -> None:
    """For a job that names no language."""
    source = job.source
    if not (conflict := _english_task(tasks) or english_needs(job.steps)):
        return
    if isinstance(source, Corpus):
        frequent = source.words(min_count=source.counts()[:SAMPLE_WORDS][-1])
        _refuse(source.name, apparent_language(frequent, source.rule), conflict)
    else:
        embedding = native.read(source.path)
        _refuse(source.name, apparent_language(embedding.words, embedding.rule), conflict)


def refuse_foreign_vectors(embedding: Embedding, tasks: Sequence[Task]) -> None:
    if conflict := _english_task(tasks):
        _refuse("the embedding", apparent_language(embedding.words, embedding.rule), conflict)


def _refuse(name: str, language: str, conflict: str) -> None:
    if language == ENGLISH:
        return
    if language in languages_with_tasks():
        advice = f"It looks like {language}: add --language {language}"
    else:
        advice = "Name its language with --language CODE, or give --task none or a task file of your own"
    raise InputError(
        f"{name} does not look English, but {conflict}. {advice}. If it is English, add --language en"
    )


def languages_with_tasks() -> list[str]:
    return sorted({task.suite for task in registry.tasks().values()}.difference(ENGLISH_SUITES))


def _english_task(tasks: Sequence[Task]) -> str | None:
    for task in tasks:
        has_our_data = any(isinstance(file, str) for file in task.inputs())  # a user's files are paths
        if has_our_data and task.suite in ENGLISH_SUITES:
            return f"the task {task.name} has English words"
    return None
