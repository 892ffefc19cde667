"""Italian."""

from .neutral import WESTERN, make_language

LANGUAGE = make_language(
    "it",
    "Italian",
    prefixes="sig sigg dott prof avv ing on sen mons art artt n nn pag cfr s mr dr st vs",
    suffixes="ecc etc jr",
    plain_words="col cm",
    function_words="""il lo la i gli le un una di del della dei delle a al alla da dal in nel nella
    con su sul per tra e ed o ma che chi perché se come quando dove non sì è sono era ha hanno ho
    abbiamo essere stato io tu lui lei noi voi loro mi ti si ci ne suo sua mio questo questa questi
    quello molto più già anche allora quindi però ora qui così tutto cosa c'è""",
    articles="il lo la i gli le un uno una del della dei delle al alla dal nel nella sul",
    fillers="ehm uhm eeh mmm",
    elides=True,
    code_pages=WESTERN,
)
