"""Which runs form a row, and which rows can stand side by side. No run reaches another row's scores."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import fmean

from ..scores import WITH_UNSEEN
from . import identity
from .board_names import board_title, corpus_names
from .commands import can_be_repeated, command, has_edited_method
from .records import Record, Result


@dataclass(eq=False)
class Row:
    """One method at one setting. Its records hold a board's tasks only, and one embedding a seed."""

    records: list[Record]  # oldest first, but for those whose files have gone
    superseded: bool = False  # made by code that has changed since
    label: str = ""
    seeds_left_out: tuple[int, ...] = ()  # as they lack some of its tasks

    @property
    def first(self) -> Record:
        return self.records[0]

    @property
    def seeds(self) -> list[int]:
        return sorted({record.seed for record in self.records})

    @cached_property
    def results(self) -> dict[str, list[Result]]:
        """By task id, a result for each seed. A task that some seed lacks is left out."""
        found: dict[str, dict[int, Result]] = defaultdict(dict)
        for record in self.records:
            for result in record.results:
                found[result.task_id].setdefault(record.seed, result)
        seeds = self.seeds
        return {
            task: [each[seed] for seed in seeds] for task, each in found.items() if len(each) == len(seeds)
        }

    @property
    def seconds(self) -> float:
        """Of training and transforming, for one seed."""
        return fmean({record.seed: record.embedding.seconds for record in self.records}.values())

    @property
    def tuned(self) -> bool:
        return any(record.tuned for record in self.records)


@dataclass(eq=False)
class Board:
    scope: Hashable  # the input and --vocabulary, which several boards may share
    tasks: dict[str, Result]  # by id, one result that says what the task is called and how it counts
    rows: list[Row]
    vocabulary: str  # which a row needs to be ranked
    required: set[str]  # and these tasks
    earlier: bool  # scored under rules that have changed since
    input_name: str = ""  # which tells its corpus from the store's others
    title: str = ""

    @property
    def reference(self) -> Record:
        return next(row.first for row in self.rows if row.first.vocabulary == self.vocabulary)

    @property
    def is_standard(self) -> bool:
        return all(result.is_standard for result in self.tasks.values())

    @property
    def is_toy(self) -> bool:
        """Its corpus or its tasks are the starter's, which are too small to judge a method by."""
        on_starter = self.reference.trained and self.reference.source == "starter"
        return on_starter or all(result.suite == "starter" for result in self.tasks.values())

    def missing(self, row: Row) -> list[Result]:
        lacking = self.required - row.results.keys()
        return [result for task, result in self.tasks.items() if task in lacking]

    def command(self, row: Row, seeds: Sequence[int] = ()) -> str:
        """On a board of a chosen set of tasks, a wider --task of the row's own runs would overshoot it."""
        results = [
            own[0] if self.is_standard or not own[0].is_standard else self.tasks[task]
            for task, own in row.results.items()
        ]
        return command(row.first, seeds or row.seeds, results)


def boards_of(records: Sequence[Record]) -> list[Board]:
    """`records` come oldest first. Each corpus has its boards, and all outside vectors share theirs."""
    installed = identity.installed_code()
    names = corpus_names(records)
    boards = []
    for scope, group in _grouped(records, _scope).items():
        current, earlier = _split_by_rules(group, installed)
        boards += _boards(scope, current, installed, earlier=False)
        boards += _boards(scope, earlier, installed, earlier=True)
    for board in boards:
        reference = board.reference
        board.input_name = names[reference.source_checksum] if reference.trained else "Outside vectors"
        board.title = board_title(board.input_name, reference, board.tasks.values(), board.earlier)
    boards.sort(key=lambda board: (board.earlier, not board.is_standard, -len(board.rows)))
    taken = Counter[str]()
    for board in boards:
        taken[board.title] += 1
        if taken[board.title] > 1:
            board.title += f" ({taken[board.title]})"
    return boards


def awaiting_rescoring(records: Sequence[Record]) -> list[Record]:
    """With those of their results that were scored under earlier rules, and not since."""
    installed = identity.installed_code()
    groups = _grouped(records, _scope).values()
    return [record for group in groups for record in _split_by_rules(group, installed)[1]]


def _scope(record: Record) -> Hashable:
    return record.source_checksum if record.trained else "", record.restriction


def _grouped(records: Iterable[Record], key: Callable[[Record], Hashable]) -> dict[Hashable, list[Record]]:
    groups = defaultdict(list)
    for record in records:
        groups[key(record)].append(record)
    return groups


def _keeping(records: Iterable[Record], wanted: Callable[[Record, Result], bool]) -> list[Record]:
    kept = (
        record.with_results([each for each in record.results if wanted(record, each)]) for record in records
    )
    return [record for record in kept if record.results]


def _split_by_rules(records: list[Record], installed: identity.Code) -> tuple[list[Record], list[Record]]:
    """The results under today's rules, and the others that have not been scored again."""
    current = _keeping(records, lambda _, result: not identity.is_superseded(result.code, installed))
    rescored = {
        (record.embedding_key, mark)
        for record in current
        for result in record.results
        for mark in (result.task, result.checksum)
    }

    def awaits_rescoring(record: Record, result: Result) -> bool:
        marks = {(record.embedding_key, result.task), (record.embedding_key, result.checksum)}
        return identity.is_superseded(result.code, installed) and not marks & rescored

    return current, _keeping(records, awaits_rescoring)


