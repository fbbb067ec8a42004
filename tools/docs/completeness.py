"""Warns of each public C, C++, CMake or Python name that the reference lacks or does not describe."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
from sphinx.util import logging


def gaps_in_headers(env: BuildEnvironment) -> Iterator[str]:
    anchors = env.domains.standard_domain.anonlabels
    for file in sorted(Path(env.config.breathe_projects["softcu"]).glob("*.xml")):
        for item in ElementTree.parse(file).iter():
            if item.tag not in ("compounddef", "memberdef", "enumvalue"):
                continue
            if item.get("prot") == "private" or item.get("kind") in ("dir", "file", "namespace"):
                continue
            name = item.findtext("compoundname") or item.findtext("name")
            if item.find("briefdescription/para") is item.find("detaileddescription/para") is None:
                yield f"{name} in include/softcu has no doc comment"
            elif item.get("id", "") not in anchors:
                yield f"{name} in include/softcu is missing from the reference"


def gaps_in_cmake(env: BuildEnvironment) -> Iterator[str]:
    root = Path(env.srcdir)
    code = "".join(file.read_text("utf-8") for file in root.glob("cmake/softcu-*.cmake"))
    names = {
        *re.findall(r"^(?:function|macro)\((softcu_\w+)", code, flags=re.MULTILINE),
        *re.findall(r"\b(?:if|elseif)\((?:NOT )?(SOFTCU_\w+)", code),
        *(f"softcu::{table.stem}" for table in root.glob("api/**/*.table")),
    }
    words = re.findall(r"[\w:]+", env.get_doctree("docs/reference/cmake").astext())
    for name in sorted(names - set(words)):
        yield f"{name} is missing from the CMake reference"


def gaps_in_python_object(env: BuildEnvironment, name: str, item: Any) -> Iterator[str]:
    if not item.docstring:
        yield f"{name} has no docstring"
    elif name not in env.domains.python_domain.objects:
        yield f"{name} is missing from the reference"
    if item.type not in ("class", "exception"):
        return
    for member in item.children:
        # What a class inherits is described at its base class, unless that is private.
        origin = member.obj["inherited_from"]["name"] if member.inherited else "_"
        if member.short_name.startswith("_") or not origin.startswith("_"):
            continue
        if member.type != "attribute":
            yield from gaps_in_python_object(env, f"{name}.{member.short_name}", member)
        elif not re.search(rf"\b{member.short_name}:", item.docstring):
            yield f"the docstring of {name} does not describe {member.short_name}"


def gaps_in_python(env: BuildEnvironment) -> Iterator[str]:
    """A public name is one in the `__all__` of a module whose own name is public."""
    for module_name, module in vars(env)["autoapi_objects"].items():
        if "._" in module_name or not getattr(module, "all", None):
            continue
        yield from gaps_in_python_object(env, module_name, module)
        members = {member.short_name: member for member in module.children}
        for name in module.all:
            yield from gaps_in_python_object(env, f"{module_name}.{name}", members[name])


def check(app: Sphinx, env: BuildEnvironment) -> None:
    for gap in (*gaps_in_headers(env), *gaps_in_cmake(env), *gaps_in_python(env)):
        logging.getLogger(__name__).warning(gap)


def setup(app: Sphinx) -> None:
    app.connect("env-check-consistency", check)
