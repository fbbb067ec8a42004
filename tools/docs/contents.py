"""Makes the sidebar from the lists of links in docs/index.md.

Sphinx wants `toctree` directives, which GitHub would show as code. So the page has ordinary lists,
and each section of it gets a hidden `toctree` of the links that start its items. Sphinx then warns
of any page that no list names.
"""

import re

from sphinx.application import Sphinx


def add_toctrees(app: Sphinx, page: str, source: list[str]) -> None:
    if page != app.config.root_doc:
        return
    for section in re.split(r"^## ", source[0], flags=re.MULTILINE)[1:]:
        caption = section.partition("\n")[0]
        links = re.findall(r"^- \[(.+?)\]\((.+?)\.md\)", section, flags=re.MULTILINE)
        entries = "\n".join(f"{title} <{target}>" for title, target in links)
        source[0] += f"\n```{{toctree}}\n:hidden:\n:caption: {caption}\n\n{entries}\n```\n"


def setup(app: Sphinx) -> None:
    app.connect("source-read", add_toctrees)
