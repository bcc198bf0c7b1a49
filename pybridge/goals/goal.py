"""A goal: one theorem for Lean to check, with its data and its proof."""

from dataclasses import dataclass

NAMESPACE = "Certificate"

# A list of n entries is a term of depth n. The time limit is the judge's, not a count of heartbeats.
SETTINGS = "open Proofs\nset_option maxRecDepth 100000\nset_option maxHeartbeats 0"


@dataclass(frozen=True)
class Goal:
    """The parts of a certificate, as Lean text that is read inside a namespace with `Proofs` open.

    `definitions` and `statement` say what is claimed, and come from a fixed template. The other parts
    only help to prove it, so a mistake in them can cost a proof but cannot give a false one. No part
    names the namespace, so that many goals can share one Lean process.
    """

    imports: tuple[str, ...]
    """The modules of the library that the goal needs."""

    summary: str
    """What the theorem says, in words."""

    definitions: str
    """The layer and the claimed data."""

    name: str
    statement: str
    proof: str

    support: str = ""
    """Witnesses and lemmas, which the pieces and the proof may use."""

    pieces: tuple[str, ...] = ()
    """Costly lemmas that do not use one another, so that each can be checked by a process of its own."""

    def preamble(self) -> str:
        """What the pieces and the theorem rest on."""
        return "\n\n".join(filter(None, (self.definitions, self.support)))

    def theorem(self) -> str:
        return f"/-- {self.summary} -/\ntheorem {self.name} : {self.statement} :=\n  {self.proof}"

    def certificate(self) -> str:
        """One Lean file, which `lake env lean` checks with no Python."""
        parts = [
            "\n".join(f"import {module}" for module in self.imports),
            f"namespace {NAMESPACE}\n{SETTINGS}\nnoncomputable section",
            self.preamble(),
            *self.pieces,
            self.theorem(),
            f"end\nend {NAMESPACE}",
            f"#print axioms {NAMESPACE}.{self.name}",
        ]
        return "\n\n".join(filter(None, parts)) + "\n"
