"""How much is read at once. wiki-annot30's 186,000 fragments fit in every format."""

MB = 1_000_000
MAX_BYTES = 500 * MB
MAX_UNPACKED_BYTES = 1_000 * MB
MAX_NESTING = 3
MAX_FILES = 500_000
# A workbook is read as a full grid, however few of its cells are filled.
MAX_CELLS = 20_000_000
# Of a vocabulary. In a CSV or TSV file each row counts as one.
MAX_CONCEPTS = 2_000_000

LIMITS = (
    f"An upload may be up to {MAX_BYTES // MB:,} MB, or {MAX_UNPACKED_BYTES // MB:,} MB and "
    f"{MAX_FILES:,} files once unpacked. An archive may contain other archives, up to "
    f"{MAX_NESTING} levels deep."
)
