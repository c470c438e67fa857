"""Copying an engine's folder and building it, safely and no more than is needed."""
