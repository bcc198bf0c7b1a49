"""One self-contained HTML page on a layer."""

from pybridge.report.page import Report, report

__all__ = ["Report", "report"]