def _boards(scope: Hashable, records: list[Record], installed: identity.Code, earlier: bool) -> list[Board]:
    """A board for each suite of standard tasks, and one for each run's set of tasks that has others."""
    standard: dict[str, dict[str, Result]] = defaultdict(dict)
    suites: set[str] = set()  # one that only came along with other tasks needs no board of its own
    custom: dict[frozenset[str], dict[str, Result]] = {}
    for record in records:
        tasks: dict[str, Result] = {}
        for result in record.results:
            tasks.setdefault(result.task_id, result)
            if result.is_standard:
                standard[result.suite].setdefault(result.task_id, result)
        if all(result.is_standard for result in record.results):
            suites.update(result.suite for result in record.results)
        else:
            custom.setdefault(frozenset(tasks), tasks)

    boards = []
    for suite in sorted(suites):
        boards.append(_board(scope, standard[suite], _rows(records, standard[suite], installed), earlier))
    for tasks in custom.values():
        rows = [row for row in _rows(records, tasks, installed) if row.results.keys() == tasks.keys()]
        if rows:
            boards.append(_board(scope, tasks, rows, earlier))
    return boards


def _board(scope: Hashable, tasks: dict[str, Result], rows: list[Row], earlier: bool) -> Board:
    contenders = [row for row in rows if not row.superseded] or rows
    first = _with_usual_vocabulary([row.first for row in contenders])
    contenders = [row for row in contenders if row.first.vocabulary == first.vocabulary]
    name_rows(rows)
    return Board(
        scope=scope,
        tasks={
            task: _showing_all(result, rows)
            for task, result in tasks.items()
            if any(task in row.results for row in rows)
        },
        rows=rows,
        vocabulary=first.vocabulary,
        required={task for row in contenders for task in row.results if tasks[task].ranked},
        earlier=earlier,
    )


def _showing_all(result: Result, rows: list[Row]) -> Result:
    """It stands for its task, so it has to show the scores that only some rows have."""
    own = [row.results[result.task_id][0] for row in rows if result.task_id in row.results]
    more = {
        metric: scale for each in own for metric, scale in each.shown.items() if metric.endswith(WITH_UNSEEN)
    }
    return result.model_copy(update={"secondary": result.secondary | more})


def _with_usual_vocabulary(records: list[Record]) -> Record:
    """Of several usual ones, the largest. Transforms, which can add or lose words, have no say."""
    voters = [record for record in records if record.vectors_file or _is_trainer_alone(record)] or records
    uses = Counter(record.vocabulary for record in voters)
    return max(voters, key=lambda record: (uses[record.vocabulary], record.live_words))


def _is_trainer_alone(record: Record) -> bool:
    return record.trained and sum(name.startswith("method ") for name in record.code) == 1


def _rows(records: list[Record], tasks: Collection[str], installed: identity.Code) -> list[Row]:
    records = _keeping(records, lambda _, result: result.task_id in tasks)
    rows = []
    for group in _grouped(records, lambda record: record.row_key).values():
        row = Row(_pooled(sorted(group, key=lambda record: not can_be_repeated(record))))
        row.superseded = any(identity.is_superseded(record.code, installed) for record in group)
        row.superseded |= all(map(has_edited_method, group))
        row.seeds_left_out = tuple(sorted({record.seed for record in group}.difference(row.seeds)))
        rows.append(row)
    remade = {_recipe(row.first) for row in rows if not row.superseded}
    return [row for row in rows if not (row.superseded and _recipe(row.first) in remade)]


def _recipe(record: Record) -> str:
    return repr((record.source_checksum, record.method, record.params))


def _counted_tasks(records: Sequence[Record]) -> frozenset[str]:
    results = [result for record in records for result in record.results]
    return frozenset(result.task_id for result in [each for each in results if each.ranked] or results)


def _pooled(records: list[Record]) -> list[Record]:
    """Of one row's records, those of the seeds that were scored on the most tasks, and on the same."""

    def merit(embedding: list[Record]) -> tuple[int, bool]:
        return len(_counted_tasks(embedding)), embedding[0].threads == 1

    by_seed = [
        max(_grouped(group, lambda record: record.embedding.digest).values(), key=merit)
        for group in _grouped(records, lambda record: record.seed).values()
    ]
    best = max(by_seed, key=lambda embedding: (len(_counted_tasks(embedding)), embedding[0].live_words))
    return [
        record
        for embedding in by_seed
        if _counted_tasks(embedding) == _counted_tasks(best) and embedding[0].vocabulary == best[0].vocabulary
        for record in embedding
    ]


def name_rows(rows: Sequence[Row]) -> None:
    """Rows that would look alike are told apart by their parameters, or else by their run."""
    alike = defaultdict(list)
    for row in rows:
        record = row.first
        alike[record.label if record.trained else f"{record.label} on {record.source}"].append(row)
    for label, group in alike.items():
        params = [row.first.params for row in group]
        keys = [key for key in params[0] if any(each.get(key) != params[0][key] for each in params)]
        told = [", ".join(f"{key}={each.get(key)}" for key in keys) for each in params]
        for row, text in zip(group, told, strict=True):
            distinct = text if told.count(text) == 1 else row.first.run_id[:6]
            row.label = label if len(group) == 1 else f"{label} [{distinct}]"
