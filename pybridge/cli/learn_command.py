"""`pybridge learn`: the course, for students and for lecturers."""

import argparse
import shlex
import shutil
from collections.abc import Callable, Iterable
from dataclasses import asdict, replace
from pathlib import Path

from pybridge.cli import learn_grade, learn_report
from pybridge.cli.common import announce, options_from, print_json
from pybridge.cli.learn_report import pointer, shown
from pybridge.cli.learn_watch import watch
from pybridge.course import Exercise, Variant, exercises, find_exercise, select_exercises
from pybridge.course.answers import read_answer
from pybridge.course.folder import DEFAULT_FOLDER, Folder, Status, find_folder, open_folder, start_folder
from pybridge.course.judging import judge_apart, prepare
from pybridge.course.project import link_project
from pybridge.errors import InvalidInput
from pybridge.judge import Judgement
from pybridge.judge.judgement import rejected
from pybridge.lean.library import Library
from pybridge.lean.workers import local_workers
from pybridge.limits import DEFAULT_ANSWER_SECONDS
from pybridge.verdict import ExitCode

_EXERCISE = "a number such as 1.3, a name or a file"


def _folder(arguments: argparse.Namespace) -> Folder:
    return open_folder(arguments.dir, announce)


def _folder_if_any(arguments: argparse.Namespace) -> Folder | None:
    return _folder(arguments) if arguments.dir or find_folder() else None


def _ready(folder: Folder, needed: Iterable[Exercise]) -> Library:
    library = prepare(needed, announce)
    announce.forget()
    link_project(folder.root, library)
    return library


def _start(arguments: argparse.Namespace) -> int:
    root, seed, student = Path(arguments.folder), arguments.seed, arguments.student
    if student is not None and seed is None:
        raise InvalidInput("it needs --seed as well", "--student")
    variant = None if seed is None else Variant(seed, student or root.resolve().name)
    folder = start_folder(root, variant, announce)
    whose = f" for {folder.variant.student}" if folder.variant else ""
    print(f"{len(folder.exercises)} exercises{whose} are in {root}", flush=True)
    if arguments.no_lean:
        return ExitCode.OK
    lake = _ready(folder, folder.exercises).toolchain.lake
    print(pointer(folder, folder.current()))
    print(f"Open it in an editor, and run: cd {shlex.quote(str(root))} && pybridge learn watch")
    if not shutil.which("lake"):
        place = shlex.quote(str(lake.parent))
        print(f'For an editor to find Lean, start it from a shell after: export PATH={place}:"$PATH"')
    return ExitCode.OK


def _list(arguments: argparse.Namespace) -> int:
    folder = _folder_if_any(arguments)
    statuses = folder.statuses() if folder else {}
    chosen = folder.exercises if folder else exercises()
    if arguments.exercises:
        chosen = select_exercises(arguments.exercises, chosen)
    if arguments.json:
        for e in chosen:
            names = {"exercise": e.number, "name": e.name, "title": e.title, "file": e.path}
            print_json(names | {"personal": e.personal, "status": statuses.get(e)})
        return ExitCode.OK
    print(*learn_report.listing({e: statuses.get(e) for e in chosen}), sep="\n")
    if folder:
        print(f"{learn_report.tally(statuses)}. {pointer(folder, folder.current())}")
    else:
        print("`pybridge learn start` copies them into a folder of yours.")
    return ExitCode.OK


def _to_check(folder: Folder, arguments: argparse.Namespace) -> tuple[Exercise, ...]:
    if arguments.exercises:
        return select_exercises(arguments.exercises, folder.exercises)
    if arguments.all:
        return folder.exercises
    return tuple(filter(None, [folder.current()]))


def _print_verdict(
    folder: Folder, exercise: Exercise, judgement: Judgement, *, as_json: bool, brief: bool
) -> None:
    if as_json:
        names = {"exercise": exercise.number, "name": exercise.name, "file": shown(folder.file(exercise))}
        print_json(names | asdict(judgement))
    elif brief:
        print(learn_report.verdict(exercise, judgement), flush=True)
    else:
        print(*learn_report.report(folder, exercise, judgement), sep="\n")


