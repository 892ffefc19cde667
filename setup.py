"""The metadata is in setup.cfg. This adds the files that `spacy-punct init` writes to the wheel."""

import shutil
from pathlib import Path

from setuptools import setup
from setuptools.command.build_py import build_py


class BuildWithTemplate(build_py):
    def run(self):
        super().run()
        if self.editable_mode:
            return
        template = Path(self.build_lib, "spacy_punct", "template")
        shutil.rmtree(template, ignore_errors=True)
        for folder in ("configs", "samples"):
            shutil.copytree(folder, template / folder)
        shutil.copy("project.yml", template)


setup(cmdclass={"build_py": BuildWithTemplate})
