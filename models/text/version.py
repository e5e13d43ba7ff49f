"""Apart from the scanner, so that a stored model can be checked before numba is imported."""

SCANNER_VERSION = 1
