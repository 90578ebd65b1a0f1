"""What is kept of a run. The keys are those of `identity`."""

from typing import Any

from ..scores import HIGHER, WITH_UNSEEN, Absent, Model, Picture, Scale, Score
from ..task import Suite, family_of

FORMAT = 2  # of the records and tags in an MLflow store


class Result(Model):
    """All that one task found in one embedding."""

    task: str  # its name, with a file's path as it was typed
    task_id: str
    key: str
    checksum: str  # of its data
    code: dict[str, str]
    suite: Suite = "standard"
    requested_as: str  # the --task that asks for it, from any folder
    settings: dict[str, Any] = {}  # and the --set
    ranked: bool
    headline: dict[str, Scale]
    secondary: dict[str, Scale] = {}
    scores: list[Score] = []
    absent: list[Absent] = []
    pictures: list[Picture] = []
    notes: list[str] = []
    seconds: float = 0

    @property
    def family(self) -> str:
        return family_of(self.task)

    @property
    def is_standard(self) -> bool:
        """A registered task at its default options, rather than a user's file or a variant."""
        return self.task_id == self.task

    @property
    def resampled_as(self) -> str:
        """The name that seeds its resamples, which the spelling of a path must not reach."""
        return self.task_id if ":" in self.task else self.task

    @property
    def shown(self) -> dict[str, Scale]:
        """Only an embedding with n-grams has scores with unseen words, so tasks do not declare those."""
        unseen = {score.metric: HIGHER for score in self.scores if score.metric.endswith(WITH_UNSEEN)}
        return self.headline | self.secondary | unseen

    def score(self, metric: str) -> Score | None:
        return next((score for score in self.scores if score.metric == metric), None)


class Provenance(Model):
    """How one embedding came about. Times and memory cover its whole chain."""

    digest: str  # of the embedding's file
    input_digest: str = ""  # of the embedding that its last step transformed
    seconds: float = 0
    peak_mb: float = 0
    curves: dict[str, list[float]] = {}  # each step's loss over time
    notes: list[str] = []


class Record(Model):
    """One embedding and its scores: a finished MLflow run."""

    format: int = FORMAT
    run_id: str = ""
    method: str
    label: str
    params: dict[str, Any]
    seed: int
    threads: int
    tuned: bool = False
    arguments: list[str]  # of `harness run`, but for the seed and the tasks
    suite: Suite = "standard"  # in which those arguments look up a family
    row_key: str
    embedding_key: str
    code: dict[str, str]
    method_files: dict[str, str] = {}  # the checksums of the user's own methods, by their files
    source: str  # the name of the corpus or of the vector file
    source_checksum: str
    trained: bool  # on a corpus, rather than made from outside vectors
    vectors_file: str = ""  # where unchanged outside vectors were read, since their run stores no copy
    tokens: int | None = None
    lexicons: dict[str, str] = {}  # checksums of the data that the steps read
    vocabulary: str = ""  # the key of the words that were scored and have a vector other than zero
    restriction: str = ""  # the key of --vocabulary's words
    words: int = 0
    zero_words: int = 0
    dim: int = 0
    bytes_per_word: float = 0
    embedding: Provenance
    results: list[Result] = []
    evaluation_peak_mb: float = 0
    has_poles: bool = False  # a description of its poles is stored beside it

    @property
    def live_words(self) -> int:
        return self.words - self.zero_words

    def holds(self, restriction: str, task_keys: set[str]) -> bool:
        return self.restriction == restriction and task_keys <= {result.key for result in self.results}

    def with_results(self, results: list[Result]) -> "Record":
        return self.model_copy(update={"results": results})
