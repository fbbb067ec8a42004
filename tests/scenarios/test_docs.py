"""The manual's links, and its claim to know all that cuda.pathfinder does."""

import re

import cuda.pathfinder as peer
from cuda.pathfinder._dynamic_libs.descriptor_catalog import DESCRIPTOR_CATALOG
from cuda.pathfinder._headers.header_descriptor_catalog import HEADER_DESCRIPTOR_CATALOG
from harness import ROOT, SOFTCU, run


def prose_of(page):
    """Code such as `[&](int x)` looks like a link."""
    return re.sub(r"```.*?```|`[^`]*`", "", page.read_text(), flags=re.DOTALL)


def test_links_lead_somewhere():
    pages = [ROOT / "README.md", *(ROOT / "docs").rglob("*.md")]
    links = [
        page.parent / target
        for page in pages
        for target in re.findall(r"\]\((?!https:)([^)#]+)", prose_of(page))
    ]
    assert len(links) > 10
    assert [link for link in links if not link.exists()] == []


def test_every_name_of_cuda_pathfinder_is_known():
    names = [each.name for each in DESCRIPTOR_CATALOG]
    names += [
        *peer.SUPPORTED_BINARY_UTILITIES,
        *peer.SUPPORTED_BITCODE_LIBS,
        *peer.SUPPORTED_STATIC_LIBS,
    ]
    queries = [[name] for name in names] + [
        [each.name, "--headers"] for each in HEADER_DESCRIPTOR_CATALOG
    ]
    for query in queries:
        # Only a known name gets as far as this error.
        assert "SOFTCU_DISABLE" in run(SOFTCU, "find", *query, code=1, SOFTCU_DISABLE=1).stderr, (
            query
        )
