"""Portuguese."""

from .neutral import WESTERN, make_language

LANGUAGE = make_language(
    "pt",
    "Portuguese",
    prefixes="""sr sra srs sras dr dra drs prof profa eng exmo exma d v vv s sto sta art arts n pág
    av mr vs""",
    suffixes="etc exa exas v.exa v.exas s.exa s.exas ex.ª ltda jr",
    plain_words="dom",
    function_words="""o a os as um uma de do da dos das em no na nos nas ao à por pelo pela para com
    sem sobre e ou mas que porque se como quando onde não sim é são está estão foi era tem há vai
    ser eu você ele ela nós eles me seu sua meu minha este esta isto esse essa isso muito mais já
    também então agora aqui assim hoje portanto""",
    articles="o a os as um uma do da dos das no na nos nas ao à pelo pela",
    fillers="ahn ãh hã hum hm hmm",
    code_pages=WESTERN,
)
