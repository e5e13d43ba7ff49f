"""What a column's name says about its content."""

import functools
import re
import unicodedata
from collections.abc import Sequence
from enum import Enum, auto

from partwise.schemas.errors import InputError
from partwise.schemas.parts import field_name


class Kind(Enum):
    ID = auto()
    SOURCE = auto()
    MPN = auto()
    PART_NUMBER = auto()
    """The maker's number, unless another column holds that or these are a distributor's."""
    MANUFACTURER = auto()
    DESCRIPTION = auto()
    DETAIL = auto()
    """Says something about the part: its package, material or rating."""
    TYPE = auto()
    """A detail in a file with no labels; beside labels, it may be another one."""
    PART = auto()
    """Holds names in some files, and designators, row numbers or prices in others."""
    REFERENCE = auto()
    """Designators, with words where a part has none."""
    LINK = auto()
    LABEL = auto()
    """A category, a level, or anything that would give one away."""
    PREDICTION = auto()
    SUPPLIER_NUMBER = auto()
    POSITION = auto()
    """Row numbers, designators and quantities: a real line of a list has them."""
    NOTE = auto()
    BOOKKEEPING = auto()
    UNKNOWN = auto()


_NUMBER = r"(?:number|num|no|nr|code|ref|id)"
_PART_NUMBER = rf"(?:part_?{_NUMBER}?|p_?n)"
_MAKER = (
    r"(?:manufacturers?|manufacture|manufact|manuf?|manf|mfr|mfgr?|mf|maker|hersteller|fabricante?)"
)
_THING = r"(?:part|item|product|article|material|component|stock|line)"
_DISTRIBUTOR = (
    r"(?:digi_?key|dk|mouser|farnell|newark|element_?14|lcsc|jlc(?:pcb)?|rs|arrow|avnet|tme"
    r"|reichelt|conrad|amazon|aliexpress|ebay|adafruit|sparkfun|seeed|mcmaster|octopart)"
)
_SUPPLIER = r"(?:supplier|vendor|distributor|seller)"


def _word(choices: str) -> str:
    return rf"(?:.*_)?(?:{choices})(?:_.*)?"


# The first match wins. Names are in `plain_name` form, less any number at the end.
_KINDS: tuple[tuple[Kind, str], ...] = (
    (Kind.PREDICTION, r"(?:input_)*(?:predicted|confidence|accepted|status|reason|explanation)"),
    (
        Kind.LABEL,
        _word(r"(?:sub)*(?:categor[a-z]+|kategorie|class|family)|labels?|classification|taxonomy")
        + "|"
        + _word(r"segment|commodity|brick|unspsc|gpc|e_?class|etim|predicted|prediction")
        + r"|warengruppe|(?:sub_?)*cat(?:_.*)?|(?:level|lvl|tier|l)(?:_?\d+_.*)?|levels|分类|类别",
    ),
    (Kind.ID, rf"id|uu?id|guid|sku|ipn|matnr|identifier|(?:{_THING}|record|unique)_?id"),
    (Kind.ID, rf"(?:item|product|article|material|stock)_?code|internal_{_PART_NUMBER}"),
    (Kind.SOURCE, r"source"),
    (Kind.MPN, rf"mpn|mfp?n|mf?p|型号|{_MAKER}(?:_s|_\d)?_?(?:{_PART_NUMBER}|{_NUMBER})"),
    (Kind.MPN, r"hersteller_?(?:teile|artikel)?_?(?:nummer|nr)|(?:ref|reference)_fabricant"),
    (Kind.MANUFACTURER, rf"(?:{_MAKER}|brand|make)(?:_?name)?|品牌|制造商"),
    (Kind.BOOKKEEPING, _word(r"price|cost|total|subtotal|amount|currency|usd|eur|gbp|preis|prix")),
    (Kind.DESCRIPTION, _word(r"descriptions?|descr?|beschreibung|bezeichnung|descripcion")),
    (Kind.DESCRIPTION, rf"(?:(?:short|long|{_THING})_?)?text|descrizione|omschrijving|描述"),
    (Kind.SUPPLIER_NUMBER, rf"{_DISTRIBUTOR}(?:_?(?:{_PART_NUMBER}|{_NUMBER}|sku))?|spn|vpn|dpn"),
    (Kind.SUPPLIER_NUMBER, rf"{_SUPPLIER}(?:_\d)?_?(?:{_PART_NUMBER}|sku)|order_?{_NUMBER}"),
    (Kind.PART_NUMBER, rf"p_?n|(?:part|model|catalog|catalogue)_?{_NUMBER}|teilenummer"),
    (Kind.PART_NUMBER, rf"(?:product|article|material)_?{_NUMBER}|artikel_?(?:nummer|nr)"),
    (Kind.POSITION, _word(r"qty|qnty|quantity|quantite|count|menge|anzahl|designators?|ref_?des")),
    (Kind.POSITION, rf"(?:row|line|item|index|pos|position|s)_?{_NUMBER}|数量|位号|序号"),
    (Kind.POSITION, r"row|line|line_item|index|pos|position|no|nr|number|unnamed"),
    (Kind.REFERENCE, r"(?:part_|schematic_)?(?:references?|refs?)(?:_s)?"),
    (Kind.TYPE, rf"(?:{_THING}_?)?(?:type|typ|kind)"),
    (Kind.PART, r"parts?|items?|components?|name|designation|values?|val|wert|valeur"),
    (Kind.DETAIL, rf"(?:{_THING}|cmp|lib)_?(?:name|title|value|ref)|title|comment|device|model"),
    (Kind.DETAIL, r"(?:pcb_|supplier_device_)?(?:footprint|package|case)(?:_case|_name|_size)?"),
    (Kind.DETAIL, r"specs?|specifications?|details?|material|size|dimensions?|colou?r|finish"),
    (Kind.DETAIL, r"(?:rated_)?(?:voltage|current|power|tolerance|rating)(?:_rating)?|dielectric"),
    (Kind.DETAIL, r"resistance|capacitance|inductance|frequency|keywords|名称|封装|规格|参数"),
    (Kind.DETAIL, r"lib_?part|pattern|decal|bauform|gehause|boitier|empreinte|encapsulado|valor"),
    (Kind.DETAIL, r"nom|nombre|nome|benennung|kurztext|parameters?|attributes|characteristics"),
    (Kind.NOTE, _word(r"notes?|remarks?|comments|备注")),
    (Kind.BOOKKEEPING, _word(rf"{_DISTRIBUTOR}|{_SUPPLIER}|{_MAKER}|mpn|datasheet|image|photo")),
    (Kind.BOOKKEEPING, _word(r"date|time|timestamp|created|updated|modified|rev|revision|version")),
    (Kind.BOOKKEEPING, _word(r"dn[pif]|do_not|populate|fitted|exclude|stock|moq|rohs|customer")),
    (Kind.BOOKKEEPING, _word(r"id|uuid|ean|upc|gtin|barcode|status|lifecycle|availability")),
    (Kind.BOOKKEEPING, r"uom|units?|layer|side|rotation|(?:mid|pos|center)_[xy]|score|author"),
    (Kind.BOOKKEEPING, _word(r"buyer|planner|owner|warehouse")),
    (Kind.LINK, _word(r"url|link|website")),
)

