"""Reading and writing users' files: one reader and one writer for every command.

    table = read_table(["comments.csv"])
    text, label = table.text_column(), table.column("toxic", flag="--label-column")
    with write_rows(Path("out.jsonl"), inputs=table.paths) as write:
        for row, toxic in table.parse(lambda row: (row, row.label(label))):
            write(row.extended({"length": len(row.text(text)), "flagged": toxic}))

The libraries behind each format are imported when a file needs them.
"""

from .atomic import atomic_output, check_output, write_text
from .columns import column_key
from .options import ReadOptions
from .rows import BadRow, Row
from .table import Table, read_lines, read_small_csv, read_table
from .values import is_missing, parse_label, parse_number
from .writer import write_rows

__all__ = [
    "BadRow",
    "ReadOptions",
    "Row",
    "Table",
    "atomic_output",
    "check_output",
    "column_key",
    "is_missing",
    "parse_label",
    "parse_number",
    "read_lines",
    "read_small_csv",
    "read_table",
    "write_rows",
    "write_text",
]
