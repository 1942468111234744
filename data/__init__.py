"""The bundled tables, installed as ``slm.data``."""
