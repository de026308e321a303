"""Running `dietchat report`, and reading what it wrote."""

import html
import re
from pathlib import Path

from openpyxl import load_workbook

from testkit.exports import dietchat


class Written:
    def __init__(self, *options):
        self.stderr = dietchat("report", "--force", *options).stderr
        self.html = Path("report.html").read_text(encoding="utf-8")
        self.text = html.unescape(self.html)
        opening = self.html.partition("<main>")[2].partition("<nav>")[0]
        self.first_page = html.unescape(re.sub("<[^>]*>", " ", opening))
        self.workbook = load_workbook("report.xlsx")

    def rows(self, sheet):
        """By block and label."""
        _, *rows = self.workbook[sheet].values
        return {(block or "", label): list(cells) for block, label, *cells in rows}


def report_on(table, *options):
    Path("table.csv").write_text(table, encoding="utf-8")
    return Written("table.csv", *options)
