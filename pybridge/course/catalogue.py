"""The exercises in their order, and finding them by what a person types."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from pathlib import Path, PurePath

from pybridge.course.exercise import Exercise
from pybridge.course.instances import PERSONAL, Variant, instance_of
from pybridge.course.source import parse_source
from pybridge.errors import InvalidInput
from pybridge.layer.spelling import likely, quoted
from pybridge.lean.places import source_root

LESSONS = {
    1: "Definitions: the cube, a head, sign-representation",
    2: "Degrees, and Lemmas 1 and 2",
    3: "Why parity is hard",
    4: "Proof by reflection",
    5: "From a trained model to a theorem",
    6: "Auditing",
}


def _name(file: Path) -> str:
    """
    >>> _name(Path("Ex02_AlternatingSum.lean"))
    'alternating-sum'
    """
    return re.sub(r"(?<=[a-z])(?=[A-Z])", "-", file.stem.partition("_")[2]).lower()


@lru_cache(maxsize=256)
def _load(file: Path, lesson: int, position: int, variant: Variant | None) -> Exercise:
    name = _name(file)
    instance = instance_of(name, variant)
    source = parse_source(file.read_text(encoding="utf-8"), instance.values)
    declarations = source.declarations()
    return Exercise(
        name=name,
        lesson=lesson,
        position=position,
        title=re.findall(r"^# (.*)", source.body, re.MULTILINE)[0],
        path=f"{file.parent.name}/{file.name}",
        blank=source.blank(),
        solution=source.solution(),
        statements=source.statements(),
        theorems=tuple(d.name for d in declarations if d.has_gap and d.is_theorem),
        definitions=tuple(d.name for d in declarations if d.has_gap and not d.is_theorem),
        given=tuple(d.name for d in declarations if not d.has_gap),
        forbidden=source.forbidden,
        hints=source.hints,
        teaches=source.teaches,
        personal=name in PERSONAL,
        files=instance.files,
    )


def exercises(variant: Variant | None = None) -> tuple[Exercise, ...]:
    """Every exercise in order, with one student's instances if a variant is given."""
    root = source_root() / "exercises"
    return tuple(
        _load(file, lesson, position, variant if _name(file) in PERSONAL else None)
        for lesson in LESSONS
        for position, file in enumerate(sorted(root.glob(f"Lesson{lesson}/Ex*.lean")), start=1)
    )


def find_exercise(word: str, among: Sequence[Exercise] | None = None) -> Exercise:
    """The exercise with this number, name or file. Raises `InvalidInput`.

    >>> find_exercise("1.10").name, find_exercise("XOR").path, find_exercise("Lesson1/Ex10_Xor.lean").number
    ('xor', 'Lesson1/Ex10_Xor.lean', '1.10')
    """
    among = exercises() if among is None else among
    typed = PurePath(word.strip()).name.lower().removesuffix(".lean")
    for exercise in among:
        stem = PurePath(exercise.path).stem.lower()
        if typed in (exercise.number, exercise.name, stem, stem.partition("_")[2]):
            return exercise
    advice = likely(typed, (exercise.name for exercise in among)) or "; `pybridge learn list` shows them"
    raise InvalidInput(f"there is no exercise {quoted(word)}{advice}")


def select_exercises(words: Iterable[str], among: Sequence[Exercise] | None = None) -> tuple[Exercise, ...]:
    """The exercises that the words name, in the course's order. A word may name a whole lesson.

    >>> [exercise.number for exercise in select_exercises(["6", "xor"])][:3]
    ['1.10', '6.1', '6.2']
    """
    among = exercises() if among is None else among
    chosen: set[str] = set()
    for word in words:
        lesson = PurePath(word.strip()).name.lower().removeprefix("lesson")
        whole = [exercise.name for exercise in among if str(exercise.lesson) == lesson]
        chosen.update(whole or [find_exercise(word, among).name])
    return tuple(exercise for exercise in among if exercise.name in chosen)
