"""The currencies and units that are recognised, and their other spellings."""

import re

_CODES = """
    AED ARS AUD BGN BRL CAD CHF CLP CNY COP CZK DKK EGP EUR GBP HKD HUF IDR ILS INR JPY KES KRW
    MXN MYR NGN NOK NZD PHP PKR PLN RON RUB SAR SEK SGD THB TRY TWD UAH USD VND ZAR
"""
CURRENCY_CODES = _CODES.split()

# Each line is one unit: its canonical spelling, then others. Letter case does not matter.
_SPELLINGS = """
    USD $ us$ dollar dollars
    EUR € euro euros
    GBP £
    CAD c$ ca$
    AUD a$ au$
    BRL r$
    INR ₹ rs
    KRW ₩
    RUB ₽
    PLN zł
    CZK kč
    ¥
    kr
    % percent
    kg kgs kilo kilos kilogram kilograms
    g gram grams
    lb lbs
    oz ounce ounces
    km kilometre kilometres kilometer kilometers
    cm centimetre centimetres centimeter centimeters
    in inch inches "
    ft foot feet
    mi mile miles
    l litre litres liter liters
    h hr hrs hour hours
    min mins minute minutes
    days day
    years year yr yrs
    pcs pc piece pieces
    pages pp
    stars star
    °C
    °F
    km/h kph
    mph
    kWh
    kcal
    rpm
"""
_LINES = [line.split() for line in _SPELLINGS.strip().splitlines()]
_LINES += [[code] for code in CURRENCY_CODES]
CANONICAL = {spelling.lower(): line[0] for line in _LINES for spelling in line}
del CANONICAL["g"], CANONICAL["h"]  # 5G is no weight
CANONICAL |= dict.fromkeys(["metre", "metres", "meter", "meters"], "m")

# Here letter case does matter: mW is not MW, nor Mb MB.
_CASED = "m mm µm nm m2 m3 km2 mg t ml cl s ms W mW kW MW V mAh Hz kHz MHz GHz kB KB MB GB TB °"
CURRENCIES = {*CURRENCY_CODES, "¥", "kr"}
KNOWN = sorted({*CANONICAL.values(), *_CASED.replace("µ", "μ").split()})

POWERS_OF_TEN = {"thousand": 3, "million": 6, "mn": 6, "billion": 9, "bn": 9}

# Mass, length and volume: each unit's power of ten.
_METRIC = (
    {"mg": -3, "g": 0, "kg": 3, "t": 6},
    {"nm": -9, "μm": -6, "mm": -3, "cm": -2, "m": 0, "km": 3},
    {"ml": -3, "cl": -2, "l": 0},
)


def shifts_to(unit: str) -> dict[str, int]:
    """Return the power of ten that turns each unit of the same metric measure into this one."""
    powers = next((each for each in _METRIC if unit in each), {unit: 0})
    return {other: power - powers[unit] for other, power in powers.items()}


def is_known(unit: str) -> bool:
    return unit.lower() in CANONICAL or unit in KNOWN


def unit_in_header(header: str) -> str | None:
    """Return the unit that ends a header such as "Weight (kg)" or "price_eur"."""
    last = re.search(r"[\s_(\[]([^\s_()\[\]]+)[)\]]?$", header[-40:])
    unit = last and CANONICAL.get(last[1].lower(), last[1])
    # These two end headers as ordinary words: price_min, checked_in.
    is_word = unit in ("min", "in") and header[-1] not in ")]"
    return unit if unit in KNOWN and not is_word else None


def without_unit(header: str) -> str:
    """Return a header such as "Weight (kg)" without its unit in brackets."""
    unit = unit_in_header(header)
    is_minimum = unit == "min" and not re.search("(?i)time|duration|length", header)
    if not unit or is_minimum:
        return header
    return re.sub(r"(?<=.)[(\[](?:in )?[^\s()\[\]]+[)\]]$", "", header).rstrip()
