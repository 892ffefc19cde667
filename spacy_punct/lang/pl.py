"""Polish."""

from ..text.typography import Typography
from .neutral import CENTRAL_EUROPEAN, make_language

LANGUAGE = make_language(
    "pl",
    "Polish",
    prefixes="""prof dr mgr inż ks św śp bł gen płk red im ul al art ust pkt nr godz ok np tzw tzn
    tj m.in ds ww ws p por pt woj""",
    suffixes="r w tys itd itp br ub.r proc",
    function_words="""i a ale oraz lub czy że żeby bo ponieważ jeśli jeżeli gdy kiedy jak co kto
    gdzie dlaczego który która które w we z ze na do od o po za przez dla przy nie tak to ten ta te
    tego tym jest są był była było będzie ma mamy może się ja ty on ona my oni mnie mi nas go jego
    ich już jeszcze tylko też także bardzo tu tam teraz więc jednak dlatego""",
    dotted_ordinals=True,
    fillers="yy yyy ee eee mmm hm hmm",
    typography=Typography(closing_quotes="«"),
    code_pages=CENTRAL_EUROPEAN,
)
