"""One module for each format. A file goes to the first format here that recognises it."""

from tuning.gold.formats import elevant, keyword_folders, nif, pta, spreadsheet, zelda

FORMATS = (
    keyword_folders.FORMAT,
    elevant.FORMAT,
    zelda.FORMAT,
    pta.FORMAT,
    nif.FORMAT,
    spreadsheet.FORMAT,
    pta.OTHER_JSON,
    spreadsheet.WITHOUT_HEADER,
)
