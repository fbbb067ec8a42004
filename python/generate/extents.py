"""Turns an overlay's formula, such as `pitch * (height - 1) + width`, into a sum of products."""

from __future__ import annotations

import ast

from library import OverlayError

Terms = list[tuple[int, tuple[str, ...]]]
Extent = tuple[str, tuple[tuple[int, tuple[int, ...]], ...]]


def expand(node: ast.expr) -> Terms:
    match node:
        case ast.Constant(int(number)):
            return [(number, ())]
        case ast.Name(name):
            return [(1, (name,))]
        case ast.BinOp(left, ast.Add(), right):
            return expand(left) + expand(right)
        case ast.BinOp(left, ast.Sub(), right):
            return expand(left) + [(-factor, names) for factor, names in expand(right)]
        case ast.BinOp(left, ast.Mult(), right):
            return [(a * b, x + y) for a, x in expand(left) for b, y in expand(right)]
    raise OverlayError(f"{ast.unparse(node)} is no sum of products")


def names_in(formula: str) -> list[str]:
    terms = expand(ast.parse(formula, mode="eval").body)
    return list(dict.fromkeys(name for _, names in terms for name in names))


def extent(formula: str, operands: list[str]) -> Extent:
    """Each name becomes its index in `operands`."""
    if unknown := set(names_in(formula)) - set(operands):
        raise OverlayError(f"{formula} uses {unknown}, but there are only {operands}")
    terms = expand(ast.parse(formula, mode="eval").body)
    return formula, tuple((factor, tuple(map(operands.index, names))) for factor, names in terms)
