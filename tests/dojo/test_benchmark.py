"""Tracing two small modules, and the benchmark that is made of them."""

import json
import random
import re
import subprocess

import pytest

from pybridge.cli.main import main
from pybridge.dojo import export_benchmark, trace_library, tracing
from pybridge.dojo.benchmark import split_by_premises, split_randomly
from pybridge.dojo.premises import declarations
from pybridge.dojo.session import Session
from pybridge.lean.places import source_root

MODULE, PATH = "Proofs.Numbers.Sum", "Proofs/Numbers/Sum.lean"


@pytest.fixture(scope="module")
def trace(lean_dojo):
    return trace_library([MODULE])


@pytest.fixture(scope="module")
def folder(trace, tmp_path_factory):
    return export_benchmark(trace, tmp_path_factory.mktemp("benchmark")).folder


def theorems_in(folder, strategy="random"):
    parts = (json.loads((folder / strategy / f"{p}.json").read_text()) for p in ("train", "val", "test"))
    return [theorem for part in parts for theorem in part]


def cited(theorem):
    return [premise for step in theorem["traced_tactics"] for premise in step["annotated_tactic"][1]]


@pytest.mark.parametrize("strategy", ["random", "novel_premises"])
def test_each_split_has_every_theorem_of_the_module_once(folder, strategy):
    text = (source_root() / PATH).read_text("utf-8")
    written = [name for name, code in declarations(text) if code.startswith("theorem")]
    assert written and sorted(t["full_name"] for t in theorems_in(folder, strategy)) == sorted(written)


def test_records_have_the_fields_of_leandojo_and_point_into_the_snapshot(folder):
    metadata = json.loads((folder / "metadata.json").read_text())
    url, commit = metadata["from_repo"]["url"], metadata["from_repo"]["commit"]
    lines = subprocess.check_output(["git", "-C", url, "show", f"{commit}:{PATH}"]).decode().split("\n")
    assert metadata["leandojo_version"] == "4.20.0"
    for theorem in theorems_in(folder):
        assert [*theorem] == ["url", "commit", "file_path", "full_name", "start", "end", "traced_tactics"]
        (line, column), (last, _) = theorem["start"], theorem["end"]
        assert lines[line - 1][column - 1 :].startswith("theorem ")
        for step in theorem["traced_tactics"]:
            assert [*step] == ["tactic", "annotated_tactic", "state_before", "state_after"]
            assert step["tactic"].split("\n")[0] in "\n".join(lines[line - 1 : last])
            assert "⊢" in step["state_before"] and step["state_before"] != step["state_after"]
            assert len(re.findall("<a>", step["annotated_tactic"][0])) == len(step["annotated_tactic"][1])


def test_every_cited_premise_is_found_in_the_corpus_through_the_imports(folder):
    files, reach = {}, {}
    for file in map(json.loads, (folder / "corpus.jsonl").read_text().splitlines()):
        files[file["path"]] = file["premises"]
        reach[file["path"]] = {file["path"]}.union(*(reach[path] for path in file["imports"]))
    premises = [premise for theorem in theorems_in(folder) for premise in cited(theorem)]
    assert {premise["def_path"].split("/")[0] for premise in premises} == {"Proofs", ".lake"}
    for premise in premises:
        assert premise["def_path"] in reach[PATH]
        assert any(p["start"] <= premise["def_pos"] <= p["end"] for p in files[premise["def_path"]])


def test_a_trace_is_reused_until_a_source_changes(trace, tmp_path, monkeypatch, capsys):
    def extract(self, library, root, path, deadline, states):
        raise LookupError(path)

    monkeypatch.setattr(Session, "extract", extract)
    assert main(["dojo", "export", PATH, "--out", str(tmp_path), "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["theorems"] == len(trace.files[PATH]["theorems"])

    real = tracing.fingerprint
    monkeypatch.setattr(tracing, "fingerprint", lambda names: "new" if names == [MODULE] else real(names))
    with pytest.raises(LookupError, match=PATH):
        trace_library([MODULE])


def test_an_unknown_module_is_named_with_the_likely_one(lean_dojo, tmp_path, capsys):
    assert main(["dojo", "export", "Proofs.Numbers.Sun", "--out", str(tmp_path)]) == 2
    assert 'did you mean "Proofs.Numbers.Sum"' in capsys.readouterr().err


@pytest.mark.parametrize("count", [0, 1, 3, 200])
def test_theorems_held_out_each_cite_a_premise_that_training_never_sees(count):
    chance = random.Random(count)
    steps = ([{"full_name": chance.randrange(count)} for _ in range(k % 4)] for k in range(count))
    theorems = [{"k": k, "traced_tactics": [{"annotated_tactic": ["", s]}]} for k, s in enumerate(steps)]
    split = split_by_premises(theorems, seed=1)
    seen = {premise["full_name"] for theorem in split["train"] for premise in cited(theorem)}
    assert sorted(theorem["k"] for part in split.values() for theorem in part) == [*range(count)]
    assert all({p["full_name"] for p in cited(t)} - seen for t in split["val"] + split["test"])
    if count == 200:
        assert len(split["val"]) == len(split["test"]) == 20
        assert split_randomly(theorems, 1) == split_randomly(theorems, 1) != split_randomly(theorems, 2)
