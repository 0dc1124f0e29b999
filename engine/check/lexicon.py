"""The words whose meaning the check has to know. English is covered best; the entailer reads the rest of it."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


ARTICLES = _words("a an the its their his her our your my this that these those der die das den dem le la les el los")
PREPOSITIONS = _words(
    """of to from by with for in on at into onto upon against than over under between among through via per as
    within during about across toward towards after before until since von vom an zu zum zur mit für durch gegen als
    par à de por para"""
)
MODALS = _words("will would shall should can could may might must")
AUXILIARIES = MODALS | _words("be is are was were been being am do does did has have had having")
# Stop lists made for search drop words such as "first", "never" and "less", on which a check turns.
FUNCTION_WORDS = (
    _words(
        """a an the its their his her our your my this that these those of to from by with for in on at into onto upon
        against than over under between among through via per as within during about across toward towards since
        and or but if then so because while whereas although though however also too very just such there here it he
        she they we you i him them us me who whom whose which what when where why how whether 's s itself themselves
        himself herself each any some other another either both thus therefore hereby herein thereof yes mr mrs ms dr
        many much out up off own still yet already"""
    )
    | AUXILIARIES
)
HAN_FUNCTION_WORDS = frozenset("的了是在和与及或也都就而被把由于对为这那其之个着过有将会已所以等吗呢什么哪谁")
# What a model adds around a fact without claiming anything.
FRAMING = _words(
    """according answer document text passage source context provided given mentioned stated states says said based
    called named known referred name term used approximately total amount number value figure located
    made make reported recorded stood amounted totalled totaled reached"""
)
TITLES = _words("mr mrs ms miss dr prof professor sir herr frau inc ltd llc llp plc gmbh corp co limited")

NEGATORS = {
    "en": _words(
        """not no never none neither nor nobody nothing nowhere cannot without non deny denies denied denying refuse
        refuses refused refusing fail fails failed failing unable lack lacks lacked lacking absent absence prohibit
        prohibits prohibited forbid forbids forbidden banned barred exclude excludes excluded excluding except
        negative"""
    ),
    "de": _words("nicht kein keine keinen keinem keiner keines nie niemals ohne weder nichts niemand verneint"),
    "fr": _words("pas jamais aucun aucune sans ni rien non nie"),
    "es": _words("no nunca jamás ningún ninguna ninguno sin ni nada nadie niega"),
    "it": _words("non mai nessun nessuna nessuno senza né nega"),
    "pt": _words("não nunca jamais nenhum nenhuma sem nem nega"),
    "nl": _words("niet geen nooit zonder niets niemand"),
    "pl": _words("nie nigdy bez żaden żadna"),
    "ru": _words("не нет никогда без ни отрицает"),
    "sv": _words("inte ej aldrig ingen inga utan"),
    "zh": frozenset("不没沒未无無非否勿禁"),
}
CLAUSE_WORDS = _words(
    """but while whereas although though however unless if because which who when except aber sondern während mais pero
    但 而"""
)
COORDINATORS = _words("and or nor und oder et ou y 和 与 及 或")

# Each line is one axis, and its sides exclude each other. Inflections are matched by stem.
OPPOSITES = (
    "more greater higher larger bigger longer exceed above increase rise rose risen grow grew grown growth raise climb"
    " gain improve expand mehr höher größer stieg gestiegen steigen erhöht hausse aumentó 增 升 涨 高 多"
    " | less fewer lower smaller shorter below decrease fall fell fallen drop decline reduce reduction shrink shrank"
    " cut worsen weniger niedriger kleiner sank gesunken sinken gesenkt baisse disminuyó 减 降 跌 低 少",
    "most highest largest biggest greatest longest maximum best | least lowest smallest fewest shortest minimum worst",
    "before prior earlier precede vor avant antes 前 | after later following subsequent nach après después 后",
    "oldest earliest eldest older | youngest latest newest younger",
    "profit surplus gewinn 盈 | loss deficit verlust 亏",
    "must shall required obliged mandatory compulsory muss müssen | may optional voluntary darf dürfen kann",
    "all every always | some sometimes few rarely",
    "accept approve grant uphold upheld allow admit | reject dismiss overturn",
    "win won victory | lose lost",
    "buy bought purchase acquire | sell sold sale",
    "start begin began begun commence open | end finish expire close cease stop",
    "import | export",
    "left links linken 左 | right rechts rechten 右",
    "north northern | south southern | east eastern | west western",
    "gross | net",
    "inside internal indoor | outside external outdoor",
    "hourly hour | daily day nightly | weekly week | monthly month | quarterly quarter | yearly annual annum year",
    "morning | evening night bedtime",
    "benign | malignant",
    "acute | chronic",
    "claimant plaintiff | defendant",
    "landlord lessor | tenant lessee",
    "lender creditor | borrower debtor",
)
OPPOSED_WORDS = _words(" ".join(OPPOSITES))
NEGATIVE_PREFIXES = ("un", "non", "in", "im", "il", "ir", "dis", "a", "ab")
LOSS_WORDS = _words(
    "loss losses lost deficit negative minus down decrease decreased decline declined fell drop dropped below outflow"
)
GAIN_WORDS = _words("profit income earnings gain surplus positive increase increased rose grew growth inflow")
