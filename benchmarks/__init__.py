"""Measurements. Run each from the checkout, on a quiet machine: python -m benchmarks.NAME --help"""
