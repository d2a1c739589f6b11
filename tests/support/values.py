"""A statement that gives chosen rows."""


def literal(cell):
    if isinstance(cell, str):
        return "'" + cell.replace("'", "''") + "'"
    return "NULL" if cell is None else repr(cell).replace("inf", "9e999")


def values(names, *rows):
    columns = ", ".join(
        f'column{place} AS "{name.replace(chr(34), chr(34) * 2)}"'
        for place, name in enumerate(names, 1)
    )
    body = ", ".join(f"({', '.join(map(literal, row))})" for row in rows)
    return f"SELECT {columns} FROM (VALUES {body})"
