"""Fifty queries on `electronics`, and the precision of each one's first ten results.

    python -m benchmarks.search.queries DATA

The queries and what counts as right are model-labelled. A result is right if its category fits,
and its description holds each size as the data spells it, other than as a test condition (@10V).
"""

import argparse
import re
import tempfile
from pathlib import Path

import numpy as np

from partwise.catalogue.search.file import FileSearch
from partwise.schemas.columns import ColumnChoice

# The query; a pattern for the category's path; what the description must hold.
QUERIES = [
    [piece.strip() for piece in line.split(";")]
    for line in """
capacitor 10uF 0805; > Capacitors >; 10uF 0805
capacitor 0.1uF 50V 0603; > Capacitors >; 100nF 50V 0603
ceramic capacitor 22 pF C0G; Ceramic Capacitors; 22pF C0G
electrolytic capacitor 470µF 25V; Electrolytic; 470uF 25V
tantalum 47uF 10V; Tantalum; 47uF 10V
film capacitor 100n 400V; Film Capacitors|Safety Cap; 100nF 400V
cap 1uF 0402; > Capacitors >; 1uF 0402
resistor 4k7 0603; > Resistors >; 4.7kΩ 0603
resistor 10 kOhm 1%; > Resistors >; 10kΩ ±1%
resistor 100R 1/4W; > Resistors >; 100Ω 250mW
current sense resistor 10mΩ; Current Sense; 10mΩ
resistor 1MΩ 1206; > Resistors >; 1MΩ 1206
potentiometer 10k; Potentiometer; 10kΩ
inductor 10uH; Inductors; 10uH
power inductor 4.7uH 3A; Power Inductors; 4.7uH 3A
ferrite bead 0603; Ferrite Beads; 0603
crystal 8MHz; > Crystals$; 8MHz
oscillator 25MHz 3.3V; Oscillators[^>]*$; 25MHz 3.3V
MOSFET 30V; MOSFETs$; 30V
MOSFET 60V SOT-23; MOSFETs$; 60V SOT-23
P-channel MOSFET 20V; MOSFETs$; 20V P-Channel
NPN transistor 45V; Bipolar|Digital Trans|Darlington; NPN 45V
IGBT 650V; IGBT; 650V
schottky diode 40V 1A; Schottky; 40V 1A
zener 5.1V; Zener; 5.1V
bridge rectifier 1000V; Bridge Rect; 1kV
TVS 24V SMB; TVS; 24V SMB
triac 600V; TRIAC|Thyristor; 600V
varistor 470V; Varistor; 470V
resettable fuse 500mA; Resettable; 500mA
fuse 2A 250V; Fuses; 2A 250V
LDO 3.3V; LDO; 3.3V
buck converter 3A; DC-DC; 3A Buck
voltage reference 2.5V; Voltage Reference; 2.5V
operational amplifier SOIC-8; Op Amp|Operational; SOIC-8
comparator SOT-23-5; Comparator; SOT-23-5
microcontroller 64KB LQFP-48; Microcontrollers; 64KB LQFP-48
EEPROM I2C; EEPROM; I2C
NOR flash 128Mbit; NOR FLASH; 128Mbit
CAN transceiver; CAN Transceivers;
RS-485 transceiver; RS-485;
gate driver SOIC-8; Gate Drivers; SOIC-8
LED driver; LED Drivers;
red LED 0603; LED Indication|RGB LED; Red 0603
optocoupler 5kV; Optocoupler|Optoisolator; 5kV
temperature sensor I2C; Temperature; I2C
relay 12V; Relays; 12V
tactile switch; Tactile;
pin header 2.54mm 40 pin; Pin Headers; 2.54mm 40P
USB connector type-c; USB Connectors; Type-C
""".strip().splitlines()
]


def is_right(hit, category, holds):
    return bool(re.search(category, hit.category or "", re.IGNORECASE)) and all(
        re.search(rf"(?<![\w.@]){re.escape(each)}(?!\d)", hit.description, re.IGNORECASE)
        for each in holds.split()
    )


def precision(search):
    """Per query. A result that is missing from the ten counts as wrong."""
    return {text: sum(is_right(hit, *rule) for hit in search(text)) / 10 for text, *rule in QUERIES}


def report(scores):
    for text, score in scores.items():
        if score < 1:
            print(f"  {score:.1f}  {text}")
    print(f"Precision@10 over {len(scores)} queries: {np.mean(list(scores.values())):.3f}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    path = parser.parse_args().data / "electronics/train.parquet"
    with tempfile.TemporaryDirectory() as home:
        parts = FileSearch.open(path, ColumnChoice(), home=home)
        report(precision(lambda text: parts.search(text, limit=10).hits))


if __name__ == "__main__":
    main()
