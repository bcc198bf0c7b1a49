"""A finding as a Lean goal. Its statement is made of those in `Proofs/Certificate/Bound/Statement.lean`."""

from collections.abc import Sequence

from pybridge.bounds.finding import Finding, Reason
from pybridge.bounds.witness import Quotient, Summand
from pybridge.bounds.wording import headline
from pybridge.goals.data import target_term
from pybridge.goals.goal import Goal
from pybridge.layer.model import Pair
from pybridge.layer.numbers import integer_text

_IMPORTS = ("Proofs.Certificate.Bound.Rules", "Proofs.Certificate.Bound.Search")
_KERNEL = "(by decide +kernel)"
_QUARTERS = "(fun b₁ b₂ => by cases b₁ <;> cases b₂ <;> decide +kernel)"
_LITERAL_BITS = 8192
_WEIGHT_BITS = 16


def _table(entries: Sequence[int]) -> str:
    """A `Table`, in literals that are short enough for Lean to read quickly."""
    if len(set(entries)) == 1:
        return f"(.leaf ({entries[0]:#x}))"
    width = max(map(int.bit_length, entries)) + 1
    if width * len(entries) > _LITERAL_BITS:
        return f"(.node {_table(entries[::2])}\n  {_table(entries[1::2])})"
    # The tree branches on the lowest bit of the index first.
    order = [0]
    while len(order) < len(entries):
        order = [2 * index + bit for bit in (0, 1) for index in order]
    packed = sum(entries[index] + (1 << width - 1) << width * place for place, index in enumerate(order))
    return f"(.unpack {width} {len(entries).bit_length() - 1} {packed:#x})"


def _summands(summands: Sequence[Summand] | None) -> str:
    if summands is None:
        return "[⟨[], .leaf 1⟩]"
    return "[" + ",\n  ".join(f"⟨{list(s.heads)}, {_table(s.coefficients)}⟩" for s in summands) + "]"


def _packed_weights(designs: Pair[Quotient], head: int) -> int:
    return sum(
        (weight - 1) // 2 << _WEIGHT_BITS * (4 * position + 2 * design.last + bit)
        for design in designs
        for position, pair in enumerate(design.head_weights(head))
        for bit, weight in enumerate(pair)
    )


def _search_proof(designs: Pair[Quotient]) -> tuple[list[str], str]:
    heads = range(max(len(design.weights) for design in designs))
    weights = ",\n  ".join(f"{_packed_weights(designs, head):#x}" for head in heads)
    support = [f"def weights : List Nat := [\n  {weights}]"]
    for design in designs:
        support.append(f"def P{design.last} : List Bound.Summand := {_summands(design.numerator)}")
        support.append(f"def Q{design.last} : List Bound.Summand := {_summands(design.denominator)}")
    return support, f".of_search weights P0 Q0 P1 Q1 {_KERNEL}\n      {_QUARTERS}\n      {_QUARTERS}"


def _degree_proof(finding: Finding, target: str) -> tuple[list[str], str]:
    m, threshold = finding.shape.n - 1, finding.threshold
    if threshold is None:
        rule = finding.target.name if finding.target.table is None else f"table {_KERNEL}"
        levels = f"Bound.Levels {m} {target} (Bound.levelsOf {m} {target})"
        proof = ".parity" if rule == "parity" else f"levels.sliceDegree {_KERNEL}"
        return [f"theorem levels : {levels} :=\n  .{rule}"], proof
    tables = {
        "zero": threshold.polynomials[0],
        "one": threshold.polynomials[1],
        "obstacle": threshold.obstacle,
    }
    support = [f"def {name} : Bound.Table := {_table(entries)}" for name, entries in tables.items()]
    hard = "true" if threshold.hard_slice else "false"
    return support, f".of_witnesses (k := {max(finding.degrees) - 1}) zero one {hard} obstacle {_KERNEL}"


def _answer_proof(finding: Finding) -> str:
    """The proof of a `Possible` or an `Impossible`."""
    if finding.reason is Reason.CONSTANT_TARGET:
        return (
            f"levels.possible_of_constant {str(finding.target.label(finding.shape.n, 0)).lower()} {_KERNEL}"
        )
    if finding.reason is Reason.SYMMETRIC:
        return f"levels.possible degree {_KERNEL}"
    if finding.reason is Reason.ONE_HEAD:
        return f"degree.possible {_KERNEL}"
    if max(finding.degrees) > 0:
        return f"degree.impossible {_KERNEL}"
    # The layer is constant, and the target is the last bit or its negation.
    return f".of_constant 0 {1 << finding.shape.n - 1} {_KERNEL}"


def _errors_proof(finding: Finding) -> str:
    m, named = finding.shape.n - 1, finding.target.name == "parity"
    if not finding.shape.constant:
        alternates = "slicesAreParity_parity" if named else f"(levels.slicesAreParity {_KERNEL})"
        return f".of_parity (m := {m}) {alternates} {_KERNEL}"
    if named:
        return f".of_flips (m := {m}) Bound.flips_parity {_KERNEL}"
    if finding.target.table is None:
        return f".of_flips (m := 0) (fun _ => rfl) {_KERNEL}"
    return f".of_flips (m := {m}) (Bound.flips_table {_KERNEL}) {_KERNEL}"


def _summary(finding: Finding) -> str:
    sentences = [] if finding.possible is None else [headline(finding)]
    if finding.like_parity:
        sentences.append("the best layer is wrong on exactly the stated number of inputs")
    sentences.append(f"the larger threshold degree of the target's two slices is {max(finding.degrees)}")
    return "\n".join(f"{sentence[0].upper()}{sentence[1:]}." for sentence in sentences)


def bound_goal(finding: Finding) -> Goal:
    """One theorem: the answer and the fewest errors where they are known, and the slices' degree."""
    shape, target = finding.shape, target_term(finding.target)
    subject = f"(n := {shape.n}) (h := {shape.heads}) (p := {shape.degree}) (q := {shape.denominator_degree})"
    degree = f"Bound.SliceDegree (m := {shape.n - 1}) {target} {max(finding.degrees)}"
    support, proof = _degree_proof(finding, target)
    support.append(f"theorem degree : {degree} :=\n  {proof}")
    claims = []
    if finding.reason is Reason.SEARCH and finding.designs:
        witnesses, proof = _search_proof(finding.designs)
        support += witnesses
        claims.append((f"Bound.PossibleWithWeights {subject} {target}", proof))
    elif finding.possible is not None:
        name = "Possible" if finding.possible else "Impossible"
        claims.append((f"Bound.{name} {subject} {target}", _answer_proof(finding)))
    if finding.like_parity and finding.fewest_errors is not None:
        count = integer_text(finding.fewest_errors)
        claims.append((f"Bound.FewestErrors {subject} {target} {count}", _errors_proof(finding)))
    statements, proofs = zip(*claims, (degree, "degree"), strict=True)
    return Goal(
        imports=_IMPORTS,
        summary=_summary(finding),
        definitions="",
        name="bound",
        statement=" ∧\n    ".join(statements),
        proof="⟨" + ",\n    ".join(proofs) + "⟩" if claims else "degree",
        support="\n\n".join(support),
    )
