"""Sample inputs, and the ways in which people really save a text file."""

WEIGHTS = '{\n"format": 1,\n"game": "go",\n"weights": {\n"capture_1": 500,\n"atari_1": -3.0\n}\n}\n'

# The contest's own example: the black stones capture at 6 5.
POSITION = ("0" * 19 + "\n") * 6 + "0001210000000000000\n0000100000000000000\n" + ("0" * 19 + "\n") * 11 + "0 0 1\n"

SAVED_AS = {
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "utf-8 bom": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "utf-16 be": lambda text: ("\ufeff" + text).encode("utf-16-be"),
    "blank lines": lambda text: ("\n" + text.replace("\n", "\n\n")).encode(),
    "trailing space": lambda text: text.replace("\n", " \t\n").encode(),
    "no last newline": lambda text: text.rstrip().encode(),
    "capitals": lambda text: text.replace("go\n", "GO\n").replace('"go"', '"Go"').encode(),
}
