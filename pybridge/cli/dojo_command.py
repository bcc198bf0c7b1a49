"""`pybridge dojo`: data and proof search through lean-dojo."""

import argparse
import json
import sys
from collections import Counter
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing, contextmanager, redirect_stdout
from dataclasses import asdict, replace
from textwrap import indent

from pybridge import dojo
from pybridge.cli.common import add_lean_options, announce, axioms_line, options_from, print_json
from pybridge.course import exercises, select_exercises
from pybridge.dojo.adapter import require_lean_dojo
from pybridge.dojo.problem import JOBS
from pybridge.dojo.project import proof_text
from pybridge.dojo.sources import load_source
from pybridge.errors import InvalidInput, PybridgeError
from pybridge.files import write_atomically
from pybridge.verdict import ExitCode, Verdict

_JOBS = "problems to work on at once; the source is then called from several threads (default: 1)"


def _add_search_options(parser: argparse.ArgumentParser) -> None:
    add, budget = parser.add_argument, dojo.Budget()
    add("--source", metavar="FILE.py:NAME", help="a callable that offers tactics (default: the built-in one)")
    for flag, kind, default, metavar, meaning in (
        ("--tactics", int, budget.tactics, "N", "tactics to try on each theorem"),
        ("--heartbeats", int, budget.heartbeats, "N", "Lean's heartbeats for each tactic"),
        ("--tactic-seconds", float, budget.tactic_seconds, "SECONDS", "the time for each tactic"),
    ):
        add(flag, type=kind, default=default, metavar=metavar, help=f"{meaning} (default: %(default)g)")
    add("--jobs", type=int, metavar="N", help=_JOBS)
    add_lean_options(parser)


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "It needs the extra `dojo`. Opening a Lean file, like loading a source, runs its code."
    actions = parser.add_subparsers(dest="action", required=True, metavar="ACTION")

    export = actions.add_parser("export", help="trace the library, and write it as a LeanDojo benchmark")
    export.add_argument("modules", nargs="*", metavar="MODULE", help="modules or folders (default: all)")
    export.add_argument("--out", required=True, metavar="DIR", help="the folder to write")
    export.add_argument("--seed", type=int, default=0, metavar="S", help="picks the splits (default: 0)")
    export.add_argument("--jobs", type=int, metavar="N", help="processes to use (default: one a core)")
    add_lean_options(export)
    export.set_defaults(act=_export)

    prove = actions.add_parser("prove", help="search for a proof, and have the judge check it")
    add = prove.add_argument
    add("problems", nargs="+", metavar="PROBLEM", help="an exercise, a layer file, or a Lean file")
    add("--job", choices=JOBS, help="whose goal a layer file gives (default: verify; with --target, certify)")
    add("--target", metavar="T", help="the target of certify's goal (default: the layer's)")
    add("--theorem", action="append", metavar="NAME", help="prove this theorem of the file; may be repeated")
    add("-o", "--output", metavar="FILE.lean", help="write the file with the proofs that were found")
    _add_search_options(prove)
    prove.set_defaults(act=_prove)

    score = actions.add_parser("score", help="count the exercises and generated goals that a source solves")
    add = score.add_argument
    add(
        "--exercises",
        nargs="*",
        metavar="EXERCISE",
        help="these exercises or lessons, or none (default: all)",
    )
    add("--goals", type=int, default=12, metavar="N", help="generated goals (default: %(default)s)")
    add("--seed", type=int, default=0, metavar="S", help="picks the goals' layers (default: 0)")
    _add_search_options(score)
    score.set_defaults(act=_score)


def _export(arguments: argparse.Namespace) -> int:
    trace = dojo.trace_library(arguments.modules, options_from(arguments))
    made = dojo.export_benchmark(trace, arguments.out, seed=arguments.seed)
    announce.forget()
    if arguments.json:
        print_json(asdict(made) | {"folder": str(made.folder)})
        return ExitCode.OK
    print(f"{made.folder}: {made.theorems:,} theorems, {made.tactics:,} tactics, {made.premises:,} premises")
    for strategy, sizes in made.splits.items():
        print(f"  {strategy}: {', '.join(f'{size:,} {part}' for part, size in sizes.items())}")
    return ExitCode.OK


@contextmanager
def _own_stdout() -> Iterator[Callable[[str], None]]:
    """A way to print results, while all that the user's source prints goes to stderr."""
    results = sys.stdout
    with redirect_stdout(sys.stderr):
        yield lambda text: print(text, file=results, flush=True)


