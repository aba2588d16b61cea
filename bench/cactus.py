"""Draws cactus plots as SVG: how many tasks each tool finishes within a time for each."""

import math
from html import escape

WIDTH, HEIGHT = 720, 400
LEFT, RIGHT, TOP, BOTTOM = 80, 540, 40, 350
COLOURS = ["#0072b2", "#d55e00", "#009e73", "#cc79a7"]


def label(x: float, y: float, text: str, anchor: str = "middle", colour: str = "black") -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}" fill="{colour}">{escape(text)}</text>'


def draw(title: str, task_count: int, times: dict[str, list[float]]) -> str:
    """`times` has, for each tool, the seconds of each task that it finished."""
    powers = [math.log10(seconds) for each in times.values() for seconds in each] or [0]
    low, high = math.floor(min(powers)), math.floor(max(powers)) + 1

    def x_of(count: int) -> float:
        return LEFT + (RIGHT - LEFT) * count / task_count

    def y_of(seconds: float) -> float:
        return BOTTOM - (BOTTOM - TOP) * (math.log10(seconds) - low) / (high - low)

    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {HEIGHT}"'
        ' font-family="sans-serif" font-size="13">',
        '<rect width="100%" height="100%" fill="white"/>',
        label((LEFT + RIGHT) / 2, TOP - 16, f"{title}: CPU time of each task, quickest first"),
        label((LEFT + RIGHT) / 2, BOTTOM + 40, f"tasks finished, of {task_count}"),
    ]
    for seconds in (10.0**power for power in range(low, high + 1)):
        parts.append(f'<path d="M{LEFT} {y_of(seconds):.1f}H{RIGHT}" stroke="#ccc"/>')
        parts.append(label(LEFT - 8, y_of(seconds) + 4, f"{seconds:g} s", "end"))
    for count in range(0, task_count + 1, math.ceil(task_count / 10)):
        parts.append(label(x_of(count), BOTTOM + 18, str(count)))
    for index, (tool, finished) in enumerate(times.items()):
        colour = COLOURS[index % len(COLOURS)]
        points = [(x_of(count), y_of(each)) for count, each in enumerate(sorted(finished), 1)]
        line = " ".join(f"{x:.1f},{y:.1f}" for x, y in points)
        parts.append(f'<polyline points="{line}" fill="none" stroke="{colour}" stroke-width="2"/>')
        parts += [f'<circle cx="{x:.1f}" cy="{y:.1f}" r="3" fill="{colour}"/>' for x, y in points]
        parts.append(label(RIGHT + 16, TOP + 20 * index + 4, f"{tool} ({len(finished)})", "start", colour))
    return "\n".join([*parts, "</svg>\n"])
