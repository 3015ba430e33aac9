"""Figures as Markdown tables, and one chart."""

from collections.abc import Mapping, Sequence

from benchmarks.load import Round


def table(title: str, header: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    lines = [header, ["---"] * len(header), *rows]
    print(f"\n## {title}\n", *(f"| {' | '.join(line)} |" for line in lines), sep="\n", flush=True)


def rounds_table(title: str, rounds: Mapping[str, Round]) -> None:
    header = ["", "Moves a second", "CPU a move, µs", "p50, ms", "p99, ms"]
    rows = [
        [name, f"{one.rate:,.0f}", f"{one.cpu:.1f}", f"{one.p50:.2f}", f"{one.p99:.2f}"]
        for name, one in rounds.items()
    ]
    table(title, header, rows)


def at_most(what: str, value: float, target: float, unit: str = "x") -> list[str]:
    return _row(what, value, f"at most {target:g}", unit, value <= target)


def at_least(what: str, value: float, target: float, unit: str = "x") -> list[str]:
    return _row(what, value, f"at least {target:,.10g}", unit, value >= target)


def _row(what: str, value: float, target: str, unit: str, met: bool) -> list[str]:
    digits = 2 if value < 10 else 0
    return [what, f"{value:,.{digits}f}{unit}", target + unit, "yes" if met else "**no**"]


def targets_table(rows: Sequence[Sequence[str]]) -> None:
    table("Targets", ["", "Measured", "Target", "Met"], rows)


def chart(rounds: Mapping[str, Round]) -> str:
    top, height = max(one.rate for one in rounds.values()), 60 + 30 * len(rounds)
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="720" height="{height}" role="img" '
        'font-family="sans-serif" font-size="14" fill="#23283b">',
        "<title>Single moves a second on one core</title>",
        f'<rect width="720" height="{height}" rx="12" fill="#f7f4ec"/>',
        '<text x="20" y="30" font-weight="bold">Single moves a second, on one core</text>',
    ]
    for index, (name, one) in enumerate(rounds.items()):
        y, width = 48 + 30 * index, round(390 * one.rate / top)
        color = "#4338ca" if name.startswith("flipgames") else "#9a9686"
        parts += [
            f'<text x="240" y="{y + 16}" text-anchor="end">{name}</text>',
            f'<rect x="250" y="{y}" width="{width}" height="22" rx="3" fill="{color}"/>',
            f'<text x="{258 + width}" y="{y + 16}">{one.rate:,.0f}</text>',
        ]
    return "\n".join([*parts, "</svg>\n"])
