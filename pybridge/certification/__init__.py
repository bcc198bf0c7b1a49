"""Does a layer compute its target on every input, and by what margin?"""

from pybridge.certification.job import Certification, certify, certify_all
from pybridge.certification.margin import Bound, Margin

__all__ = ["Bound", "Certification", "Margin", "certify", "certify_all"]
