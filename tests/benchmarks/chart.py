"""A bar chart as SVG."""

LEFT, SCALE_WIDTH, ROW = 140, 340, 26


def draw(title, bars, coloured):
    height = ROW * len(bars) + 50
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="550" height="{height}" font-family="sans-serif" font-size="14">',
        f'<rect width="550" height="{height}" fill="white"/>',
        f'<text x="10" y="22" font-weight="bold">{title}</text>',
    ]
    for row, (name, ratio) in enumerate(sorted(bars.items(), key=lambda bar: bar[1])):
        top, width = 38 + row * ROW, round(ratio / max(bars.values()) * SCALE_WIDTH)
        colour = "#2b6cb0" if name in coloured else "#9a9a9a"
        parts += [
            f'<text x="{LEFT - 8}" y="{top + 15}" text-anchor="end">{name}</text>',
            f'<rect x="{LEFT}" y="{top}" width="{width}" height="{ROW - 6}" fill="{colour}"/>',
            f'<text x="{LEFT + width + 6}" y="{top + 15}">{ratio:.2f}×</text>',
        ]
    return "\n".join([*parts, "</svg>\n"])
