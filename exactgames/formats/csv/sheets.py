"""The cells of a spreadsheet, as the text that a CSV file would hold."""

import re
from pathlib import Path
from typing import Any, NamedTuple

from exactgames.exact.errors import InputError, unknown
from exactgames.tables.choices import two_readings
from exactgames.tables.containers import MAX_CELLS


class Sheet(NamedTuple):
    """`texts` are the cells that the sheet holds as text, and so never passed through a float."""

    name: str
    cells: list[list[str]]
    texts: frozenset[str]


def read_sheet(path: Path, name: str | None) -> Sheet:
    """The sheet of this name, or else the only visible one that holds something. Formulas give their values."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    try:
        with (
            path.open("rb") as stream,
            CalamineWorkbook.from_filelike(stream) as book,
        ):
            tabs = [tab for tab in book.sheets_metadata if tab.typ == SheetTypeEnum.WorkSheet]
            if name is not None and name not in (known := [tab.name for tab in tabs]):
                raise unknown("sheet", name, known)
            names = [name] if name else [tab.name for tab in tabs if tab.visible == SheetVisibleEnum.Visible]
            opened = (book.get_sheet_by_name(tab, load_merged_cells=False) for tab in names)
            sheets = [sheet for sheet in opened if sheet.end]
    except OSError as error:
        raise InputError(error.strerror or str(error)) from None
    except CalamineError as error:
        raise InputError(f"the file cannot be read as a spreadsheet: {error}") from None
    if _has_formulas_without_values(path):
        raise InputError(
            "its formulas have never been worked out; open it in a spreadsheet program and save it"
        )
    if not sheets:
        raise InputError("the file holds no table")
    if len(sheets) > 1:
        ways = {f"sheet={sheet.name}": f"for sheet {k}" for k, sheet in enumerate(sheets[:10], 1)}
        raise two_readings(f"{len(sheets)} sheets hold something, and only one is read", ways)
    [sheet] = sheets
    if sheet.total_height * sheet.total_width > MAX_CELLS:
        raise InputError(f"the table has more cells than the limit of {MAX_CELLS}")
    rows = sheet.to_python(skip_empty_area=False, preserve_errors=True)
    texts = frozenset(value.strip() for row in rows for value in row if isinstance(value, str))
    return Sheet(sheet.name, [list(map(_written, row)) for row in rows], texts)


def _has_formulas_without_values(path: Path) -> bool:
    """A script that writes a formula stores nothing or 0 as its value, and asks for it to be worked out later."""
    from zipfile import ZipFile, is_zipfile

    if not is_zipfile(path):
        return False
    with ZipFile(path) as parts:
        names = parts.namelist()
        if "xl/workbook.xml" not in names or b'fullCalcOnLoad="1"' not in parts.read("xl/workbook.xml"):
            return False
        return any(
            re.search(b"<f[ >]", parts.read(name)) for name in names if name.startswith("xl/worksheets/")
        )


def _written(value: Any) -> str:
    if not isinstance(value, float):
        return str(getattr(value, "value", value))  # an error such as #DIV/0! has its text there
    # A fourth place keeps the point of 1.125 from being taken for a mark of thousands.
    return re.sub(r"^(-?[1-9][0-9]*\.[0-9]{3})$", r"\g<1>0", repr(value).removesuffix(".0"))
