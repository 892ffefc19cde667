"""`python -m spacy_punct`, as project.yml calls it."""

import re
import sys

from .cli import main

# On Windows, `spacy project run` passes on the quotation marks around an argument.
sys.argv[1:] = [re.sub(r'\A"([^"]*)"\Z', r"\1", argument) for argument in sys.argv[1:]]
main()
