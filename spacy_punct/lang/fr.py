"""French."""

from ..text.typography import Typography
from .neutral import WESTERN, make_language

LANGUAGE = make_language(
    "fr",
    "French",
    prefixes="m mm mme mmes mlle mgr dr pr st ste cf p pp av apr mr vs",
    suffixes="etc j.-c inc jr",
    plain_words="vol sept no",
    function_words="""le la les un une des du de à au aux en dans sur pour par avec sans chez et ou
    mais donc car que qui quoi si comme quand où pourquoi je tu il elle on nous vous ils elles me se
    lui y ce cet cette ces cela ça son sa ses mon ma notre votre leur est sont a ont était été être
    fait ne pas plus très aussi alors tout oui non c'est j'ai qu'il n'est d'un d'une""",
    articles="le la les un une des du au aux ce cet cette ces mon ma sa ses",
    fillers="euh heu euhm hum hm hmm",
    typography=Typography(spaced_marks="?!:;"),
    elides=True,
    code_pages=WESTERN,
)
