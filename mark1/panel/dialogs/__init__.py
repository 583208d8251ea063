"""These are the questions that the panel asks. `dialog.py` draws them all."""
