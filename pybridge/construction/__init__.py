"""The best layer of a shape, with rational weights."""

from pybridge.construction.job import Construction, construct

__all__ = ["Construction", "construct"]
