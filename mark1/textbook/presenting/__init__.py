"""How a lesson reaches its reader: words, drawings and films. No learning happens here."""
