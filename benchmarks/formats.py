"""One text in each format: the same vocabulary, and the time and peak memory at 1x and 10x.

python benchmarks/formats.py CORPUS [MEGABYTES]
"""

import csv
import json
import sys
import zipfile

import pyarrow
from measure import process, scratch
from pyarrow import parquet

from harness.corpus import Corpus
from harness.corpus.formats import Document, read_prose
from harness.corpus.reading import Findings, Reading
from harness.io.files import open_bytes

MEGABYTES = 10

# The first corpus loads the kernels, so that the time is that of reading and tokenising alone.
READ = """
import sys, time
from harness.corpus import Corpus
Corpus.find(sys.argv[1:2]).folder
start = time.perf_counter()
Corpus.find(sys.argv[2:]).folder
print(time.perf_counter() - start)
"""


def first_lines(name, characters):
    path = next(iter(Corpus.find([name]).files))
    text = ""
    with open_bytes(path) as file:
        for piece in read_prose(Document(name, file, Reading(), Findings(), verbatim=False)):
            text += piece
            if len(text) >= characters:
                break
    return [line for line in text[:characters].split("\n") if line.strip()]


def save_text(path, lines):
    with path.open("w", encoding="utf-8") as out:
        out.writelines(line + "\n" for line in lines)


def save_csv(path, lines):
    with path.open("w", encoding="utf-8", newline="") as out:
        writer = csv.writer(out)
        writer.writerow(["id", "label", "text"])
        writer.writerows([number, "unlabelled", line] for number, line in enumerate(lines))


def save_parquet(path, lines):
    columns = {"id": range(len(lines)), "label": ["unlabelled"] * len(lines), "text": lines}
    parquet.write_table(pyarrow.table(columns), path, use_dictionary=False)  # it would hide the repeats


def save_json_lines(path, lines):
    records = ({"id": number, "label": "unlabelled", "text": line} for number, line in enumerate(lines))
    save_text(path, map(json.dumps, records))


def save_zip(path, lines):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for first in range(0, len(lines), 1000):
            archive.writestr(f"{first:09}.txt", "\n".join(lines[first : first + 1000]))


FORMATS = {
    "plain text": ("txt", save_text),
    "CSV": ("csv", save_csv),
    "parquet": ("parquet", save_parquet),
    "JSON lines": ("jsonl", save_json_lines),
    "zip": ("zip", save_zip),
}


def main(name, megabytes=MEGABYTES):
    lines = first_lines(name, int(float(megabytes) * 1e6))
    print("| Format | Size | File | Tokens | Words | Time | Peak memory |\n" + "|---" * 7 + "|")
    with scratch() as folder:
        save_text(warm_up := folder / "warm-up.txt", ["déjà vu"])
        Corpus.find([str(warm_up)]).words()  # compiling would count as memory
        for times in 1, 10:
            expected = None
            for title, (suffix, save) in FORMATS.items():
                save(path := folder / f"text.{suffix}", lines * times)
                save_text(warm_up, [f"déjà vu {title} {times}"])
                usage = process("-c", READ, warm_up, path)
                corpus = Corpus.find([str(path)])
                words, counts = corpus.words(), corpus.counts().tolist()
                expected = expected or (words, counts)
                assert (words, counts) == expected, f"{title} gives another vocabulary than plain text"
                print(
                    f"| {title} | {times}x | {path.stat().st_size / 1e6:.1f} MB | {sum(counts):,} "
                    f"| {len(words):,} | {float(usage.output):.2f} s | {usage.resident_mb:.0f} MB |",
                    flush=True,
                )
                path.unlink()
    print("Every format gives the same words with the same counts.")


if __name__ == "__main__":
    main(*sys.argv[1:])
