"""Russian."""

from ..text.typography import Typography
from .neutral import CYRILLIC, make_language

LANGUAGE = make_language(
    "ru",
    "Russian",
    prefixes="ул св проф акад ст ч п рис см напр т.е т.н",
    suffixes="г гг в вв др пр т д т.д т.п тыс млн млрд руб долл",
    plain_words="им кот ком зим",
    function_words="""и а но или что чтобы если когда как где кто почему потому который которые в во
    на с со к по из у о об от до за для при после не нет да ни же бы ли я ты он она оно мы вы они
    меня мне нас вас его её ее их это этот эта этого этом то так там здесь вот был была было были
    есть будет уже ещё еще только очень также все всё теперь однако""",
    fillers="э ээ эээ э-э эм ммм хм",
    typography=Typography(closing_quotes="“"),
    code_pages=CYRILLIC,
)
