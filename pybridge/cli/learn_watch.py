"""`pybridge learn watch`: judge an exercise whenever it is saved."""

import os
import select
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from pybridge.cli import learn_report
from pybridge.course import Exercise
from pybridge.course.answers import read_answer
from pybridge.course.folder import Folder, Status
from pybridge.course.judging import judge_apart
from pybridge.errors import InvalidInput
from pybridge.lean.process import Abandoned
from pybridge.options import RunOptions

_POLL_SECONDS = 0.2
_KEYS = "[h]int  [n]ext  [l]ist  [c]heck  [q]uit"
_CLEAR = "\x1b[H\x1b[2J"


@contextmanager
def _single_keys() -> Iterator[None]:
    """Have a terminal pass each key on at once, without showing it."""
    if not (sys.stdin and sys.stdin.isatty()):
        yield
        return
    import termios
    import tty

    before = termios.tcgetattr(sys.stdin)
    try:
        tty.setcbreak(sys.stdin, termios.TCSANOW)
        yield
    finally:
        with suppress(termios.error):
            termios.tcsetattr(sys.stdin, termios.TCSAFLUSH, before)


class _Watcher:
    def __init__(self, folder: Folder, options: RunOptions) -> None:
        self.folder, self.options = folder, options
        self.exercises = folder.exercises
        self.stamps = self._stamps()
        self.keys = ""
        self.has_keys = sys.stdin is not None
        self.current = folder.current()

    def _stamps(self) -> dict[str, tuple[int, int]]:
        """Some editors save by replacing the file, so for a moment it may not be there."""
        stamps = {}
        for exercise in self.exercises:
            with suppress(OSError):
                status = self.folder.file(exercise).stat()
                stamps[exercise.name] = status.st_mtime_ns, status.st_size
        return stamps

    def _saved(self) -> list[Exercise]:
        now = self._stamps()
        return [e for e in self.exercises if e.name in now and now[e.name] != self.stamps.get(e.name)]

    def _listen(self, seconds: float) -> None:
        if not self.has_keys:
            time.sleep(seconds)
        elif select.select([sys.stdin], [], [], seconds)[0]:
            typed = os.read(sys.stdin.fileno(), 64).decode(errors="replace")
            self.has_keys = bool(typed)
            if not typed.startswith("\x1b"):  # An arrow key ends in a letter.
                self.keys += typed.lower().replace("\x04", "q")

    def _overtaken(self) -> bool:
        """Whether the verdict that is being worked out is still wanted."""
        self._listen(0)
        return "q" in self.keys or self.current in self._saved()

    def _show(self, *lines: str, fresh: bool = True) -> None:
        clear = fresh and sys.stdout.isatty() and os.environ.get("TERM") != "dumb"
        print(_CLEAR if clear else "\n", end="")
        print(*lines, "", f"{learn_report.tally(self.folder.statuses())}   {_KEYS}", sep="\n", flush=True)

    def _invite(self, *lines: str) -> None:
        advice = ["Open it in your editor. It is checked whenever you save it."] if self.current else []
        self._show(*lines, learn_report.pointer(self.folder, self.current), *advice)

    def _check(self, exercise: Exercise) -> None:
        self.current = exercise
        self.stamps |= {name: stamp for name, stamp in self._stamps().items() if name == exercise.name}
        try:
            text = read_answer(self.folder.file(exercise))
        except InvalidInput as error:
            self._show(str(error), f"`pybridge learn reset {exercise.number}` gives you a new copy.")
            return
        print(f"\nChecking {learn_report.heading(exercise)} …", flush=True)
        try:
            judgement = judge_apart(exercise, text, self.options, cancelled=self._overtaken)
        except Abandoned:
            return
        if not judgement.undecided:
            self.folder.progress.record(exercise.name, text, passed=judgement.accepted)
        if judgement.accepted:
            self.current = self.folder.unfinished(exercise)
            self._invite(learn_report.verdict(exercise, judgement), "")
        else:
            self._show(*learn_report.report(self.folder, exercise, judgement))

    def _arrive(self) -> None:
        if self.current and self.folder.statuses()[self.current] != Status.NEW:
            self._check(self.current)
        else:
            self._invite()

    def _obey(self, key: str) -> None:
        if key == "l":
            lesson = self.current.lesson if self.current else None
            statuses = {e: s for e, s in self.folder.statuses().items() if lesson in (None, e.lesson)}
            self._show(*learn_report.listing(statuses), "", learn_report.pointer(self.folder, self.current))
        elif key == "n":
            self.current = self.folder.unfinished(self.current)
            self._arrive()
        elif key == "h" and self.current:
            self._show(*learn_report.hints(self.folder, self.current), fresh=False)
        elif key == "c" and self.current:
            self._check(self.current)

    def run(self) -> None:
        self._arrive()
        while "q" not in self.keys:
            if self.keys:
                key, self.keys = self.keys[0], self.keys[1:]
                self._obey(key)
            elif saved := self._saved():
                self._check(saved[0])
            else:
                self._listen(_POLL_SECONDS)


def watch(folder: Folder, options: RunOptions) -> None:
    """Run until the student presses q."""
    with _single_keys():
        _Watcher(folder, options).run()
