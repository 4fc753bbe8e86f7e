"""LibreOffice Calc in German settings, worked by a macro as a person would work it."""

import os
import shutil
import subprocess
from xml.sax.saxutils import escape

import pytest

# Separator, quote, character set, first line, columns' types, language, quote all text, and
# whether to detect dates when opening. 76 is UTF-8, and 1 is Windows-1252.
_CSV = "Text - txt - csv (StarCalc)"
_OPEN_OPTIONS = "59,34,76,1,,1031,false,true"
_FORMATS = {
    "utf-8.csv": (_CSV, "59,34,76,1,,1031,false,true,true"),
    "windows.csv": (_CSV, "59,34,1,1,,1031,true,true,true"),
    "excel.xlsx": ("Calc MS Excel 2007 XML", ""),
    "calc.ods": ("calc8", ""),
}

_SETTINGS = """<?xml version="1.0"?>
<oor:items xmlns:oor="http://openoffice.org/2001/registry">
<item oor:path="/org.openoffice.Setup/L10N">
<prop oor:name="ooSetupSystemLocale"><value>de-DE</value></prop></item>
</oor:items>"""

_MODULE = """<?xml version="1.0" encoding="UTF-8"?>
<script:module xmlns:script="http://openoffice.org/2000/script" script:name="Module1"
 script:language="StarBasic">{}</script:module>"""

_MACRO = """
Function Setting(key, content)
    Dim pair As New com.sun.star.beans.PropertyValue
    pair.Name = key
    pair.Value = content
    Setting = pair
End Function

Function AsFormat(kind, settings)
    AsFormat = Array(Setting("FilterName", kind), Setting("FilterOptions", settings), _
        Setting("Hidden", True))
End Function

Sub Main
    On Error GoTo Failed
    {steps}
    book.close(True)
Failed:
    Open "{errors}" For Output As #1
    If Err Then Print #1, "Line " & Erl & ": " & Error
    Close #1
    StarDesktop.terminate()
End Sub
"""


def edit_in_calc(file, typed, folder):
    """Open a CSV file, type into cells, sort the rows, and return it saved in each format.

    `typed` maps a cell's column and row, both counted from 0, to the text.
    """
    program = shutil.which("soffice")
    if not program:
        pytest.skip("These tests need LibreOffice. On Debian: apt-get install libreoffice-calc")

    opened_as = f"AsFormat({_text(_CSV)}, {_text(_OPEN_OPTIONS)})"
    steps = [
        f'book = StarDesktop.loadComponentFromURL("{file.as_uri()}", "_blank", 0, {opened_as})',
        "sheet = book.Sheets(0)",
    ]
    for (column, row), text in typed.items():
        steps.append(f"sheet.getCellByPosition({column}, {row}).FormulaLocal = {_text(text)}")
    steps += [
        "table = sheet.createCursor()",
        "table.gotoEndOfUsedArea(True)",
        "Dim backwards(0) As New com.sun.star.table.TableSortField",
        'table.sort(Array(Setting("SortFields", backwards()), Setting("ContainsHeader", True)))',
    ]
    saved = {name: folder / name for name in _FORMATS}
    for name, (kind, options) in _FORMATS.items():
        saved_as = f"AsFormat({_text(kind)}, {_text(options)})"
        steps.append(f'book.storeToURL("{saved[name].as_uri()}", {saved_as})')

    profile = folder / "profile"
    (profile / "user").mkdir(parents=True)
    (profile / "user/registrymodifications.xcu").write_text(_SETTINGS)
    command = [program, f"-env:UserInstallation={profile.as_uri()}", "--headless"]
    environment = os.environ | {"HOME": str(folder)}
    # The first start completes the profile, and would overwrite a macro in it.
    subprocess.run([*command, "--terminate_after_init"], env=environment, check=True, timeout=180)

    errors = folder / "errors.txt"
    macro = _MACRO.format(steps="\n".join(steps), errors=errors.as_uri())
    module = profile / "user/basic/Standard/Module1.xba"
    module.write_text(_MODULE.format(escape(macro)), encoding="utf-8")
    command.append("macro:///Standard.Module1.Main")
    subprocess.run(command, env=environment, check=True, timeout=180)

    assert errors.read_text() == ""
    return saved


def _text(text):
    """Write a text as Basic does."""
    quoted = text.replace('"', '""').replace("\n", '" & Chr(10) & "')
    return f'"{quoted}"'
