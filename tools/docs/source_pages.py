"""Gives each source file or folder that the manual links to a page in the site.

On GitHub a link such as ../src/catalog/rows.cpp shows that file. The site has to work offline and
at any address, so it holds its own highlighted copy, under source/.
"""

import html
import os
from collections.abc import Iterator
from pathlib import Path

from docutils import nodes
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import TextLexer, get_lexer_for_filename
from pygments.util import ClassNotFound
from sphinx import addnodes
from sphinx.application import Sphinx

linked: set[Path] = set()


def page_of(app: Sphinx, path: Path) -> str:
    return f"source/{path.relative_to(app.srcdir).as_posix()}"


def linked_path(app: Sphinx, link: nodes.Element) -> Path | None:
    """Returns the file or folder that a Markdown link names, unless it is a page or is missing."""
    if link.get("reftype") != "myst":
        return None
    if link["refdomain"] == "doc":  # MyST takes any Markdown file for a page.
        is_page = link["reftarget"] in app.env.found_docs
        return None if is_page else Path(app.env.doc2path(link["reftarget"])).with_suffix(".md")
    path = Path(os.path.normpath(app.srcdir / app.env.docname / ".." / link["reftarget"]))
    return path if path.exists() and app.srcdir in path.parents else None


def redirect_links(app: Sphinx, tree: nodes.document) -> None:
    for link in [*tree.findall(addnodes.pending_xref), *tree.findall(addnodes.download_reference)]:
        if path := linked_path(app, link):
            linked.add(path)
            address = app.builder.get_relative_uri(app.env.docname, page_of(app, path))
            link.replace_self(
                nodes.reference("", "", *link.children, refuri=address, internal=True)
            )


def children_of(folder: Path) -> list[Path]:
    return sorted(path for path in folder.iterdir() if not path.name.startswith((".", "__pycache")))


def listing(app: Sphinx, folder: Path) -> str:
    items = []
    for path in children_of(folder):
        address = app.builder.get_relative_uri(page_of(app, folder), page_of(app, path))
        name = html.escape(path.name) + "/" * path.is_dir()
        items.append(f'<li><a href="{html.escape(address)}">{name}</a></li>')
    return f"<ul>{''.join(items)}</ul>"


def highlighted(file: Path) -> str:
    try:
        lexer = get_lexer_for_filename(file.name)
    except ClassNotFound:
        lexer = TextLexer()
    code = highlight(file.read_text("utf-8", errors="replace"), lexer, HtmlFormatter())
    return f'<div class="highlight-source">{code}</div>'


def make_pages(app: Sphinx) -> Iterator[tuple[str, dict[str, str], str]]:
    pending = list(linked)
    while pending:
        path = pending.pop()
        if path.is_dir():
            more = set(children_of(path)) - linked
            linked.update(more)
            pending += more
        title = html.escape(path.relative_to(app.srcdir).as_posix())
        body = listing(app, path) if path.is_dir() else highlighted(path)
        yield page_of(app, path), {"title": title, "body": f"<h1>{title}</h1>{body}"}, "page.html"


def setup(app: Sphinx) -> None:
    # This must come before Sphinx's own handler, which would copy the files as downloads.
    app.connect("doctree-read", redirect_links, priority=100)
    app.connect("html-collect-pages", make_pages)
