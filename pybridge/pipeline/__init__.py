"""Running a job on many layers: Python's stage, then Lean's, then the certificates."""

from pybridge.pipeline.runner import run_layers

__all__ = ["run_layers"]
