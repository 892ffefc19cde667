"""Spanish."""

from collections.abc import Sequence

from ..text.typography import Typography
from .neutral import WESTERN, make_language

_QUESTION_WORDS = frozenset(
    """qué quién quiénes cuál cuáles cómo dónde adónde cuándo cuánto cuánta cuántos cuántas
    acaso""".split()
)
# These may stand between a question's start and its question word, as in "¿y de qué?".
_BEFORE_QUESTION_WORD = frozenset(
    "y o pero a de en con por para desde hasta hacia sobre contra entre según".split()
)
# Each of these at a sentence's end is a question by itself.
_TAGS = frozenset(
    """no|sí|verdad|cierto|eh|vale|bueno|o no|sí o no|no es así|no es cierto|no es verdad|de acuerdo
    |está bien|correcto|sabe|sabes|sabéis|entiende|entiendes|ves|no cree|no crees|no creen|quieres
    |no te parece|no le parece|no les parece|a que sí|a que no|ok|o sí|es cierto|y tú|y usted
    |y vosotros|y ustedes""".replace("\n    ", "").split("|")
)
# A clause that starts with one of these addresses someone.
_ADDRESSES = frozenset(
    """señor señora señores señoras señorita señoría señorías sr sra don doña ministro ministra
    presidente presidenta doctor doctora""".split()
)
# A clause that starts with one of these, or is one of the phrases, leads up to the question.
_LEADS = frozenset("si cuando aunque mientras ya pues después ante".split())
_LEAD_PHRASES = frozenset(
    """por favor|por cierto|por tanto|por lo tanto|por ejemplo|por último|sin embargo|es decir|o sea
    |ahora bien|en primer lugar|en segundo lugar|en tercer lugar|le pregunto|yo le pregunto
    |me pregunto|yo me pregunto|la pregunta es|mi pregunta es""".replace("\n    ", "").split("|")
)
_SHORT_CLAUSE = 2


def find_question(clauses: Sequence[Sequence[str]]) -> int:
    """The question starts after a name or a condition that leads up to it, or is only a tag."""
    keys = [[word.lower() for word in clause] for clause in clauses]
    for number, clause in enumerate(keys):
        if next((w for w in clause if w not in _BEFORE_QUESTION_WORD), "") in _QUESTION_WORDS:
            return number
    last = len(keys) - 1
    while last and (_is_address(clauses[last]) or keys[last] == ["por", "favor"]):
        last -= 1
    if " ".join(keys[last]) in _TAGS:
        return last
    return next((n for n in range(last) if not _leads_up(keys[n], clauses[n + 1])), last)


def _is_address(clause: Sequence[str]) -> bool:
    is_name = all(word[0].isupper() for word in clause)
    return is_name or (clause[0].lower() in _ADDRESSES and len(clause) <= 2 * _SHORT_CLAUSE)


def _leads_up(clause: list[str], following: Sequence[str]) -> bool:
    """In "¿Cree usted, señora, que ...?" the short clause is part of the question."""
    words = clause[1:] if clause[0] in ("y", "pero") and len(clause) > 1 else clause
    if words[0] in _LEADS or words[0] in _ADDRESSES or " ".join(words) in _LEAD_PHRASES:
        return True
    return len(clause) <= _SHORT_CLAUSE and not _is_address(following) and "usted" not in clause


LANGUAGE = make_language(
    "es",
    "Spanish",
    prefixes="""ee sr sra srta sres sras d dña dr dra prof profa lic ing gral excmo excma ilmo sto
    sta art núm pág págs av avda ej aprox vs mr st""",
    suffixes="etc ud uds vd vds uu cía",
    function_words="""el la los las un una de del a al en con por para sin sobre entre desde y o
    pero que qué porque si sí no como cómo cuando donde es son está están hay ha han he fue era se
    me te le les lo nos yo tú él ella ellos nosotros usted su sus mi este esta esto estos ese esa
    eso muy más ya también pues entonces ahora así aquí todo hoy además según""",
    articles="el la los las un una unos unas del al mi su sus",
    fillers="em emm ehm eeh ehh mmm",
    find_question=find_question,
    typography=Typography(openers="¿¡"),
    code_pages=WESTERN,
)
