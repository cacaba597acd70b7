"""Arithmetic for an agent that has no shell. Nothing is executed: the text is parsed and walked."""

import ast
import math
import operator
import re
from collections.abc import Callable, Mapping
from typing import Any

from workaday.kernel import Refusal
from workaday.kernel.errors import excerpt

MAX_DEPTH = 120
OPERATORS: dict[type, Callable[..., float]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Mod: operator.mod,
    ast.Pow: math.pow,
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
}
FUNCTIONS: dict[str, Callable[..., float]] = {
    "sqrt": math.sqrt,
    "exp": math.exp,
    "ln": math.log,
    "log10": math.log10,
    "tanh": math.tanh,
    "abs": abs,
    "round": lambda value, places=0: round(value, int(places)),
    "min": lambda *values: min(values),
    "max": lambda *values: max(values),
    "sum": lambda *values: math.fsum(values),
    "mean": lambda *values: math.fsum(values) / len(values),
}
HELP = f"Use numbers, names, + - * / ^ and brackets, and the functions {', '.join(FUNCTIONS)}."


def calculate(text: str) -> str:
    """Each statement's value, one to a line. `name = ...` keeps a value for the statements after it."""
    names, lines = {"pi": math.pi}, []
    for statement in filter(str.strip, re.split(r"[;\n]", text)):
        name, _, expression = statement.rpartition("=")
        if (name := name.strip()) and not (name.isascii() and name.isidentifier()):
            raise Refusal(f"{excerpt(name)!r} cannot be a name.")
        names[name] = evaluate(expression, names)
        lines.append(f"{name} = " * bool(name) + f"{names[name]:.10g}")
    if not lines:
        raise Refusal(f"There is nothing to calculate. {HELP}")
    return "\n".join(lines)


def evaluate(expression: str, names: Mapping[str, float]) -> float:
    # Python's own messages differ between versions, so none is passed on.
    unreadable = Refusal(f"{excerpt(expression.strip())!r} cannot be read, or is too long. {HELP}")

    def value(node: Any, depth: int) -> float:
        match node if depth < MAX_DEPTH else None:
            case ast.Constant(number) if type(number) in (int, float):
                return float(number)  # type: ignore[arg-type]
            case ast.Name(name) if name in names:
                return names[name]
            case ast.Name(name):
                raise Refusal(f"{excerpt(name)} has no value. Names last for one call only.")
            case ast.BinOp(left, sign, right) if type(sign) in OPERATORS:
                return OPERATORS[type(sign)](value(left, depth + 1), value(right, depth + 1))
            case ast.UnaryOp(sign, operand) if type(sign) in OPERATORS:
                return OPERATORS[type(sign)](value(operand, depth + 1))
            case ast.Call(ast.Name(name), arguments, []) if name in FUNCTIONS:
                return FUNCTIONS[name](*(value(argument, depth + 1) for argument in arguments))
        raise unreadable

    # This also keeps out whatever Python would warn about, such as "1if".
    if not re.fullmatch(r"[\w\s.,+\-*/^%()]*", expression, re.ASCII) or re.search(
        r"\b\d[\d.]*[a-df-z]", expression
    ):
        raise unreadable
    try:
        tree = ast.parse(expression.strip().replace("^", "**"), mode="eval")
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        raise unreadable from None
    try:
        result = value(tree.body, 0)
    except (ArithmeticError, ValueError, TypeError):
        result = math.nan
    if not math.isfinite(result):
        raise Refusal(f"{excerpt(expression.strip())!r} has no finite value.")
    return result
