"""Genes, tables of them, and the frozen values of a set of them."""

from engine.genes.gene import MAX_GENES, MAX_WEIGHTS, Gene, Shape, Vector
from engine.genes.table import Table
from engine.genes.values import Layout, Weights

__all__ = ["MAX_GENES", "MAX_WEIGHTS", "Gene", "Layout", "Shape", "Table", "Vector", "Weights"]
