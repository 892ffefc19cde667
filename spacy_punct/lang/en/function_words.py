"""English words that carry grammar rather than content."""

DETERMINERS = frozenset("the a an my your his her its our their this that these those".split())
SUBJECTS = frozenset(
    """i you he she it we they i'm i've i'll i'd you're you've you'll you'd he's he'll he'd she's
    she'll she'd it's it'll we're we've we'll we'd they're they've they'll they'd that's there's
    what's let's""".split()
)
PREPOSITIONS = frozenset(
    """of to in on at by for from with about into onto over under between through during without
    within as than after before""".split()
)
CONJUNCTIONS = frozenset(
    "and but or so if because when while where which although though unless until since".split()
)
AUXILIARIES = frozenset(
    """am is are was were be been being have has had do does did will would can could should might
    must isn't aren't wasn't weren't haven't hasn't hadn't don't doesn't didn't won't wouldn't can't
    couldn't shouldn't""".split()
)
_OTHERS = frozenset(
    "me him them what why how there here then not no yes all some any just very now".split()
)
FUNCTION_WORDS = DETERMINERS | SUBJECTS | PREPOSITIONS | CONJUNCTIONS | AUXILIARIES | _OTHERS
