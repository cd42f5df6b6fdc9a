"""Workbooks as spreadsheets save them."""

from html import escape
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile

from openpyxl import Workbook

_ODS = "application/vnd.oasis.opendocument.spreadsheet"
_SPACES = " ".join(
    f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"' for name in ("office", "table", "text")
)


def workbook(**sheets):
    book = Workbook()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    return book


def saved(book):
    output = BytesIO()
    book.save(output)
    return output.getvalue()


def zipped(files):
    output = BytesIO()
    with ZipFile(output, "w", ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return output.getvalue()


def edited(data, old, new):
    with ZipFile(BytesIO(data)) as source:
        return zipped({name: source.read(name).replace(old, new) for name in source.namelist()})


def ods(rows, hidden=()):
    def line(number, row):
        cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
        look = ' table:visibility="collapse"' * (number in hidden)
        cells = "".join(cell.format(escape(str(each))) for each in row)
        return f"<table:table-row{look}>{cells}</table:table-row>"

    lines = "".join(line(*each) for each in enumerate(rows, 1))
    table = f'<table:table table:name="Sheet1">{lines}</table:table>'
    body = f"<office:body><office:spreadsheet>{table}</office:spreadsheet></office:body>"
    content = f"<office:document-content {_SPACES}>{body}</office:document-content>"
    return zipped({"mimetype": _ODS, "content.xml": content, "META-INF/manifest.xml": "<manifest/>"})