def _solutions(
    problems: Iterable[dojo.Problem], arguments: argparse.Namespace
) -> Generator[dojo.Solution, None, None]:
    budget = dojo.Budget(
        tactics=arguments.tactics, heartbeats=arguments.heartbeats, tactic_seconds=arguments.tactic_seconds
    )
    source = load_source(arguments.source) if arguments.source else dojo.builtin_tactics
    with closing(dojo.solve_all(problems, source, budget, options_from(arguments))) as solutions:
        for solution in solutions:
            announce.forget()
            yield solution


def _fields(solution: dojo.Solution) -> dict[str, object]:
    names = ("file", "verdict", "theorems", "proofs", "tried", "rejections", "axioms", "message")
    every = asdict(solution)
    return {name: every[name] for name in names}


def _report(solution: dojo.Solution) -> str:
    lines = [f"{theorem} := {proof_text(tactics)}" for theorem, tactics in solution.proofs.items()]
    lines.append(solution.message if solution.axioms is None else axioms_line(solution.axioms))
    return f"{solution.file}: {solution.verdict}\n" + indent("\n".join(lines), "  ")


def _problem(word: str, arguments: argparse.Namespace) -> dojo.Problem | dojo.Solution:
    """The problem that a word names, or the outcome if it names none."""
    job = arguments.job or ("verify" if arguments.target is None else "certify")
    try:
        problem = dojo.read_problem(word, job, arguments.target, options_from(arguments))
        if arguments.theorem and problem.reference:
            raise InvalidInput("an exercise is judged whole, so its theorems cannot be chosen", "--theorem")
    except PybridgeError as error:
        return dojo.Solution(verdict=error.verdict, message=str(error).removeprefix(f"{word}: "), file=word)
    return replace(problem, theorems=tuple(arguments.theorem or problem.theorems))


def _prove(arguments: argparse.Namespace) -> int:
    if arguments.output and len(arguments.problems) > 1:
        raise InvalidInput("takes the proof of one problem only", "-o")
    if arguments.job == "verify" and arguments.target is not None:
        raise InvalidInput("the goal of verify has no target", "--target")
    given, code = [_problem(word, arguments) for word in arguments.problems], ExitCode.OK
    problems = [item for item in given if isinstance(item, dojo.Problem)]
    with _own_stdout() as show, closing(_solutions(problems, arguments)) as solutions:
        for item in given:
            solution = next(solutions) if isinstance(item, dojo.Problem) else item
            code = max(code, solution.exit_code)
            if arguments.json:
                show(json.dumps(_fields(solution)))
            if solution.verdict != Verdict.PROVED:
                print(_report(solution), file=sys.stderr, flush=True)
            elif not arguments.json:
                show(_report(solution))
            if arguments.output and solution.text:
                write_atomically(arguments.output, solution.text)
    return code


def _score(arguments: argparse.Namespace) -> int:
    if arguments.goals < 0:
        raise InvalidInput(f"expected at least 0, found {arguments.goals}", "--goals")
    chosen = exercises() if arguments.exercises is None else select_exercises(arguments.exercises)
    problems = [
        *map(dojo.exercise_problem, chosen),
        *dojo.generated_problems(arguments.goals, arguments.seed),
    ]
    totals = {"exercises": len(chosen), "goals": arguments.goals}
    kinds = [kind for kind, total in totals.items() for _ in range(total)]
    with_definitions = {p.name for p, exercise in zip(problems, chosen, strict=False) if exercise.definitions}
    solved, helped = Counter[str](), 0
    with _own_stdout() as show, closing(_solutions(problems, arguments)) as solutions:
        for kind, solution in zip(kinds, solutions, strict=True):
            if solution.exit_code not in (ExitCode.OK, ExitCode.UNDECIDED):
                print(_report(solution), file=sys.stderr, flush=True)
                return solution.exit_code
            solved[kind] += solution.verdict == Verdict.PROVED
            helped += solution.verdict == Verdict.PROVED and solution.file in with_definitions
            if arguments.json:
                show(json.dumps({"kind": kind} | _fields(solution)))
            else:
                why = "" if solution.verdict == Verdict.PROVED else f" ({solution.message})"
                show(f"{solution.file}: {solution.verdict}{why}")
    counts = {kind: f"{solved[kind]} of {total}" for kind, total in totals.items()}
    summary = f"solved {counts['exercises']} exercises and {counts['goals']} generated goals"
    if helped:
        summary += f"; in {helped} of those exercises the definitions to fill in were given"
    print(summary, file=sys.stderr if arguments.json else sys.stdout)
    return ExitCode.OK


def run(arguments: argparse.Namespace) -> int:
    require_lean_dojo()
    return int(arguments.act(arguments))
