"""Run by scripts/test-installed, in the folder that the package is installed under."""

import csv
import os
import sys

import pva
import tilescope

report, memory_csv = sys.argv[1:]
assert tilescope.__file__.startswith(os.getcwd()), tilescope.__file__
with open(memory_csv) as rows:
    expected = [int(row["total_including_gaps"]) for row in csv.DictReader(rows)]

used = tilescope.open(report).table("memory")["total_including_gaps"]
assert used.tolist() == expected
tile = pva.openReport(report).compilation.tiles[used.argmax()]
assert tile.memory.total.includingGaps == max(expected)
print(f"The fullest tile is {used.argmax()}, with {used.max():,} bytes.")
