"""Runs Doxygen on the public headers, and tells Breathe where the XML is."""

import os
import shutil
import subprocess
from pathlib import Path

from sphinx.application import Sphinx
from sphinx.config import Config


def run_doxygen(app: Sphinx, config: Config) -> None:
    output = Path(app.doctreedir, "doxygen")
    shutil.rmtree(output, ignore_errors=True)
    output.mkdir(parents=True)
    subprocess.run(
        ["doxygen", Path(app.confdir, "Doxyfile")],
        cwd=app.srcdir,
        env={**os.environ, "DOXYGEN_OUTPUT": str(output)},
        check=True,
        timeout=120,
    )
    config.breathe_projects = {"softcu": str(output / "xml")}


def setup(app: Sphinx) -> None:
    app.connect("config-inited", run_doxygen)
