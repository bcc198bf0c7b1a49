"""A trace, written in the format of LeanDojo Benchmark 4."""

import json
import os
import random
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from itertools import takewhile
from pathlib import Path
from typing import Any, TypeAlias

from pybridge.dojo import adapter
from pybridge.dojo.tracing import Trace
from pybridge.files import write_atomically

Record: TypeAlias = Mapping[str, Any]
Split: TypeAlias = dict[str, list[Record]]

# Validation and test each take one theorem in this many.
_HELD_OUT = 10

# Outside brackets, a statement ends at its proof or its first equation.
_STATEMENT_END = re.compile(r"[(\[{⟨]|[)\]}⟩]|:=|\n\s*\|")


@dataclass(frozen=True)
class Benchmark:
    """What an export holds."""

    folder: Path
    files: int
    theorems: int
    tactics: int
    premises: int

    splits: Mapping[str, Mapping[str, int]]
    """For `random` and `novel_premises`, the number of theorems in `train`, `val` and `test`."""


def _cited(theorem: Record) -> Iterator[Record]:
    for step in theorem["traced_tactics"]:
        yield from step["annotated_tactic"][1]


def _dealt(theorems: Sequence[Record], held: Sequence[int]) -> Split:
    kept, half = sorted(set(range(len(theorems))).difference(held)), len(held) // 2
    parts = {"train": kept, "val": held[:half], "test": held[half:]}
    return {name: [theorems[k] for k in part] for name, part in parts.items()}


def _share(theorems: Sequence[Record]) -> int:
    return 2 * max(1, len(theorems) // _HELD_OUT) if len(theorems) > 2 else 0


def split_randomly(theorems: Sequence[Record], seed: int) -> Split:
    return _dealt(theorems, random.Random(seed).sample(range(len(theorems)), _share(theorems)))


def split_by_premises(theorems: Sequence[Record], seed: int) -> Split:
    """A split in which each theorem held out cites a premise that no tactic of `train` cites."""
    users: dict[str, set[int]] = defaultdict(set)
    for position, theorem in enumerate(theorems):
        for premise in _cited(theorem):
            users[premise["full_name"]].add(position)
    chance, held = random.Random(seed), set[int]()
    for group in sorted(chance.sample(list(users.values()), len(users)), key=len):
        if len(held | group) <= _share(theorems):
            held |= group
    return _dealt(theorems, chance.sample(sorted(held), len(held)))


def _statement(lines: Sequence[str]) -> str:
    """What the first line and its continuations declare.

    >>> _statement(["theorem a (n : Nat := 1) :", "    n = n := rfl"])
    'theorem a (n : Nat := 1) :\\n    n = n'
    >>> _statement(["  field : 1 = 1", "  next : 2 = 2"])
    'field : 1 = 1'
    """
    deeper = " " * (len(lines[0]) - len(lines[0].lstrip()) + 1)
    text = "\n".join([lines[0], *takewhile(lambda line: line.startswith(deeper), lines[1:])])
    depth = 0
    for mark in _STATEMENT_END.finditer(text):
        depth += (mark[0] in "([{⟨") - (mark[0] in ")]}⟩")
        if depth <= 0 and len(mark[0]) > 1:
            return text[: mark.start()].strip()
    return text.strip()


def _core_files(trace: Trace) -> list[Record]:
    """Lean's own files are not traced. Those that are cited are listed, with just the cited premises."""
    cited: dict[str, dict[str, Record]] = defaultdict(dict)
    for file in trace.files.values():
        for premise in (p for theorem in file["theorems"] for p in _cited(theorem)):
            if premise["def_path"] not in trace.files:
                cited[premise["def_path"]][premise["full_name"]] = premise

    def entry(premise: Record, lines: Sequence[str]) -> Record:
        line = premise["def_pos"][0]
        code = _statement(lines[line - 1 :] or [premise["full_name"]])
        place = {"start": premise["def_pos"], "end": premise["def_end_pos"]}
        return {"full_name": premise["full_name"], "code": code, **place, "kind": "commanddeclaration"}

    files: list[Record] = []
    for path, premises in sorted(cited.items()):
        lines: list[str] = []
        with suppress(OSError):
            lines = (trace.core_sources / Path(path).relative_to(adapter.CORE)).read_text("utf-8").split("\n")
        ordered = sorted(premises.values(), key=lambda premise: premise["def_pos"])
        files.append({"path": path, "imports": [], "premises": [entry(p, lines) for p in ordered]})

    # An imported file of Lean's stands for all the cited files of its root, such as Init.
    imported = {path for file in trace.files.values() for path in file["imports"]}
    for path in sorted(imported.difference(trace.files, cited)):
        root = f"{adapter.CORE}/{Path(path).relative_to(adapter.CORE).with_suffix('').parts[0]}/"
        files.append(
            {"path": path, "imports": sorted(p for p in cited if p.startswith(root)), "premises": []}
        )
    return files


def export_benchmark(trace: Trace, folder: str | os.PathLike[str], *, seed: int = 0) -> Benchmark:
    """Write corpus.jsonl, metadata.json and the two splits into a folder, leaving its other files alone.

    Raises `InvalidInput` or `Undecided` if a file cannot be written.
    """
    folder, origin = Path(folder), {"url": str(trace.repository), "commit": trace.commit}
    theorems = [
        origin | {key: value for key, value in theorem.items() if key != "proof_span"}
        for path in trace.chosen
        for theorem in trace.files[path]["theorems"]
    ]
    corpus = _core_files(trace) + [
        {"path": path, "imports": file["imports"], "premises": file["premises"]}
        for path, file in trace.files.items()
    ]
    splits = {"random": split_randomly(theorems, seed), "novel_premises": split_by_premises(theorems, seed)}
    for strategy, split in splits.items():
        for part, records in split.items():
            write_atomically(folder / strategy / f"{part}.json", json.dumps(records))
    write_atomically(folder / "corpus.jsonl", "".join(f"{json.dumps(file)}\n" for file in corpus))
    metadata = {
        "dataset_name": "Proofs",
        "creation_time": str(datetime.now()),
        "from_repo": origin,
        "leandojo_version": adapter.VERSION,
        "seed": seed,
    }
    write_atomically(folder / "metadata.json", json.dumps(metadata))
    return Benchmark(
        folder,
        files=len(trace.chosen),
        theorems=len(theorems),
        tactics=sum(len(theorem["traced_tactics"]) for theorem in theorems),
        premises=sum(len(file["premises"]) for file in corpus),
        splits={strategy: {part: len(split[part]) for part in split} for strategy, split in splits.items()},
    )
