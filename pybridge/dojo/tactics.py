"""The built-in tactic source: rules of thumb on a goal's shape, and premises that share its names.

It needs no model, and never sees a proof. A score is minus a cost, so that the search tries to close a
goal before it takes the goal apart.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from typing import TypeAlias

from pybridge.dojo.checkers import checker_tactics
from pybridge.dojo.states import OpenGoal, Premise, TacticState

_Offers: TypeAlias = Iterator[tuple[str, float]]

_RETRIEVED = 6

_WORD = re.compile(r"[^\W\d][\w']*")
_DEFINITION = re.compile(r"(?:\w+ )*?(?:def|abbrev) ")
_THEOREM = re.compile(r"(?:@\[.*?\] )?(?:\w+ )*?theorem ")


@cache
def _words(text: str) -> frozenset[str]:
    """The names in a text, but for the short ones of variables."""
    return frozenset(word for word in _WORD.findall(text) if len(word) > 2)


def _definitions(text: str, premises: Sequence[Premise]) -> list[Premise]:
    """The definitions that a text names. The file's own hide the library's."""
    named = set(_WORD.findall(text))
    found = [p for p in premises if _short(p) in named and _DEFINITION.match(p.code)]
    own = {_short(premise) for premise in found if premise.local}
    return [p for p in found if p.local or (_short(p) not in own and len(_short(p)) > 2)]


def _short(premise: Premise) -> str:
    return premise.full_name.rpartition(".")[2]


def related_theorems(text: str, premises: Sequence[Premise]) -> list[Premise]:
    """The theorems nearest to a text: the file's own, latest first, then those that share its rare names."""
    theorems = [premise for premise in premises if _THEOREM.match(premise.code)]
    names = {p: _words(p.code) - {"theorem", _short(p)} for p in theorems if not p.local}
    uses = Counter(word for words in names.values() for word in words)

    def nearness(premise: Premise) -> float:
        shared = names[premise] & _words(text)
        return sum(uses[word] ** -0.5 for word in sorted(shared)) * len(shared) / (1 + len(names[premise]))

    nearest = sorted(filter(nearness, names), key=nearness, reverse=True)
    return [premise for premise in reversed(theorems) if premise.local][:_RETRIEVED] + nearest[:_RETRIEVED]


def _fresh(goal: OpenGoal, count: int) -> list[str]:
    taken = {name for name, _ in goal.assumptions}
    return [name for k in range(len(taken) + count) if (name := f"h{k}") not in taken][:count]


def _closing(goal: OpenGoal, text: str, premises: Sequence[Premise], lemmas: Sequence[Premise]) -> _Offers:
    definitions = _definitions(text, premises)
    own = [p for p in definitions if p.local]
    deeper = _definitions(" ".join([text, *(p.code for p in own)]), premises)
    if not goal.assumptions:
        yield "decide +kernel", 0.1
    yield "rfl", 0.1
    yield "assumption", 0.1
    yield "grind", 0.2
    lists = [own, definitions, deeper, [*own, *(p for p in lemmas if p.local)], lemmas]
    for rank, names in enumerate(", ".join(p.full_name for p in chosen) for chosen in lists if chosen):
        yield f"grind [{names}]", 0.3 + rank / 5
    yield f"simp_all [{', '.join(p.full_name for p in own or definitions)}]".removesuffix(" []"), 1
    yield "omega", 1
    for premise in definitions:
        yield f"unfold {premise.full_name}{' at *' * bool(goal.assumptions)}", 1.5 if premise.local else 2.5


def _splitting(goal: OpenGoal) -> _Offers:
    first, second = _fresh(goal, 2)
    if goal.conclusion.startswith(("∀", "¬")) or "→" in goal.conclusion:
        yield f"intro {first}", 0.4
    if goal.conclusion.startswith("∃"):
        for witness in ("0", "1", "fun _ => false", "fun _ => true"):
            yield f"refine ⟨{witness}, ?_⟩", 1.5
    elif "∧" in goal.conclusion or "↔" in goal.conclusion:
        yield "constructor", 0.5
    else:
        yield f"intro {first}", 1.5
    for name, kind in goal.assumptions:
        if "✝" in name:
            continue
        if kind == "Bool":
            yield f"cases {name}", 0.8
        elif kind == "Nat" or kind.startswith(("List ", "Course.")):
            yield f"induction {name}", 2
        elif kind.startswith("∃") or ("∧" in kind and not kind.startswith("∀")):
            yield f"obtain ⟨{first}, {second}⟩ := {name}", 0.8
        elif kind.startswith("∀") or "→" in kind:
            yield f"apply {name}", 2


def builtin_tactics(state: TacticState) -> list[tuple[str, float]]:
    """Tactics for the first goal of a state, with their scores, best first."""
    goal = state.goals[0]
    text = " ".join([goal.conclusion, *(kind for _, kind in goal.assumptions)])
    lemmas = related_theorems(text, state.premises)
    costs = [
        *((tactic, 0.05) for tactic in checker_tactics(goal.conclusion, state.premises)),
        *_closing(goal, text, state.premises, lemmas),
        *_splitting(goal),
        *((f"apply {lemma.full_name}", 0.6 if lemma.local else 1.2) for lemma in lemmas),
    ]
    return [(tactic, -cost) for tactic, cost in sorted(costs, key=lambda offer: offer[1])]
