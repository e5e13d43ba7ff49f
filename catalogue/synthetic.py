"""A made-up catalogue for the demo and the tests. No maker or part number in it is real."""

from string import Formatter

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from partwise.schemas.parts import CATEGORY, DESCRIPTION, ID, MANUFACTURER, MPN

_MAKERS = {
    "passive": "Altavane|Brindlewick Components|Corvexa|Dunmarrow|Elkhollow Passives|Fenquist",
    "silicon": "Gallowmere Semi|Hexaquill|Ivorlund Devices|Jessomar|Kelvanth Micro",
    "hardware": "Lornwick Fasteners|Marrowgate|Nordvale Fixings|Oxenfold",
    "electro": "Pellgrave|Quarnell Electric|Rookhaven|Sablecroft|Tarnwick",
}

_CHOICES = {
    "pf": "10pF|22pF|47pF|100pF|470pF|1nF|2.2nF|10nF|47nF|100nF|0.1uF|220nF|1uF|4.7uF|10uF|22µF",
    "uf": "1uF|2.2uF|4.7uF|10uF|10uF|22uF|22µF|47uF|100uF|220uF|330uF|470uF",
    "ohm": "0R|10R|22Ω|47 Ohm|100R|330Ω|1k|2k2|4k7|4.7kΩ|10k|10 kOhm|47k|100kΩ|470k|1MΩ",
    "milliohm": "1mΩ|2mΩ|5mΩ|10mΩ|20 mOhm|50mΩ|100mΩ",
    "uh": "1uH|2.2uH|3.3µH|4.7uH|10uH|22uH|47uH|100uH",
    "volt": "6.3V|10V|16V|25V|35V|50V|63V|100V",
    "high": "30V|40V|60V|100V|200V|400V|600V",
    "rail": "1.8V|2.5V|3.3V|5V|9V|12V|15V|24V",
    "amp": "100mA|250mA|500mA|1A|1.5A|2A|3A|5A|10A",
    "watt": "3W|5W|10W|15W|30W|60W|150W",
    "tol": "±1%|1%|±5%|5%|±10%|10%|±20%",
    "chip": "0201|0402|0603|0805|1206|1210",
    "dielectric": "X7R|X5R|C0G|NP0|Y5V",
    "can": "5x11mm|6.3x7.7mm|8x12mm|10x16mm|D12.5xL20mm",
    "case": "CASE-A|CASE-B|CASE-C|CASE-D|3216|7343",
    "sot": "SOT-23|SOT-223|SOT-89|TO-220|TO-252|DFN-8",
    "sod": "SOD-123|SOD-323|SMA|SMB|DO-214|DO-41",
    "ic": "SOIC-8|TSSOP-20|QFN-32|LQFP-48|MSOP-8",
    "mhz": "1MHz|8MHz|16MHz|48MHz|72MHz|100MHz",
    "kb": "16KB|32KB|64KB|128KB|512KB",
    "colour": "red|green|blue|amber|white|black",
    "thread": "M2|M2.5|M3|M4|M5|M6|M8|M10|M12|1/4-20|#10-32",
    "length": "6mm|8mm|10mm|12mm|16mm|20mm|25mm|40mm",
    "bore": "3.2mm|4.3mm|5.3mm|6.4mm|8.4mm|10.5mm",
    "metal": "A2 stainless|A4 SS|zinc plated|ZN PLT|brass|steel 8.8|blk oxide",
    "pins": "2P|3P|4P|6P|8P|10 pos|20 pos|2x5|1x40",
    "pitch": "1.27mm|2mm|2.54mm|3.5mm|5.08mm",
    "mount": "SMD|SMT|THT|through hole|R/A|vertical",
    "note": "||||RoHS|T&R|bulk|reel|lead free|-40~85C",
}

