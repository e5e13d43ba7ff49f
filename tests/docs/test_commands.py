"""Follows each page as a reader would, in a folder of sample files beside `partwise up`.

Commands that never end, or that need the reader's own services, are only parsed. tests/deploy
follows the pages on deployment, and .ci/check-packaging runs the demo.
"""

import ast
import csv
import re
import shlex
import shutil
import subprocess
import sys
from contextlib import chdir, closing
from pathlib import Path

import click
import openpyxl
import pyarrow as pa
import pytest
from click.testing import CliRunner

from partwise.catalogue.synthetic import synthetic_catalogue
from partwise.cli.main import main
from partwise.files.taxonomy_file import read_taxonomy
from partwise.files.writer import TableWriter
from partwise.store.postgres.database import Database
from partwise.workers.local.home import temporary_home

UP = "partwise up --model m"
ENDLESS = {"up", "worker", "monitor", "serve", "--every", "cuda"}
SOUGHT = ["FAIRING, ROOF", "capacitor 10uF 0805", "MOSFET 30V"]
BILL = [
    {"parent": "T1", "part number": "N33-1", "description": "FAIRING, ROOF", "quantity": "1"},
    {"parent": "T1", "part number": "B7", "description": "FAIRING BRACKET", "quantity": "2"},
]


def write_samples():
    def write(name, table):
        with TableWriter(Path(name)) as writer:
            writer.write(table)

    parts = synthetic_catalogue(1_600, seed=3)
    parts = parts.set_column(0, "id", pa.array([f"C{row + 1}" for row in range(len(parts))]))
    new = parts.slice(1_200).drop_columns("category")
    write("labelled.csv", parts.slice(0, 1_000))
    write("checked.csv", parts.slice(1_000, 200))
    sought = pa.Table.from_pylist(
        [{"id": text, "description": text} for text in SOUGHT], new.schema
    )
    for name in ("new.xlsx", "parts.csv", "parts.xlsx"):
        write(name, pa.concat_tables([new, sought]))
    write("trucks.xlsx", pa.Table.from_pylist(BILL))
    paths = [path.split(" > ") for path in parts["category"].to_pylist()[1_200:]]
    for depth, tier in enumerate(("segment", "family", "class", "commodity")):
        new = new.append_column(tier, pa.array([path[min(depth, len(path) - 1)] for path in paths]))
    write("purchases.csv", new)


def partwise(line):
    result = CliRunner().invoke(main, shlex.split(line, comments=True)[1:], catch_exceptions=False)
    assert result.exit_code == 0, f"{line}\n{result.output}"
    assert not re.search(r"^0 parts\.|answer: none", result.stdout, re.MULTILINE), line


def parse(words):
    """Fails as the command would on a wrong option, value or file, but runs nothing."""
    context = click.Context(main)
    main.commands[words[1]].make_context(words[1], words[2:], context)


def fill(sheet, column, answers):
    book = openpyxl.load_workbook(sheet)
    header, *rows = book.active.rows
    place = [cell.value for cell in header].index(column)
    for row, answer in zip(rows, answers, strict=False):
        row[place].value = answer
    book.save(sheet)


def prepare_for(step):
    """What the pages leave to the reader."""
    if "review import" in step:
        fill("queue.xlsx", "answer", ["1"] * 3)  # The rest stay open for other pages.
    elif "found/sheet.xlsx" in step and "train" in step and not step.startswith("#"):
        fill("found/sheet.xlsx", "category", ["Parts > Small", "Parts > Large"] * 20)
    elif "models rollback" in step:
        partwise("partwise train checked.csv --model m")


class Reader:
    def __init__(self, samples, url, database):
        self.samples, self.url, self.database = samples, url, database

    def follow_sh(self, script):
        lines = script.replace("\\\n", " ").splitlines()
        own_services = any(line.startswith("export ") for line in lines)
        for line in lines:
            words = shlex.split(line, comments=True)
            if words[:1] == ["curl"]:
                words = [word.replace("http://127.0.0.1:8080", self.url) for word in words]
                subprocess.run([*words, "--fail-with-body", "--noproxy", "*"], check=True)
            elif words[:1] == ["partwise"] and (own_services or ENDLESS & {*words}):
                parse(words)
            elif words[:1] == ["partwise"]:
                prepare_for(line)
                partwise(line)

    def follow_python(self, source):
        if "sys.argv" in source:
            return  # tests/workers/monitor/test_service.py runs the review client.
        shutil.rmtree("found", ignore_errors=True)
        names = {}
        source = source.replace("postgresql://localhost/parts", self.database.url)
        for statement in ast.parse(source).body:
            prepare_for(text := ast.unparse(statement))
            exec(text, names)

    def follow_sql(self, statement):
        with closing(Database(self.database)) as database, database.transaction() as cursor:
            cursor.execute(statement)
            assert cursor.fetchall()

    def follow_toml(self, text):
        Path("concepts.toml").write_text(text)

    def follow_csv(self, text):
        Path("shown.csv").write_text(text)
        if "path" in next(csv.reader(text.splitlines())):
            assert len(read_taxonomy(Path("shown.csv")))
        else:
            partwise("partwise evaluate shown.csv --model m")


@pytest.fixture(scope="module")
def reader(tmp_path_factory):
    """Someone who has trained a model, started the stack, and sent it some parts."""
    samples = tmp_path_factory.mktemp("samples")
    with temporary_home() as home, pytest.MonkeyPatch.context() as patch:
        patch.setenv("PARTWISE_HOME", str(home.folder))
        for port in ("PORT", "METRICS_PORT", "MONITOR_PORT"):
            patch.setenv(f"PARTWISE_{port}", "0")
        with chdir(samples):
            write_samples()
            partwise("partwise train labelled.csv --model m")
        command = [sys.executable, "-m", "partwise.cli", *UP.split()[1:]]
        with subprocess.Popen(command, cwd=samples, stdout=subprocess.PIPE, text=True) as stack:
            try:
                url = re.search(r"http://\S+", next(x for x in stack.stdout if "Ctrl-C" in x))[0]
                partwise(f"partwise produce {shlex.quote(str(samples / 'parts.csv'))}")
                yield Reader(samples, url, home.running_stack().database)
            finally:
                stack.terminate()


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_the_page_can_be_followed(page, reader, tmp_path):
    with chdir(shutil.copytree(reader.samples, tmp_path / "work")):
        for language, text in page.blocks:
            if follow := getattr(reader, f"follow_{language}", None):
                follow(text)
