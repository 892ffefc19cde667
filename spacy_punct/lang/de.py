"""German."""

from ..text.typography import Typography
from .neutral import WESTERN, make_language

LANGUAGE = make_language(
    "de",
    "German",
    prefixes="""dr prof hr hrn fr frl st nr abs art bzw ca vgl ggf inkl evtl sog geb bspw mio mrd z
    d u ü v n bzgl engl lat mr mrs""",
    suffixes="usw usf etc chr jh ff co inc jr",
    plain_words="so do di mi mo max jan",
    function_words="""der die das den dem des ein eine einen einem einer und oder aber denn doch
    dass weil wenn als ob wie was wer wo warum ich du er sie es wir ihr man mir mich uns sich in im
    an am auf aus bei mit nach von vom vor zu zum zur für über um ist sind war hat haben habe wird
    werden kann nicht auch noch nur schon sehr so da dann dort hier jetzt diese dieser dieses damit
    dabei dazu deshalb außerdem danach seit alle viele ja nein""",
    dotted_ordinals=True,
    capital_nouns=True,
    articles="der die das den dem des ein eine einen einem einer eines im am vom zum zur",
    fillers="äh ähm öh öhm ehm hm hmm mmh",
    typography=Typography(closing_quotes="“‘«"),
    code_pages=WESTERN,
)
