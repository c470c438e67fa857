"""The bots, and the interface through which a trainer sees their games."""

__version__ = "0.1.0"
