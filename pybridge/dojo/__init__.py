"""Data and proof search through lean-dojo, offline. Verification never depends on this package.

`trace_library` and `export_benchmark` make training data. `open_dojo` runs tactics on a `Problem`, and
`solve` searches for a proof and has the judge check it.
"""

from pybridge.dojo.benchmark import Benchmark, export_benchmark
from pybridge.dojo.environment import Budget, Dojo, open_dojo
from pybridge.dojo.problem import (
    Problem,
    exercise_problem,
    generated_problems,
    goal_problem,
    layer_problem,
    read_problem,
)
from pybridge.dojo.solving import Rejection, Solution, solve, solve_all
from pybridge.dojo.states import (
    LeanError,
    OpenGoal,
    Premise,
    ProofFinished,
    ProofGivenUp,
    TacticResult,
    TacticSource,
    TacticState,
)
from pybridge.dojo.tactics import builtin_tactics
from pybridge.dojo.tracing import Trace, trace_library

__all__ = [
    "Benchmark",
    "Budget",
    "Dojo",
    "LeanError",
    "OpenGoal",
    "Premise",
    "Problem",
    "ProofFinished",
    "ProofGivenUp",
    "Rejection",
    "Solution",
    "TacticResult",
    "TacticSource",
    "TacticState",
    "Trace",
    "builtin_tactics",
    "exercise_problem",
    "export_benchmark",
    "generated_problems",
    "goal_problem",
    "layer_problem",
    "open_dojo",
    "read_problem",
    "solve",
    "solve_all",
    "trace_library",
]
