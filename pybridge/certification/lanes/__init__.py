"""Proofs by the whole-cube checker of `Proofs/Certificate/Margin`, which holds one input in each lane."""

from pybridge.certification.lanes.proof import LaneProof, prove_margin, prove_no_pole

__all__ = ["LaneProof", "prove_margin", "prove_no_pole"]
