"""Spanish."""

from .neutral import make_language

LANGUAGE = make_language(
    "es",
    prefixes="""ee sr sra srta sres sras d dña dr dra prof profa lic ing gral excmo excma ilmo sto
    sta art núm pág págs av avda ej aprox vs mr st""",
    suffixes="etc ud uds vd vds uu cía",
    function_words="""el la los las un una de del a al en con por para sin sobre entre desde y o
    pero que qué porque si sí no como cómo cuando donde es son está están hay ha han he fue era se
    me te le les lo nos yo tú él ella ellos nosotros usted su sus mi este esta esto estos ese esa
    eso muy más ya también pues entonces ahora así aquí todo hoy además según""",
)
