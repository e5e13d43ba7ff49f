"""Whatever the manual names exists: links, anchors, files, commands, options and variables."""

import re
import runpy
import shlex
from pathlib import Path

import click
import pytest

from partwise.cli.main import main

REPOSITORY = Path(__file__).parents[2]
FOLDERS = "api|benchmarks|catalogue|cli|deploy|docs|files|models|store|tests|web|workers|\\.ci"


def test_links_lead_somewhere(page):
    for link in re.findall(r"\]\(([^)\s]+)\)", page.prose):
        if not link.startswith("https://"):
            target, _, anchor = link.partition("#")
            linked = page.linked(target)
            assert linked.path.exists(), link
            assert not anchor or anchor in linked.anchors, link


def test_the_readme_lists_every_page():
    readme = (REPOSITORY / "README.md").read_text(encoding="utf-8")
    pages = (f"(docs/{path.name})" for path in REPOSITORY.glob("docs/*.md"))
    assert [page for page in pages if page not in readme] == []


def test_named_files_and_functions_exist(page):
    for span in page.spans:
        if re.fullmatch(rf"(?:{FOLDERS}|schemas)/[\w./-]*", span):
            assert (REPOSITORY / span).exists(), span
    for name, path in re.findall(r"`(?:\w+\.)?(\w+)` in\s`([\w/]+\.py)`", page.prose):
        assert f"def {name}(" in (REPOSITORY / path).read_text(encoding="utf-8"), (name, path)


def test_named_variables_and_metrics_are_in_the_reference(page):
    reference = (REPOSITORY / "docs/reference.md").read_text(encoding="utf-8")
    text = page.path.read_text(encoding="utf-8")
    for name in re.findall(r"\bPARTWISE_(?!TEST_)[A-Z_]+|\bpartwise_[a-z_]+", text):
        assert f"`{name}`" in reference, name


def check_partwise(words):
    """The command and its options exist. Arguments may be missing, as they often are in prose."""
    command = main
    while isinstance(command, click.Group) and words and words[0] not in ("…", "--help"):
        command = command.commands[words.pop(0)]
    known = {flag for parameter in command.params for flag in parameter.opts} | {"--help"}
    assert {word for word in words if re.fullmatch(r"--?[a-z][a-z-]*", word)} <= known, words


def check_script(words):
    """A benchmark exists, and has the options that are shown."""
    name = words[1].replace(".", "/") if words[0] == "-m" else words[0].removesuffix(".py")
    files = [*REPOSITORY.glob(f"{name}.py"), *REPOSITORY.glob(f"{name}/*.py")]
    assert files, name
    source = "".join(file.read_text(encoding="utf-8") for file in files)
    assert [word for word in words if word[:2] == "--" and f'"{word}"' not in source] == []


def check(line):
    words = shlex.split(line, comments=True)
    for at, word in enumerate(words):
        rest = words[at + 1 :]
        if word == "partwise" and (at == 0 or words[at - 1] == "--" or words[at - 1][-3:] == ":ro"):
            return check_partwise(rest)
        if word.endswith("python") and rest and "benchmarks" in " ".join(rest[:2]):
            return check_script(rest)
        if word == "make" and at == 0 and rest:
            assert f"\n{rest[0]}:" in (REPOSITORY / "Makefile").read_text(), line
        if re.fullmatch(r"(?:deploy|benchmarks|\.ci)/[\w./-]+", word) and words[0] != "kubectl":
            assert (REPOSITORY / word).exists(), line
    return None


def test_every_command_that_is_shown_exists(page):
    scripts = (text.replace("\\\n", " ") for language, text in page.blocks if language == "sh")
    spans = (span for span in page.spans if re.match(r"(?:partwise|python|make) ", span))
    for line in (*(line for script in scripts for line in script.splitlines()), *spans):
        check(line)
    unmarked = (text for language, text in page.blocks if not language)
    assert not any(re.search(r"^(?:partwise|python) ", text, re.MULTILINE) for text in unmarked)


@pytest.mark.parametrize(
    "line",
    [
        "partwise trian a.csv",
        "partwise review export --limits 5",
        "kubectl exec pod -- partwise train --modle m",
        "python benchmarks/speed.py --no-such-option",
        "python -m benchmarks.absent",
        "make absent",
        "deploy/compose/absent",
    ],
)
def test_a_wrong_command_would_be_noticed(line):
    with pytest.raises((AssertionError, KeyError)):
        check(line)


def test_the_reference_is_current(database):
    generator = runpy.run_path(str(REPOSITORY / "docs/reference.py"))
    written = generator["PAGE"].read_text(encoding="utf-8")
    assert written == generator["reference"](database), "Run `make reference`."
