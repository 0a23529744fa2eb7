"""The report: figures and one HTML page, made from plain frames."""
