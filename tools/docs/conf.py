"""Sphinx's settings for `make docs`.

The source folder is the repository's root, so a relative link means the same as it does on GitHub.
"""

import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
sys.path.insert(0, str(HERE))

project = "softcu"
language = "en"
root_doc = "docs/index"
include_patterns = ["README.md", "docs/**.md"]
# This only saves Sphinx from walking through large folders.
exclude_patterns = [".*", "build*", "dist"]

extensions = [
    "myst_parser",
    "breathe",
    "sphinxcontrib.moderncmakedomain",
    "sphinx.ext.autodoc",
    "sphinx.ext.napoleon",
    "autoapi.extension",
    # These are in this folder.
    "contents",
    "source_pages",
    "doxygen",
    "python_members",
    "command_help",
    "binding_signatures",
    "completeness",
]

myst_heading_anchors = 6
# After a broken link, which has its own warning, MyST would also complain about the CMake domain.
suppress_warnings = ["myst.domains"]
smartquotes = False  # It would turn the -- of a flag into a dash.
highlight_language = "text"
toc_object_entries_show_parents = "hide"
python_maximum_signature_line_length = 90

# Every reference must resolve, except to a type of the standard libraries or the like.
nitpicky = True
nitpick_ignore_regex = [(r"(c|cpp):identifier|py:(class|obj)", r".*")]

breathe_default_project = "softcu"
breathe_domain_by_extension = {"h": "c", "hpp": "cpp"}
breathe_show_include = False

# AutoAPI reads the package's source without importing it, so no wheel has to be built.
autoapi_dirs = [str(ROOT / "python/softcu")]
autoapi_file_patterns = ["*.pyi", "*.py"]
autoapi_generate_api_docs = False
autodoc_member_order = "bysource"
napoleon_use_ivar = True
default_role = "py:obj"

html_theme = "furo"
html_title = "softcu"
html_static_path = ["static"]
html_css_files = ["site.css"]
html_extra_path = ["index.html"]
html_search_scorer = str(HERE / "search_scores.js")
html_copy_source = False
html_show_copyright = False
