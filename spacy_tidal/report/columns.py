"""A table in plain text."""


def aligned(rows: list[list[str]]) -> list[str]:
    """The lines of a table whose first column is set left and the others right."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return [
        "  ".join([first.ljust(widths[0]), *map(str.rjust, rest, widths[1:])]).rstrip()
        for first, *rest in rows
    ]
