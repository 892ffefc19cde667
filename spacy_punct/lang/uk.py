"""Ukrainian."""

from ..text.typography import Typography
from .neutral import CYRILLIC, make_language

LANGUAGE = make_language(
    "uk",
    "Ukrainian",
    prefixes="вул просп св проф акад ім м с див напр",
    suffixes="р рр ст ін т д т.д т.п тис млн млрд грн",
    function_words="""і й та а але або чи що щоб якщо коли як де хто чому бо тому який яка які в у
    на з із зі до по від для за про при після не ні так же б я ти він вона воно ми ви вони мене мені
    нас вас його її їх це цей ця цього цьому то там тут ось був була було були є буде вже ще тільки
    лише дуже також все тепер зараз проте""",
    fillers="е-е ее еее ем ммм гм хм",
    typography=Typography(closing_quotes="“"),
    code_pages=CYRILLIC,
)
