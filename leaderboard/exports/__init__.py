"""Rankings as files for people, spreadsheets, papers and programs."""

from .csv_file import as_csv
from .json_file import as_json, describe
from .latex import as_latex_tables
from .markdown import as_markdown_page

__all__ = ["as_csv", "as_json", "as_latex_tables", "as_markdown_page", "describe"]
