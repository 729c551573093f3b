"""English and Spanish words that stand around a name without changing whom it names.

All are in the form of a name's key: lower case, without accents and punctuation.
"""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


def _affixes(text: str) -> tuple[str, ...]:
    return tuple(text.split())


MALE_TITLES = _words("mr mister sr senor")
FEMALE_TITLES = _words("mrs ms miss sra srta senora senorita dona")
# Royal titles are not here: Prince Charles is not every Charles.
TITLES = (
    MALE_TITLES
    | FEMALE_TITLES
    | _words(
        """mx dr doctor prof professor sir dame rev reverend president pres vice senator sen
        representative rep congressman congresswoman governor gov mayor prime minister pm premier
        chancellor secretary speaker ambassador judge justice gen general col colonel lt lieutenant
        sgt sergeant capt captain coach ceo chairman chairwoman former ex
        dra doctora profesor profesora presidente presidenta vicepresidente vicepresidenta
        expresidente expresidenta primer primera ministro ministra senador senadora diputado
        diputada gobernador gobernadora alcalde alcaldesa juez jueza canciller lic licenciado
        licenciada ing"""
    )
)
GENERATIONS = _words("jr junior sr senior ii iii iv")
ARTICLES = _words("the el la los las")
# Words that initials may skip, and that are nobody's surname.
PARTICLES = ARTICLES | _words("of for and de del y para van von der da di bin al")

LEGAL_FORMS = _words(
    "inc incorporated corp corporation ltd limited llc llp plc co company sa sl sau sab cv ag gmbh"
    " nv com"
)
# These join only where the shorter name fits one company: "Delta" for "Delta Air Lines".
TRADE_ENDINGS = _words(
    "group holdings international technologies systems platforms electronics motor motors"
    " industries enterprises pharmaceuticals communications airlines airline airways lines"
    " brothers fc cf"
)
# What a shop or a review site puts after a brand to say what it is: "n26-mobile-banking".
DESCRIPTIONS = _words("app mobile online bank banking insurance store shop banco seguros movil")
TRADE_BEGINNINGS = _words("grupo banco fc")
AIRLINE_ENDINGS = ("airlines", "airline", "airways", "air")

# What a brand puts after or before its name to make a handle.
SUPPORT_ENDINGS = _affixes(
    "customerservice customercare support helps help cares care assist listens service official hq"
    " ayuda responde contigo atencion clientes soporte teayuda oficial"
)
SUPPORT_BEGINNINGS = _affixes("ask official ayuda soporte")
COUNTRY_ENDINGS = _affixes(
    "uk gb us usa ie ireland ca canada au australia india ph global europe es espana mx mex mexico"
    " ar arg argentina cl chile colombia peru latam"
)
# What people put before their name to make a handle.
PERSONAL_BEGINNINGS = _affixes("real thereal official iam dr")
OFFICE_BEGINNINGS = _affixes("sen senator rep gov governor president mayor")
