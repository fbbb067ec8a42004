"""Keeps what is not public out of the Python reference, which AutoAPI alone would show."""

from typing import Any

from sphinx.application import Sphinx


def is_skipped(app: Sphinx, kind: str, name: str, member: Any, skip: bool, options: Any) -> bool:
    """Leaves out names such as TYPE_CHECKING. completeness.py sees that no public one is lost."""
    return skip or not member.docstring


def without_native_module(app: Sphinx, *arguments: Any) -> tuple[str | None, str | None]:
    """Shows `Component`, and not `_native.Component`, as a function's result."""
    *_, parameters, result = arguments
    return parameters, result and result.replace("_native.", "")


def setup(app: Sphinx) -> None:
    app.connect("autodoc-skip-member", is_skipped)
    app.connect("autodoc-process-signature", without_native_module)
