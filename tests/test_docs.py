"""The reference matches the code, and every link and mention of a page leads somewhere."""

import re
from pathlib import Path

import pytest

from bot.config.settings import EnvironmentSettings
from docs.make_reference import PAGE, descriptions, reference

ROOT = Path(__file__).parents[1]
FOLDERS = [folder for folder in ROOT.iterdir() if (folder / "__init__.py").exists() or folder.name == "tests"]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("tests/**/*.md")])


def prose_of(page):
    return re.sub(r"(?ms)^ *```.*?^ *```", "", page.read_text(encoding="utf-8"))


def anchors_of(page):
    """As GitHub makes them from the headings."""
    headings = re.findall(r"(?m)^#+ (.+)$", prose_of(page))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def broken_links(page):
    for link in re.findall(r'(?:\]\(|src=")(?!https?:)([^)"]+)', prose_of(page)):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        if not target.exists() or (anchor and anchor not in anchors_of(target)):
            yield link


class Undescribed(EnvironmentSettings):
    key: str = ""
    """It has a description."""
    sender: str = ""


def test_the_reference_is_up_to_date():
    assert PAGE.read_text(encoding="utf-8") == reference(), "Run: python -m docs.make_reference"


def test_a_setting_needs_a_description():
    with pytest.raises(ValueError, match=r"docstring under: sender$"):
        descriptions(Undescribed)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())
def test_every_link_and_anchor_resolves(page):
    assert list(broken_links(page)) == []


def test_a_missing_page_or_heading_is_a_broken_link(tmp_path):
    page = tmp_path / "page.md"
    page.write_text("# One, two\n```sh\n# three\n```\n[a](#one-two) [b](page.md#three) [c](other.md)", encoding="utf-8")
    assert list(broken_links(page)) == ["page.md#three", "other.md"]


def test_the_readme_lists_every_page():
    readme = prose_of(ROOT / "README.md")
    assert [page.name for page in ROOT.glob("docs/*.md") if f"(docs/{page.name})" not in readme] == []


def test_the_code_names_only_pages_that_exist():
    files = [file for folder in FOLDERS for kind in ("py", "toml") for file in folder.rglob(f"*.{kind}")]
    named = {
        (file.relative_to(ROOT).as_posix(), name)
        for file in [*files, ROOT / ".env.example"]
        for name in re.findall(r"docs/[a-z-]+\.md", file.read_text(encoding="utf-8"))
    }
    assert [(file, name) for file, name in sorted(named) if not (ROOT / name).exists()] == []


def test_the_guides_name_only_settings_that_exist():
    known = set(re.findall(r"DIETCHAT_\w+", reference()))
    named = {name for page in PAGES for name in re.findall(r"DIETCHAT_\w+", page.read_text(encoding="utf-8"))}
    assert named <= known


def test_the_guides_name_only_source_paths_that_exist():
    folders = "|".join(folder.name for folder in FOLDERS)
    named = {path for page in PAGES for path in re.findall(rf"`((?:{folders})/[\w./-]*)`", prose_of(page))}
    assert (
        sorted(path for path in named if not path.endswith(("xx.csv", "xx.toml")) and not (ROOT / path).exists()) == []
    )
