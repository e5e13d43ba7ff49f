"""Files in every format, read as parts, as a bill of materials and as a taxonomy."""

import io
import json
import zipfile
from contextlib import suppress

import pyarrow as pa
import pyarrow.parquet as pq
import xlsxwriter
from fuzzing import damaged

from partwise.catalogue.part_events import part_events
from partwise.files.bom_file import BomFile
from partwise.files.parts_file import PartsFile
from partwise.files.taxonomy_file import read_taxonomy
from partwise.schemas.bom import BomChoice
from partwise.schemas.errors import InputError

PIECES = [b'"', b",", b";", b"\t", b"\n", b"\r", b"\0", b"\xff\xfe", b"\xc3", b">", b" > ", b"-1"]
PIECES += [b"\\ud800", b"\\u0000", b"NaN", b"1e999", b"9" * 30, b"[", b"{}", b"[[1]]", b"\xff" * 4]
ROWS = [
    ["id", "level", "mpn", "description", "qty", "category"],
    ["A-1", 1, "RC0603", "Résistor 10k", 3, "Passives > Resistors"],
    ["B-2", 2, "GRM21", 'tube 1/2"', 1.5, "Hardware > Tubes"],
    ["C-3", 2, "M6", "hex nut", 12, "Hardware > Nuts"],
]
RECORDS = [dict(zip(ROWS[0], row, strict=True)) | {"tags": ["a"]} for row in ROWS[1:]]
SHEET = "xl/worksheets/sheet1.xml"
OPEN_DOCUMENT = {
    "mimetype": b"application/vnd.oasis.opendocument.spreadsheet",
    "META-INF/manifest.xml": b"<manifest:manifest/>",
    "content.xml": b"""<office:document-content><table:table table:name="Parts">
        <table:table-row><table:table-cell office:value-type="string"><text:p>description</text:p>
        </table:table-cell></table:table-row><table:table-row table:number-rows-repeated="2">
        <table:table-cell office:value-type="string" table:number-columns-repeated="1">
        <text:p>hex<text:s text:c="3"/>nut</text:p></table:table-cell></table:table-row>
        </table:table></office:document-content>""",
}


def parquet(table, **options):
    pq.write_table(table, data := io.BytesIO(), store_schema=False, **options)
    return data.getvalue()


def workbook_members(rows):
    with xlsxwriter.Workbook(data := io.BytesIO(), {"in_memory": True}) as book:
        sheet = book.add_worksheet()
        for number, row in enumerate(rows):
            sheet.write_row(number, 0, row)
    with zipfile.ZipFile(data) as archive:
        return {name: archive.read(name) for name in archive.namelist() if "docProps" not in name}


def zipped(members):
    """A member is bytes, or a list of blocks."""
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            with archive.open(name, "w") as member:
                member.writelines([content] if type(content) is bytes else content)
    return data.getvalue()


def edited(members, name, old, new):
    assert old in members[name]
    return zipped(members | {name: members[name].replace(old, new)})


class Target:
    def __init__(self, folder):
        self._folder = folder
        self._book = workbook_members(ROWS)
        text = "".join(",".join(map(str, row)) + "\r\n" for row in ROWS)
        self._samples = [
            ("a.csv", text.encode()),
            ("a.csv", ("Parts list\n" + text.replace(",", ";")).encode("cp1252")),
            ("a.tsv", text.replace(",", "\t").encode("utf-16")),
            ("a.jsonl", "\n".join(map(json.dumps, RECORDS)).encode()),
            ("a.parquet", parquet(pa.Table.from_pylist(RECORDS), compression="none")),
        ]

    def case(self, draw):
        # Each workbook costs a process, so there are fewer.
        if draw.random() < 0.04:
            members = draw.choice([self._book, self._book, OPEN_DOCUMENT])
            name = draw.choice([name for name in members if "theme" not in name and ".xml" in name])
            if draw.random() < 0.3:
                return "a.xlsx", damaged(zipped(members), PIECES, draw)
            return "a.xlsx", zipped(members | {name: damaged(members[name], PIECES, draw)})
        name, data = draw.choice(self._samples)
        if name == "a.parquet":  # Its offsets must hold, or nothing past the footer is reached.
            start = draw.randrange(4, len(data))
            return name, data[:start] + draw.randbytes(1) + data[start + 1 :]
        return name, damaged(data, PIECES, draw)

    def bombs(self):
        book, shared = self._book, "xl/sharedStrings.xml"
        yield "far cell", ("a.xlsx", edited(book, SHEET, b'r="F4"', b'r="XFD1048576"'))
        texts = workbook_members([["description"], *[["nut"]] * 5_000])
        yield "shared text", ("a.xlsx", edited(texts, shared, b"nut", b"x" * 900_000))
        spaces = zipped(
            book | {shared: [b"<sst><si><t>", *[b" " * 10**6] * 150, b"</t></si></sst>"]}
        )
        yield "zip bomb", ("a.xlsx", spaces)
        repeated = edited(OPEN_DOCUMENT, "content.xml", b'-repeated="', b'-repeated="100000')
        yield "repeated cells", ("a.ods", repeated)
        same = pa.DictionaryArray.from_arrays(pa.repeat(0, 100_000), ["x" * 900_000])
        yield "dictionary", ("a.parquet", parquet(pa.table({"description": same})))
        nulls = pa.ListArray.from_arrays([0, 50_000_000], pa.nulls(50_000_000))
        yield "long list", ("a.parquet", parquet(pa.table({"description": ["nut"], "a": nulls})))
        yield "deep line", ("a.jsonl", b'{"description": "NaN", "a": ' + b"[" * 10**6)
        yield "wide line", ("a.csv", b"description" + b",a" * 10**6)
        spilling = b"id,description\n" + b"1,nut\n" * 3000 + b"," * 1990 + b"x" + b"\n" * 32_000
        yield "one wide row", ("a.csv", spilling)
        yield "long line", ("a.csv", b"description\n" + b"x" * 20_000_000)
        yield "open quote", ("a.csv", b'id,description\n1,"' + b"nut\n" * 10**6)

    def read(self, case):
        path = self._folder / case[0]
        path.write_bytes(case[1])
        if path.suffix in (".csv", ".jsonl", ".parquet") and len(case[1]) < 10_000:
            with suppress(InputError):
                BomFile(path, BomChoice(), "product")
            with suppress(InputError):
                read_taxonomy(path)
        for _, event in part_events(PartsFile(path), None):
            json.dumps(event, ensure_ascii=False).encode()
