"""Swedish."""

from .neutral import WESTERN, make_language

LANGUAGE = make_language(
    "sv",
    "Swedish",
    prefixes="dr prof kl nr ca s:t bl.a t.ex dvs s.k f.d p.g.a fr.o.m t.o.m inkl exkl resp",
    suffixes="etc osv m.m m.fl kap kr",
    plain_words="el min ung mos kor lat max jan",
    function_words="""och eller men att som om när hur vad vem var varför eftersom i på av för till
    från med vid under efter en ett den det de detta denna dessa jag du han hon vi ni man mig dig
    sig oss min sin är har hade blir ska skulle kan vill måste finns inte också bara redan mycket så
    här där då nu därför ja nej""",
    articles="en ett",
    fillers="eh ehm öh öhm hm hmm",
    code_pages=WESTERN,
)