# Kind of maker, category, share of the catalogue, and the ways its parts are described.
_LEAVES = """
passive; Passives > Capacitors > Ceramic; 9; CAP CER {pf} {volt} {dielectric} {chip}|MLCC {pf} {tol} {volt} {chip}|ceramic capacitor {pf} {volt} {dielectric}
passive; Passives > Capacitors > Electrolytic; 6; CAP ALUM {uf} {volt} radial {can}|electrolytic capacitor {uf} {volt} {can}|ELEC CAP {uf} {volt} 105C 2000hrs
passive; Passives > Capacitors > Tantalum; 5; CAP TANT {uf} {volt} {case}|tantalum capacitor {uf} {tol} {volt}|TANT {uf} {volt} low ESR {case}
passive; Passives > Resistors > Chip; 9; RES {ohm} {tol} 1/10W {chip}|thick film resistor {ohm} {tol} {chip}|RES SMD {ohm} 100ppm {chip}
passive; Passives > Resistors > Current Sense; 2; shunt resistor {milliohm} {tol} 2W 2512|RES current sense {milliohm} 1W
passive; Passives > Resistors > Trimmers; 2; trimmer potentiometer {ohm} 25 turn {mount}|TRIM POT {ohm} top adj
passive; Passives > Inductors > Power; 3; IND {uh} {amp} shielded {mount}|power inductor {uh} {tol} {amp}
passive; Passives > Inductors > Ferrite Beads; 2; ferrite bead 600Ω@100MHz {amp} {chip}|FB 120R@100MHz {chip}
silicon; Semiconductors > Diodes > Schottky; 3; DIODE SCHOTTKY {high} {amp} {sod}|schottky barrier rectifier {high} {amp}
silicon; Semiconductors > Diodes > Zener; 2; DIODE ZENER {rail} 500mW {sod}|zener {rail} {tol} {sod}
silicon; Semiconductors > Diodes > LEDs; 3; LED {colour} 20mA {chip}|{colour} light emitting diode 120mcd {mount}
silicon; Semiconductors > Transistors > MOSFETs; 4; MOSFET N-CH {high} {amp} {sot}|P-channel {high} {amp} {milliohm} {sot}
silicon; Semiconductors > Transistors > Bipolar; 2; TRANS NPN {high} {amp} {sot}|PNP transistor {high} hFE 200 {sot}
silicon; Semiconductors > ICs > Microcontrollers; 3; MCU 32BIT {kb} flash {mhz} {ic}|microcontroller 8-bit {kb} {ic}
silicon; Semiconductors > ICs > Op Amps; 2; OPAMP dual {mhz} rail-to-rail {ic}|operational amplifier low noise {ic}
silicon; Power > Regulators > Linear; 3; LDO {rail} {amp} {sot}|REG LIN {rail} {amp} low dropout
electro; Power > Converters > AC/DC; 2; AC/DC converter 85-264VAC {rail} {watt}|PSU 230VAC in {rail} out {watt}
electro; Power > Converters > DC/DC; 2; DC/DC converter isolated {rail} {watt}|buck module 9-36VDC in {rail} {amp}
electro; Power > Accessories; 1; DIN rail clip for power supply {colour}|mains cord IEC C13 2m {colour}
electro; Power > Fuses; 2; FUSE {amp} 250V slow blow 5x20mm|resettable fuse PTC {amp} {chip}
electro; Connectors > Headers; 4; CONN HDR {pins} {pitch} {mount}|pin header {pins} {pitch} gold
electro; Connectors > Terminal Blocks; 2; TERM BLK {pins} {pitch} screw|terminal block {pins} {amp} {colour}
electro; Connectors > USB; 2; USB-C receptacle 16P {mount}|CONN micro USB type B {mount}
electro; Connectors > Accessories; 1; dust cap for connector {pins} {colour}|strain relief boot {colour}
hardware; Fasteners > Nuts > Hex Nuts; 4; hex nut {thread} {metal}|NUT HEX {thread} DIN 934|hex nut {thread}
hardware; Fasteners > Nuts > Nuts, Locking "Nyloc"; 2; nyloc nut {thread} {metal}|NUT LOCK nylon insert {thread} DIN 985
hardware; Fasteners > Screws > Socket Cap; 3; socket cap screw {thread} x {length} {metal}|SHCS {thread}x{length} DIN 912
hardware; Fasteners > Screws > Self-Tapping; 2; self tapping screw pan head {length} {metal}|SCR S/TAP pozi 3.5x{length}
hardware; Fasteners > Washers > Flat; 2; flat washer {thread}/{bore} {metal}|WSHR PLAIN {bore} DIN 125
hardware; Fasteners > Washers > Spring; 1; spring washer {thread} {metal}|WSHR SPLIT LOCK {bore} DIN 127
"""  # noqa: E501

