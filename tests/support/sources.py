"""Source files made at random, in each language, with the numbers that they are known to hold."""

import numpy as np

SUFFIXES = (".c", ".cpp", ".rs", ".go", ".java", ".js", ".py")

_WHOLE = {".c": "long", ".cpp": "long", ".rs": "i64", ".go": "int64", ".java": "long"}
_REAL = {".c": "double", ".cpp": "double", ".rs": "f64", ".go": "float64", ".java": "double"}
_WHOLE_SUFFIXES = {".c": ["L"], ".cpp": ["L", "ll"], ".rs": ["i64", "_i64"], ".java": ["L"]}
_REAL_SUFFIXES = {".rs": ["f64", "_f64"], ".java": ["d"]}
_SEPARATORS = {".c": "", ".cpp": "'"}
_HEADS = {".go": "package main\n", ".java": "class Weights {\n"}
_STRINGS = {
    ".c": 'const char *note{n} = "{name} = {{1, 2}}; /*";',
    ".cpp": 'const char *note{n} = R"({name} = {{1, "2}}; /*)";',
    ".rs": 'const NOTE{n}: &str = r#"const {name}: i64 = "1;"#;',
    ".go": "var note{n} = `var {name} = 1`",
    ".java": 'static String note{n} = "int {name} = 1; //";',
    ".js": "const note{n} = `const {name} = [1`, rule{n} = /{name} = [(]/;",
    ".py": 'note{n} = """\n{name} = (1,\n"""',
}


class GeneratedSource:
    def __init__(self, suffix, rng, count=6):
        self.suffix, self._rng, self.values = suffix, rng, {}
        lines = [self._definition(number) for number in range(count)]
        self.text = _HEADS.get(suffix, "") + "\n".join(lines) + "\n" + "}\n" * (suffix == ".java")

    def saved(self):
        """Return its bytes, as some editor might have saved them."""
        text = self.text.replace("\n", self._rng.choice(["\n", "\r\n", "\r"]))
        text = text if self._rng.random() < 0.8 else text.rstrip()
        encoding = self._rng.choice(["utf-8", "utf-8-sig", "cp1252", "utf-16", "utf-16-be"])
        return ("\ufeff" * (encoding == "utf-16-be") + text).encode(encoding)

    def other_values(self):
        return {name: self._numbers(old.shape, old.dtype == float) for name, old in self.values.items()}

    def _numbers(self, shape, is_real):
        size = int(np.prod(shape))
        cells = [self._rng.randint(-(top := 10 ** self._rng.randint(0, 5)), top) for _ in range(size)]
        scale = self._rng.choice([1, 8, 1e9])
        return np.array(cells).reshape(shape) / float(scale) if is_real else np.array(cells).reshape(shape)

    def _definition(self, number):
        rng, suffix, name = self._rng, self.suffix, f"weight_{number}"
        shape = tuple(rng.randint(2, 4) for _ in range(rng.randint(0, 3)))
        self.values[name] = values = np.asarray(self._numbers(shape, rng.random() < 0.3))
        kind = (_REAL if values.dtype == float else _WHOLE).get(suffix)
        is_flat = suffix in (".c", ".cpp") and shape and rng.random() < 0.4
        self._width = rng.choice([0, 9])
        value = self._value(values.ravel() if is_flat else values)
        lengths = "".join(f"[{length}]" for length in shape)
        rust_kind = "[" * len(shape) + str(kind) + "".join(f"; {length}]" for length in reversed(shape))
        forms = {
            ".c": [f"static const {kind} {name}{lengths} = {value};"] + [f"#define {name} ({value})"] * (not shape),
            ".cpp": [f"constexpr {kind} {name}{lengths} = {value};", f"constexpr {kind} {name}{lengths}{value};"][
                : 2 if shape else 1
            ],
            ".rs": [f"pub {word} {name}: {rust_kind} = {value};" for word in ("const", "static")],
            ".go": [f"var {name} = {lengths}{kind}{value}"] if shape else [f"const (\n\t{name} {kind} = {value}\n)"],
            ".java": [f"static final {kind}{'[]' * len(shape)} {name} = {value};"],
            ".js": [f"const {name} = {value};", f"var {name} = {value}"],
            ".py": [f"{name} = {value}", f"{name}: object = {value}"],
        }
        string = _STRINGS[suffix].format(n=number, name=name)
        return f"{string}\n{self._comment(f'{name} = 7;')}{rng.choice(forms[suffix])}"

    def _comment(self, words):
        if self.suffix != ".py" and self._rng.random() < 0.5:
            return f"/* {words} é's */ "
        return f"{'#' if self.suffix == '.py' else '//'} {words} é's\n"

    def _value(self, values):
        if not values.ndim:
            return self._literal(values.item()).rjust(self._width)
        rng = self._rng
        brackets = {".rs": "[]", ".js": "[]", ".py": rng.choice(["[]", "()"])}.get(self.suffix, "{}")
        gaps = [rng.choice(["", " ", " ", "\n    ", "\t", " " + self._comment("1, 2}")]) for _ in values]
        items = ",".join(gap + self._value(item) for gap, item in zip(gaps, values, strict=True))
        return brackets[0] + items + rng.choice(["", ",", ",\n"]) + brackets[1]

    def _literal(self, value):
        rng, size = self._rng, abs(value)
        sign = "-" if value < 0 else rng.choice(["", "", "+" * (self.suffix != ".rs")])
        if isinstance(value, float):
            return (
                sign + rng.choice([repr(size), f"{size:.17e}"]) + rng.choice(["", *_REAL_SUFFIXES.get(self.suffix, ())])
            )
        grouped = f"{size:,}".replace(",", _SEPARATORS.get(self.suffix, "_"))
        digits = rng.choice([str(size)] * 4 + [grouped, hex(size), f"0x{size:04X}"])
        return sign + digits + rng.choice(["", *_WHOLE_SUFFIXES.get(self.suffix, ())])
