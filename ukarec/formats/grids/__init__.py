"""The cells of a CSV file or a workbook, as text. Nothing here knows what they mean."""
