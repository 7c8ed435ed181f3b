"""Draws the bot's profile photo: a skull with flowers for eyes, on a round tile."""

from cmath import pi, rect

from PIL import Image, ImageDraw

from skullbot.bot.profile import PHOTO_PATH

SIZE = 512
SCALE = 4  # supersampling
BACKGROUND, TILE, BONE, GOLD, RED = "#1c1226", "#33204a", "#f6ecd9", "#f0b441", "#e8445f"


def draw_photo() -> Image.Image:
    image = Image.new("RGB", (SIZE * SCALE, SIZE * SCALE), BACKGROUND)
    canvas = ImageDraw.Draw(image)

    def draw_circle(center: complex, radius: float, color: str) -> None:
        canvas.circle((center.real * SCALE, center.imag * SCALE), radius * SCALE, color)

    def draw_ring(center: complex, distance: float, count: int, radius: float, color: str) -> None:
        for index in range(count):
            draw_circle(center + rect(distance, 2 * pi * index / count - pi / 2), radius, color)

    def draw_box(corners: tuple[int, int, int, int], radius: int, color: str) -> None:
        canvas.rounded_rectangle([value * SCALE for value in corners], radius * SCALE, color)

    draw_circle(256 + 256j, 208, TILE)
    draw_ring(256 + 256j, 228, 32, 7, GOLD)
    draw_circle(256 + 228j, 138, BONE)
    draw_box((182, 290, 330, 416), 34, BONE)
    for eye in (198 + 240j, 314 + 240j):
        draw_circle(eye, 47, BACKGROUND)
        draw_ring(eye, 21, 5, 16, RED)
        draw_circle(eye, 11, GOLD)
    nose = [(256, 286), (236, 328), (256, 322), (276, 328)]
    canvas.polygon([(x * SCALE, y * SCALE) for x, y in nose], BACKGROUND)
    for x in (222, 256, 290):
        draw_box((x - 4, 366, x + 4, 424), 4, TILE)
    return image.resize((SIZE, SIZE), Image.Resampling.LANCZOS)


if __name__ == "__main__":
    draw_photo().save(PHOTO_PATH, quality=85, optimize=True)
