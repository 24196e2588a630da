import pytest
import xlsxwriter


@pytest.fixture
def saved(tmp_path):
    def save(content, name="answers.csv"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return save


@pytest.fixture
def workbook(tmp_path):
    """Writes rows to xlsx. A pair is a value and its format; ``finish`` gets the sheet."""

    def save(rows, name="answers.xlsx", finish=lambda sheet: None):
        with xlsxwriter.Workbook(tmp_path / name) as book:
            sheet = book.add_worksheet()
            for row, cells in enumerate(rows):
                for column, cell in enumerate(cells):
                    value, code = cell if isinstance(cell, tuple) else (cell, None)
                    sheet.write(row, column, value, code and book.add_format({"num_format": code}))
            finish(sheet)
        return tmp_path / name

    return save
