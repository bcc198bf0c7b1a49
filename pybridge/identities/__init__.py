"""The polynomials of Lemmas 1 and 2 for a concrete layer."""

from pybridge.identities.derivation import derive
from pybridge.identities.identities import Degrees, HeadIdentities, Identities

__all__ = ["Degrees", "HeadIdentities", "Identities", "derive"]
