"""A corpus: text tokenised once into memory-mapped ids, where id 0 is the most frequent word."""

import json
import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import asdict, astuple, dataclass
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from ..embedding import Array
from ..errors import InputError
from ..io import cache, inputs
from ..io.files import open_bytes
from ..runtime.terminal import progress
from ..tokens.rule import WORDS, TokenRule
from .formats import Document, format_by_name, read_prose
from .ids import BREAK, renumber_by_frequency
from .reading import Findings, Reading
from .text import find_files

if TYPE_CHECKING:
    from .tokens import Tokeniser

VERSION = 2
LONGEST_TOKEN = 1 << 20  # bytes
SHOWN_TOKENS = 8
SHOWN_CHARACTERS = 40  # of a token


@dataclass(frozen=True)
class Corpus:
    name: str
    checksum: str
    files: Mapping[Path, inputs.Stamp]  # as they were when they were hashed
    rule: TokenRule
    reading: Reading

    @classmethod
    def find(
        cls, names: Sequence[str], rule: TokenRule | None = None, reading: Reading | None = None
    ) -> "Corpus":
        """Its checksum covers the files' content, and the rule and the reading unless they are the usual."""
        rule, reading = rule or TokenRule(), reading or Reading()
        reading.check()
        files = {file: inputs.stamp(file) for file in find_files(names)}
        sums = [cache.checksum(file) for file in files]
        name = ", ".join(Path(name).absolute().name for name in names[:3]) + (", ..." if names[3:] else "")
        checksum = sums[0] if len(sums) == 1 else cache.key(sums)
        # Under another name, the same bytes would be trained with their labels or tags.
        formats = [format_by_name(file.name) for file in files]
        if {"CSV", "TSV", "HTML"} & set(formats):
            checksum = cache.key(checksum, formats)
        if (rule, reading) != (TokenRule(), Reading()):
            checksum = cache.key(checksum, astuple(rule), astuple(reading))
        return cls(name, checksum, files, rule, reading)

    @cached_property
    def folder(self) -> Path:
        key = cache.key(self.checksum, VERSION, [format_by_name(file.name) for file in self.files])
        return cache.entry(cache.root() / "corpora" / key, self._tokenise)

    def __len__(self) -> int:
        """The number of ids, line ends included."""
        return (self.folder / "ids").stat().st_size // 4

    def ids(self, start: int, stop: int) -> Array:
        """A stretch of ids, with -1 at each line's end. Mapping only this much keeps memory flat."""
        count = min(stop, len(self)) - start
        return np.asarray(np.memmap(self.folder / "ids", np.int32, "r", 4 * start, count))

    def counts(self, min_count: int = 1) -> Array:
        counts = np.load(self.folder / "counts.npy", mmap_mode="r")
        if counts[0] < min_count:
            raise InputError(
                f"{self.name}: no word is left after min_count={min_count}; the most frequent occurs "
                f"{counts[0]} times. Use more text, or set min_count={counts[0]}"
            )
        return np.array(counts[: np.count_nonzero(counts >= min_count)])

    def words(self, min_count: int = 1) -> list[str]:
        with (self.folder / "words").open(encoding="utf-8") as lines:
            return [line[:-1] for line in islice(lines, len(self.counts(min_count)))]

    def summary(self, min_count: int = 1) -> str:
        """One line that says what was understood."""
        kept, counts = self.counts(min_count), self.counts()
        found, first_tokens = self._overview()
        return (
            f"{self.name}: {found}; {counts.sum():,} tokens; {len(kept):,} of "
            f"{len(counts):,} words kept at min_count={min_count}; starts: {' '.join(first_tokens)}"
        )

    def _overview(self) -> tuple[str, list[str]]:
        """What it was read from, and its first tokens."""
        stored = json.loads((self.folder / "summary.json").read_text())
        return str(Findings(**stored["findings"])), stored["tokens"]

    def _tokenise(self, folder: Path) -> None:
        from .segmentation import refuse_unsegmented
        from .tokens import Tokeniser

        tokeniser = Tokeniser(self.rule)
        findings = Findings()
        total = sum(path.stat().st_size for path in self.files)
        with (folder / "ids").open("wb") as out, progress(f"Reading {self.name}", total) as advance:
            for path in self.files:
                for ids in self._scan_file(path, tokeniser, findings, advance):
                    out.write(ids.data)
        inputs.refuse_changed(self.files)
        findings.check_applied(self.reading, self.name)
        if not tokeniser.size:
            holder = f"its column {findings.columns[0]}" if findings.columns else "it"
            wanted = f"match of --tokens {self.rule.tokens}" if self.rule.is_pattern else "letters or digits"
            raise InputError(f"{self.name}: the corpus is empty: {holder} holds no {wanted}")

        refuse_unsegmented(self.name, tokeniser)
        merged = tokeniser.merge_spellings()
        order = renumber_by_frequency(folder, tokeniser.counts, merged)
        with (folder / "words").open("wb") as out:
            out.writelines(tokeniser.spell(order))

        first = np.fromfile(folder / "ids", np.int32, 1000)
        spelled = b"".join(tokeniser.spell(order[first[first != BREAK][:SHOWN_TOKENS]])).decode()
        tokens = [token[:SHOWN_CHARACTERS] for token in spelled.split("\n")[:-1]]
        (folder / "summary.json").write_text(json.dumps({"findings": asdict(findings), "tokens": tokens}))

    def _scan_file(
        self, path: Path, tokeniser: "Tokeniser", findings: Findings, advance: Callable[[float], None]
    ) -> Iterator[Array]:
        unfinished = b""
        with open_bytes(path) as file:
            document = Document(str(path), file, self.reading, findings, verbatim=self.rule.tokens != WORDS)
            done = 0
            for piece in read_prose(document):
                position = os.lseek(file.fileno(), 0, os.SEEK_CUR)  # in the file on disk, compressed or not
                advance(position - done)
                done = position
                ids, unfinished = tokeniser.scan(unfinished + piece.encode(errors="replace"))
                if len(unfinished) > LONGEST_TOKEN:
                    raise InputError(f"{path}: a word runs past the limit of {LONGEST_TOKEN:,} bytes")
                yield ids
