"""Czech."""

from ..text.typography import Typography
from .neutral import CENTRAL_EUROPEAN, make_language

LANGUAGE = make_language(
    "cs",
    "Czech",
    prefixes="""p dr mudr judr phdr rndr ing mgr bc prof doc sv č čl odst písm str např tzv tj tzn
    resp mj cca""",
    suffixes="atd apod aj sb tis mil mld kč hod r st",
    function_words="""a i ale nebo že aby protože pokud když jak co kdo kde proč který která které v
    ve na s se z ze k do od o po za pro při u ne ano to ten ta toho tom tento je jsou jsem jsme jste
    byl byla bylo bude by bych má není si já ty on ona my vy oni mi mě nás jeho už ještě jen také
    velmi tak tady tam teď tedy takže však""",
    dotted_ordinals=True,
    fillers="eh ehm ee eee hm hmm",
    typography=Typography(closing_quotes="“‘«"),
    code_pages=CENTRAL_EUROPEAN,
)
