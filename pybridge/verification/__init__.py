"""The main job: from a layer to kernel-checked identities."""

from pybridge.verification.job import verify, verify_all
from pybridge.verification.result import Verification

__all__ = ["Verification", "verify", "verify_all"]
