"""The data files that a step or a task reads, held as they were when the plan was made."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from ..errors import InputError
from ..io import cache, sources
from ..io.inputs import Snapshot
from .settings import Item


@dataclass(frozen=True)
class Data:
    """Both tables go by the name that the step or task gives a file."""

    checksums: dict[str, str]
    copies: dict[str, Path]  # of the user's files

    @classmethod
    def of(cls, files: Iterable[str | Path]) -> "Data":
        data = cls({}, {})
        for file in files:
            if isinstance(file, Path):
                data.copies[str(file)], data.checksums[str(file)] = Snapshot.of(file)
            else:
                data.checksums[file] = sources.checksum(file)
        return data

    def path(self, file: str | Path) -> Path:
        return self.copies.get(str(file)) or sources.fetch(file).absolute()

    def pin(self, item: Item) -> Item:
        """The step or task, reading the copies."""
        moved = {
            key: value for key, value in item if isinstance(value, str | Path) and str(value) in self.copies
        }
        return item.model_copy(
            update={key: type(value)(self.copies[str(value)]) for key, value in moved.items()}
        )

    def refuse_changed(self, files: Iterable[str | Path]) -> None:
        """For a pinned step's files: one that no parameter names was read where it lies."""
        for file in files:
            if str(file) in self.copies and cache.checksum(Path(file)) != self.checksums[str(file)]:
                raise InputError(f"{file} changed during the run. Run the command again.")

    def unpin(self, message: str) -> str:
        """The message, naming the user's files instead of the copies."""
        for original, copy in self.copies.items():
            message = message.replace(str(copy), original)
        return message