def _check(arguments: argparse.Namespace) -> int:
    folder, options = _folder(arguments), options_from(arguments)
    chosen, statuses = _to_check(folder, arguments), folder.statuses()
    many = len(chosen) > 1
    _ready(folder, chosen)
    workers = local_workers(options)

    def judged(exercise: Exercise) -> Judgement:
        if many and statuses[exercise] == Status.NEW:
            return rejected("it has not been started")
        try:
            text = read_answer(folder.file(exercise))
        except InvalidInput as error:
            advice = f"{error.cause}; `pybridge learn reset {exercise.number}` gives you a new copy"
            if many:
                return rejected(advice)
            raise InvalidInput(advice, shown(folder.file(exercise))) from None
        each = replace(options, jobs=1) if many else options
        judgement = judge_apart(exercise, text, each, cancelled=workers.stop.is_set)
        if not judgement.undecided:
            folder.progress.record(exercise.name, text, passed=judgement.accepted)
        return judgement

    code = ExitCode.OK
    for exercise, judgement in zip(chosen, workers.map(judged, chosen), strict=True):
        _print_verdict(folder, exercise, judgement, as_json=arguments.json, brief=many)
        if not judgement.accepted:
            code = max(code, ExitCode.UNDECIDED if judgement.undecided else ExitCode.REFUTED)
    if code == ExitCode.OK and not arguments.json:
        print(pointer(folder, folder.unfinished(chosen[-1] if chosen else None)))
    return code


def _watch(arguments: argparse.Namespace) -> int:
    folder, options = _folder(arguments), options_from(arguments)
    _ready(folder, folder.exercises)
    watch(folder, options)
    return ExitCode.OK


def _hint(arguments: argparse.Namespace) -> int:
    folder = _folder(arguments)
    exercise = find_exercise(arguments.exercise, folder.exercises) if arguments.exercise else folder.current()
    if exercise is None:
        print(pointer(folder, None))
    else:
        print(learn_report.heading(exercise), *learn_report.hints(folder, exercise), sep="\n")
    return ExitCode.OK


def _solution(arguments: argparse.Namespace) -> int:
    folder = _folder_if_any(arguments)
    print(find_exercise(arguments.exercise, folder.exercises if folder else None).solution, end="")
    return ExitCode.OK


def _reset(arguments: argparse.Namespace) -> int:
    folder = _folder(arguments)
    exercise = find_exercise(arguments.exercise, folder.exercises)
    copy = folder.reset(exercise)
    print(f"{shown(folder.file(exercise))} is blank again")
    if copy:
        print(f"your work is kept in {shown(copy)}")
    return ExitCode.OK


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "To begin: pybridge learn start"
    parser.set_defaults(action=_list, dir=None, exercises=[], json=False)
    actions = parser.add_subparsers(metavar="ACTION")

    def add(
        name: str, action: Callable[[argparse.Namespace], int], job: str, *aliases: str
    ) -> argparse.ArgumentParser:
        command = actions.add_parser(
            name, aliases=aliases, help=job, description=f"{job[0].upper()}{job[1:]}."
        )
        command.set_defaults(action=action)
        return command

    start = add("start", _start, "copy the exercises into a folder, or restore those that it lacks", "init")
    start.add_argument(
        "folder", nargs="?", default=DEFAULT_FOLDER, metavar="DIR", help="(default: %(default)s)"
    )
    start.add_argument("--seed", help="give the student instances of their own, from the lecturer's seed")
    start.add_argument("--student", metavar="NAME", help="whose they are (default: the folder's name)")
    start.add_argument("--no-lean", action="store_true", help="only copy; the first check sets Lean up")

    listing = add("list", _list, "show the exercises, and which have passed")
    check = add("check", _check, "judge the current exercise, or those named")
    check.add_argument("--all", action="store_true", help="judge every exercise")
    for command in (listing, check):
        command.add_argument(
            "exercises", nargs="*", metavar="EXERCISE", help=f"{_EXERCISE}, or a lesson's number"
        )
        command.add_argument("--json", action="store_true", help="print one JSON object for each exercise")

    watching = add("watch", _watch, "judge an exercise whenever it is saved")
    hint = add("hint", _hint, "show one more hint")
    hint.add_argument(
        "exercise", nargs="?", metavar="EXERCISE", help=f"{_EXERCISE} (default: the current one)"
    )
    solution = add("solution", _solution, "print a solution")
    reset = add("reset", _reset, "put an exercise's blank back, and keep a copy of your work")
    for command in (solution, reset):
        command.add_argument("exercise", metavar="EXERCISE", help=_EXERCISE)
    for command in (listing, check, watching, hint, solution, reset):
        command.add_argument(
            "--dir", help=f"the course folder (default: the one you are in, or ./{DEFAULT_FOLDER})"
        )

    grading = add("grade", learn_grade.run, "grade a folder of submissions to CSV; this runs their code")
    learn_grade.configure(grading)
    for command in (check, grading):
        command.add_argument(
            "--jobs", type=int, metavar="N", help="answers to judge at once (default: one a core)"
        )
    for command in (check, watching, grading):
        command.add_argument(
            "--timeout",
            type=float,
            default=DEFAULT_ANSWER_SECONDS,
            metavar="SECONDS",
            help="give up on an answer after this long, as undecided (default: %(default)g)",
        )


def run(arguments: argparse.Namespace) -> int:
    return int(arguments.action(arguments))