# What a hurried buyer writes. It fits several leaves, and comes with no maker or part number.
_VAGUE = {
    "Passives > Capacitors": "capacitor {uf}|CAP {uf} {volt}",
    "Semiconductors > Diodes": "diode {sod}",
    "Power > Converters": "converter {rail} {watt}",
    "Fasteners > Screws": "screw {length} {metal}",
    "Fasteners > Washers": "washer {bore}",
    "": "spare part|assorted, see drawing|component {mount}",
}
_VAGUE_SHARE = 0.06
_LETTERS = np.array(list("ABCDEFGHJKLMNPRSTUVWXYZ"))


def synthetic_catalogue(rows: int, seed: int) -> pa.Table:
    """Labelled parts with columns id, mpn, manufacturer, description and category.

    The same arguments give the same table. Ids and part numbers never repeat within a table, and
    makers keep their part-number series whatever the seed, so one seed can train for another.
    """
    random = np.random.default_rng(seed)
    leaves = [line.split("; ") for line in _LEAVES.strip().splitlines()]
    shares = np.array([float(share) for _, _, share, _ in leaves])
    leaf_of_row = random.choice(len(leaves), rows, p=shares / shares.sum())
    pieces = []
    for leaf, (kind, category, _, wordings) in enumerate(leaves):
        numbers = np.flatnonzero(leaf_of_row == leaf)
        makers = _MAKERS[kind].split("|")
        maker = random.integers(len(makers), size=len(numbers))
        letters = np.random.default_rng(leaf).choice(_LETTERS, (len(makers), 3))
        series = pa.array(["".join(row) for row in letters]).take(maker)
        serial = _digits(numbers * 7 + random.integers(7, size=len(numbers)) + 1000)
        mpn = _join(series, serial, "-", _pick("A|B|T|TR|LF|X", len(numbers), random))
        vague_wordings = next(text for above, text in _VAGUE.items() if category.startswith(above))
        share = _VAGUE_SHARE if vague_wordings != _VAGUE[""] else _VAGUE_SHARE / 6
        vague = random.random(len(numbers)) < share
        description = pc.if_else(
            vague,
            _describe(vague_wordings, len(numbers), random),
            _describe(wordings.replace("|", " {note}|") + " {note}", len(numbers), random),
        )
        piece = {
            "row": numbers,
            ID: _join(f"S{seed}-", _digits(numbers + 1)),
            MPN: pc.if_else(vague, None, mpn),
            MANUFACTURER: pc.if_else(vague, None, pa.array(makers).take(maker)),
            DESCRIPTION: description,
            CATEGORY: pa.repeat(category, len(numbers)),
        }
        pieces.append(pa.table(piece))
    return pa.concat_tables(pieces).sort_by("row").drop_columns("row")


def _describe(wordings: str, rows: int, random: np.random.Generator) -> pa.Array:
    """Fill in one of the `|`-separated wordings for each row."""
    filled = []
    for wording in wordings.split("|"):
        words: list[str | pa.Array] = [pa.repeat("", rows)]
        for literal, slot, _, _ in Formatter().parse(wording):
            words += [literal, _pick(_CHOICES[slot], rows, random) if slot else ""]
        filled.append(_join(*words))
    return pc.utf8_rtrim_whitespace(pc.choose(random.integers(len(filled), size=rows), *filled))


def _pick(choices: str, rows: int, random: np.random.Generator) -> pa.Array:
    options = pa.array(choices.split("|"))
    return options.take(random.integers(len(options), size=rows))


def _digits(numbers: np.ndarray) -> pa.Array:
    return pa.array(numbers).cast(pa.string())


def _join(*words: str | pa.Array) -> pa.Array:
    return pc.binary_join_element_wise(*words, "")
