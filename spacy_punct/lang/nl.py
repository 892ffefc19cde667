"""Dutch."""

from .neutral import WESTERN, make_language

LANGUAGE = make_language(
    "nl",
    "Dutch",
    prefixes="dhr mevr mw mr dr drs ir ing prof st nr nrs art blz bijv bv ca resp vs o.a",
    suffixes="enz etc jl jr",
    plain_words="""al app best hand kon me pers top ver vol bel stel red reg gem get min mat kar pas
    ned eng fig lat lid part pol prof rep sport ton vak zgn bod ban kan lev nat""",
    function_words="""de het een van in op aan met voor naar bij uit over om te door en of maar want
    dus dat die dit deze als omdat wat wie waar hoe waarom ik je jij u hij zij ze we wij jullie men
    mij ons zich mijn is zijn was heb heeft hebben wordt worden kan moet zal niet geen ook nog al
    wel heel er hier daar dan nu toen zo ja nee""",
    articles="de het een mijn onze",
    fillers="eh ehm uh uhm euh hm hmm",
    digraphs=("ij",),
    clitics="stnkmr",
    code_pages=WESTERN,
)
