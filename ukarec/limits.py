"""How much input is accepted. Each limit is far above any real record; docs/limits.md lists them."""

MEGABYTE = 1_000_000

RECORD_CHARACTERS = 4 * MEGABYTE
WHOLE_FILE_BYTES = 32 * MEGABYTE
NESTING = 32
HANDS = 2_000
MOVES = 200
CARDS_IN_A_LIST = 40
NOTES = 500
LINES = 100
TEXT_CHARACTERS = 10_000
NAME_CHARACTERS = 200
POINTS = 9_999
UNREADABLE_LINES_IN_A_ROW = 10_000

# A gzip may unpack to this much whatever its size, and beyond that to a multiple of what was read.
GZIP_FREE_BYTES = 16 * MEGABYTE
GZIP_RATIO = 400
XLSX_UNPACKED_BYTES = 64 * MEGABYTE

AUDIT_SEARCH_STEPS = 20_000
