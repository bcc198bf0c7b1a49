"""The two goals of `certify`: fixed statements, each with the cheapest proof that applies."""

from pybridge.certification.search import Findings
from pybridge.certification.walk import CHECKER, Proof, coding, precision, walk_margin, walk_no_pole
from pybridge.certification.wording import input_text, target_text
from pybridge.goals.data import layer_definition, target_term
from pybridge.goals.goal import Goal
from pybridge.layer.formula import written_degree
from pybridge.layer.model import Layer, RationalPost
from pybridge.layer.numbers import integer_text
from pybridge.layer.target import Target

_DATA = ("Proofs.Certificate.Data.Reader",)


def _definitions(layer: Layer, target: Target, claimed: str) -> str:
    return f"{layer_definition(layer)}\n\ndef target : Target := {target_term(target)}\n\n{claimed}"


def computes_goal(layer: Layer, target: Target, findings: Findings) -> Goal:
    """The layer computes the target, with the stated margin."""
    stated = findings.margin.stated()
    numerator, denominator = map(integer_text, stated.fraction().as_integer_ratio())
    proof = walk_margin(layer, findings)
    return Goal(
        imports=(*_DATA, *proof.imports),
        summary=f"The layer has no pole, and computes {target_text(target)} with a margin of at least {stated}.",
        definitions=_definitions(layer, target, f"def margin : Frac := .pos {numerator} {denominator}"),
        name="computes",
        statement="Computes layer target margin",
        proof=proof.proof,
        support=proof.support,
        pieces=proof.pieces,
    )


def _no_pole(layer: Layer, findings: Findings) -> Proof:
    """A proof that there is no pole, whose support has `coding` and `coded`."""
    if not isinstance(layer.post, RationalPost) or written_degree(layer.post.denominator) == 0:
        term = f"Sign.noPole_of_constant {precision(findings)} (by decide +kernel)"
        return Proof((CHECKER,), coding(findings), (), term)
    return walk_no_pole(layer, findings)


def fails_goal(layer: Layer, target: Target, findings: Findings, index: int) -> Goal:
    """The layer gives the wrong class to the input of this index."""
    no_pole = _no_pole(layer, findings)
    return Goal(
        imports=(*_DATA, *no_pole.imports),
        summary=f"The layer has no pole, and differs from {target_text(target)} at {input_text(layer.n, index)}.",
        definitions=_definitions(layer, target, f"def index : Nat := {index}"),
        name="fails",
        statement="Fails layer target index",
        proof=f"Sign.fails_of_wrongAt {precision(findings)} coded\n    ({no_pole.proof})\n    (by decide +kernel)",
        support=no_pole.support,
        pieces=no_pole.pieces,
    )