_MOST_LISTED = 25
_LEVEL_NAME = r"(?:_(?:name|title|description))?"
_PATH_COLUMN = re.compile(
    rf"(?:(?:{_THING}|full)_)?(?:category|categories|categorie|kategorie|categoria|label"
    r"|classification|taxonomy|warengruppe|分类|类别)(?:_(?:path|name))?"
)
_NUMBERED_LEVEL = re.compile(
    r"(?:(?:category|cat|class|classification|taxonomy|hierarchy)_?(?:level|lvl|l)?"
    rf"|level|lvl|tier|l)_?(\d+)(?:_category)?{_LEVEL_NAME}"
)
_NAMED_LEVELS = (
    (r"(?:main|top|parent)_?category", "category", r"sub_?category", r"sub_?sub_?category"),
    ("segment", "family", "class", "commodity|brick|sub_?class"),
)


def plain_name(column: str) -> str:
    """A name in lower case with underscores and no accents: `Mfr. Part #` is `mfr_part_no`."""
    letters = unicodedata.normalize("NFKD", column.replace("#", " no "))
    unaccented = "".join(letter for letter in letters if not unicodedata.combining(letter))
    return field_name(re.sub(r"(?<=[a-z])(?=[A-Z][a-z]|ID\b)", " ", unaccented))


@functools.lru_cache(maxsize=4096)
def kind_of(column: str) -> Kind:
    if len(column) > 60:
        return Kind.UNKNOWN
    name = re.sub(r"_?\d+$", "", plain_name(column))
    return next((kind for kind, names in _KINDS if re.fullmatch(names, name)), Kind.UNKNOWN)


def is_item_number(column: str) -> bool:
    """The key of an ERP's item master, but a line's position in a bill of materials."""
    return bool(re.fullmatch(rf"item_?{_NUMBER}|no", plain_name(column)))


def path_column(names: Sequence[str]) -> str | None:
    """The column with a usual name for a whole category."""
    found = [name for name in names if _PATH_COLUMN.fullmatch(plain_name(name))]
    return min(found, key=lambda name: "categor" not in plain_name(name), default=None)


def level_columns(names: Sequence[str]) -> tuple[str, ...]:
    """The longest run of columns with usual names for levels, from the top down."""
    plain = {plain_name(name): name for name in reversed(names)}
    numbered = {
        int(match[1]): name
        for key, name in plain.items()
        if (match := _NUMBERED_LEVEL.fullmatch(key))
    }
    if "category" in plain and min(numbered, default=0) == 2:
        numbered[1] = plain["category"]
    runs = [tuple(numbered[level] for level in sorted(numbered))]
    for levels in _NAMED_LEVELS:
        patterns = [rf"(?:{_THING}_|unspsc_|gpc_)?(?:{level}){_LEVEL_NAME}" for level in levels]
        found = (
            next((name for key, name in plain.items() if re.fullmatch(pattern, key)), None)
            for pattern in patterns
        )
        runs.append(tuple(name for name in found if name))
    return max(runs, key=len)


def resolve(wanted: str, names: Sequence[str], option: str) -> str:
    """The column that the user means by `wanted`."""
    if wanted in names:
        return wanted
    for name in names:
        if plain_name(name) == plain_name(wanted):
            return name
    raise InputError(f"{option} names {wanted!r}, but the columns are: {listed(names)}.")


def listed(names: Sequence[str]) -> str:
    """Cells for a message, shortened and safe to print on a terminal."""
    shown = ["".join(filter(str.isprintable, name[:40])) for name in names[:_MOST_LISTED]]
    more = len(names) - len(shown)
    return ", ".join(shown) + (f" and {more} more" if more else "")
