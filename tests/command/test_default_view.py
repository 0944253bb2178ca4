"""What a designer relies on in the default model, for ten seeds, from 150 to 1,000 px out."""

import numpy as np
import pytest
from glances import ECCENTRICITIES, LUMA, SEEDS, drawn, glance, glances_at, grown, ink, open_viewer, pieces
from PIL import Image, ImageDraw, ImageFilter, ImageFont
from support import ROOT

SIZE = WIDTH, HEIGHT = 208, 176
X, Y = WIDTH // 2, HEIGHT // 2
MOST_SHIFT_ECCENTRICITIES = 0.03
GREY = (160, 160, 160)


@pytest.fixture(scope="module")
def viewer():
    with open_viewer(*SIZE) as opened:
        yield opened


def every_glance(viewer, picture):
    for eccentricity in ECCENTRICITIES:
        for seen in glances_at(viewer, picture, eccentricity):
            yield eccentricity, seen


def centroid(weights):
    return np.array([(weights * place).sum() for place in np.indices(weights.shape)]) / weights.sum()


def lettering(text, scale):
    """A mask, in Pillow's own face of about 11 px, enlarged."""
    small = Image.new("L", (12 * len(text), 16))
    ImageDraw.Draw(small).text((1, 1), text, 255, ImageFont.load_default())
    small = small.crop(small.getbbox())
    return small.resize((round(small.width * scale), round(small.height * scale)), Image.LANCZOS)


def write(canvas, mask, colour):
    canvas.bitmap((X - mask.width // 2, Y - mask.height // 2), mask, colour)


@pytest.mark.parametrize(
    ("colour", "background", "side"),
    [("red", "black", 7), ("orange", (30, 30, 30), 7), ("red", "white", 7), ("lime", (60, 60, 60), 16)],
)
def test_a_lone_lamp_keeps_its_light_and_place(viewer, colour, background, side):
    lamp = drawn(SIZE, background, lambda canvas: canvas.ellipse((X, Y, X + side - 1, Y + side - 1), colour))
    for eccentricity, seen in every_glance(viewer, lamp):
        assert 0.5 < ink(seen).sum() / ink(lamp).sum() < 1.6
        moved = np.linalg.norm(centroid(ink(seen)) - centroid(ink(lamp)))
        assert moved < MOST_SHIFT_ECCENTRICITIES * eccentricity


@pytest.mark.parametrize(
    ("width", "height", "radius", "label"),
    [(120, 40, 0, ""), (80, 28, 6, ""), (120, 44, 22, ""), (130, 44, 4, "Add to cart")],
)
def test_an_outline_stays_an_outline(viewer, width, height, radius, label):
    box = X - width // 2, Y - height // 2, X + width // 2, Y + height // 2

    def draw(canvas):
        canvas.rounded_rectangle(box, radius, outline="black")
        if label:
            write(canvas, lettering(label, 1.3), "black")

    for eccentricity, seen in every_glance(viewer, drawn(SIZE, "white", draw)):
        marked = ink(seen) > 12000 / eccentricity
        parts = pieces(marked)
        largest = max(np.prod(np.ptp(list(part), axis=0)) for part in parts)
        assert largest > 0.75 * width * height, "one piece still spans the button"
        if not label:
            assert len(parts) <= 3
            assert not marked[tuple(centroid(marked).astype(int))]


@pytest.mark.parametrize("gaze", [(30, 210), (550, 400), (-100, 700)])
def test_a_header_bar_keeps_a_straight_edge(gaze):
    page = drawn((1100, 128), "white", lambda canvas: canvas.rectangle((0, 0, 1100, 59), (30, 60, 130)))
    with open_viewer(1100, 128) as wide:
        for seed in SEEDS:
            depth = ink(glance(wide, page, gaze, seed)).sum(axis=0) / ink(page).max()
            assert np.ptp(depth) < 1.5


def draw_pedestrian(canvas, height):
    unit = height / 16
    canvas.ellipse((X - unit, Y - 8 * unit, X + unit, Y - 5.8 * unit), "black")
    canvas.rectangle((X - 1.3 * unit, Y - 5.8 * unit, X + 1.3 * unit, Y), "black")
    for out in (-unit, unit):
        canvas.line((X + out, Y - 5 * unit, X + 3 * out, Y - unit / 2), "black", round(0.9 * unit))
        canvas.line((X + 0.6 * out, Y, X + 2.2 * out, Y + 8 * unit), "black", round(1.1 * unit))


@pytest.mark.parametrize("height", [32, 60, 110])
def test_a_lone_pedestrian_stays_one_figure(viewer, height):
    street = drawn(SIZE, GREY, lambda canvas: draw_pedestrian(canvas, height))
    for _, seen in every_glance(viewer, street):
        marked = ink(seen) > ink(seen).max() / 3
        figure = pieces(marked)[0]
        assert len(figure) > 0.85 * marked.sum()
        assert np.ptp(list(figure), axis=0)[0] > 0.7 * height


def legibility(picture, seen, mask):
    """The mean of the best correlations, anywhere, of stretches of the text some three letters long."""

    def strokes(image):
        marks = ink(image)
        spectrum = np.fft.rfft2(marks)
        cycles = np.hypot(*np.meshgrid(np.fft.rfftfreq(WIDTH), np.fft.fftfreq(HEIGHT))) * mask.height
        return spectrum * cycles**2 * np.exp(-((cycles / 2) ** 2))  # about two cycles a letter

    def slid(spectrum, template):
        return np.fft.irfft2(spectrum * np.fft.rfft2(template).conj())

    wanted, got = np.fft.irfft2(strokes(picture)), strokes(seen)
    squares, length, scores = np.fft.rfft2(np.fft.irfft2(got) ** 2), 2 * mask.height, []
    for left in np.linspace(X - mask.width / 2, X + mask.width / 2 - length, 3).astype(int):
        stretch = np.zeros_like(wanted)
        stretch[Y - mask.height // 2 : Y + mask.height // 2 + 1, left : left + length] = 1
        energy = (stretch * wanted**2).sum()
        found = np.maximum(slid(squares, stretch), energy / 4)  # what is much fainter is not read
        scores.append((slid(got, stretch * wanted) / np.sqrt(found * energy)).max())
    return np.mean(scores)


@pytest.mark.parametrize(
    ("text", "scale", "colour", "background"),
    [
        ("Sale", 1.2, "black", "white"),
        ("Checkout now", 1.5, "white", (20, 90, 220)),
        ("Basket", 2.2, "black", "white"),
        ("Menu", 3.5, "black", "white"),
    ],
)
def test_text_gets_no_more_legible_farther_out(viewer, text, scale, colour, background):
    mask = lettering(text, scale)
    page = drawn(SIZE, background, lambda canvas: write(canvas, mask, colour))
    scores = [
        np.mean([legibility(page, seen, mask) for seen in glances_at(viewer, page, eccentricity)])
        for eccentricity in ECCENTRICITIES
    ]
    # Text that is wholly jumbled scores 0.3 to 0.5, by chance.
    assert (scores <= np.maximum(np.minimum.accumulate(scores) + 0.05, 0.55)).all()


def best_match(seen, mark, reach):
    """The best correlation with the middle of `mark`, shifted by up to `reach` px."""
    wanted = ink(mark)[Y - 14 : Y + 14, X - 14 : X + 14]
    near = ink(seen)[Y - 14 - reach : Y + 14 + reach, X - 14 - reach : X + 14 + reach]
    places = np.lib.stride_tricks.sliding_window_view(near, wanted.shape).reshape(-1, wanted.size)
    places = places - places.mean(axis=1, keepdims=True)
    lengths = np.linalg.norm(places, axis=1) * np.linalg.norm(wanted - wanted.mean())
    return (places @ wanted.ravel() / (lengths + 1)).max()


@pytest.mark.parametrize("symbol", "B8\u2709\u263a\u26a0")
def test_a_lone_letter_or_icon_stays_whole(viewer, symbol):
    face = ImageFont.truetype("DejaVuSans.ttf", 30)
    mark = drawn(SIZE, "white", lambda canvas: canvas.text((X, Y), symbol, "black", face, anchor="mm"))

    def softened(picture):  # the acuity blur alone would cost thin strokes their match
        return np.asarray(Image.fromarray(picture).filter(ImageFilter.GaussianBlur(1)))

    for eccentricity in (150, 210, 600):
        for seen in glances_at(viewer, mark, eccentricity):
            assert best_match(softened(seen), softened(mark), 18) > 0.77


def test_the_papers_demonstration_keeps_the_lone_letter_and_not_the_crowded_one(viewer):
    whole = np.asarray(Image.open(ROOT / "docs/images/crowding.png").convert("RGB"))

    def matches(centre):
        part = whole[120 - Y : 120 + Y, centre - X : centre + X].copy()
        for seed in SEEDS:
            yield best_match(glance(viewer, part, (X + 360 - centre, Y), seed), part, 8)

    assert min(matches(120)) > 0.8
    assert max(matches(600)) < 0.7


@pytest.mark.parametrize("colour", [(30, 30, 30), (240, 240, 240)])
def test_a_logo_has_no_halo(viewer, colour):
    def draw(canvas):
        canvas.ellipse((X - 35, Y - 35, X + 35, Y + 35), colour)
        canvas.regular_polygon((X, Y, 20), 3, fill=GREY)

    for eccentricity, seen in every_glance(viewer, drawn(SIZE, GREY, draw)):
        luma = seen @ LUMA
        assert min(*colour, *GREY) - 1 <= luma.min() <= luma.max() <= max(*colour, *GREY) + 1
        around = abs(seen.astype(int) - GREY).max(axis=2)[~grown(ink(seen) > 10, 3 + eccentricity // 100)]
        assert (around > 1).sum() < 10, "a moved patch may bring a faint speck, but a halo has hundreds"


def test_flat_areas_stay_flat_beside_text(viewer):
    """Print lies along one border, and would show in the plain panel if it wrapped round."""
    line = lettering("Free shipping on all orders today", 1.2)

    def draw(canvas):
        canvas.rectangle((0, 140, WIDTH, HEIGHT), (200, 220, 250))
        canvas.bitmap((0, -2), line, "black")

    page = drawn(SIZE, (245, 245, 240), draw)
    for eccentricity, seen in every_glance(viewer, page):
        reach = 8 + eccentricity // 25
        for flat in (slice(line.height + 16 + reach, 140 - reach), slice(min(140 + reach, HEIGHT - 4), None)):
            assert abs(seen[flat].astype(int) - page[flat]).max() <= 1


def test_a_border_brings_in_nothing_mirrored(viewer):
    """Light rises steadily to the right and downwards, and any mirroring would reverse that."""
    rows, columns = np.indices(SIZE[::-1])
    slope = np.repeat((20 + (rows + columns) // 2)[..., None], 3, axis=2).astype(np.uint8)
    for _, seen in every_glance(viewer, slope):
        luma = seen @ LUMA
        assert (luma[16:] > luma[:-16]).all()
        assert (luma[:, 16:] > luma[:, :-16]).all()


def test_the_loss_sets_in_gradually_at_the_rim(viewer):
    blocks = np.random.default_rng(0).integers(40, 216, (HEIGHT // 2, WIDTH // 2, 3), np.uint8)
    speckle = blocks.repeat(2, axis=0).repeat(2, axis=1)
    distance = np.hypot(*(np.indices(SIZE[::-1]) + 0.5))
    change = np.mean(
        [abs(glance(viewer, speckle, (0, 0), seed).astype(int) - speckle) for seed in SEEDS], (0, 3)
    )
    by_band = np.array(
        [change[(distance > near) & (distance <= near + 4)].mean() for near in range(60, 160, 4)]
    )
    assert by_band[0] == 0
    assert np.diff(by_band).max() < by_band[-1] / 4
    assert by_band[4] < by_band[-1] / 2, "half of the loss is still to come 16 px beyond the rim"


def test_jitter_and_sensor_noise_do_not_flicker():
    with Image.open(ROOT / "docs/images/sample.png") as image:
        design = np.array(image.convert("RGB"))
    height, width, _ = design.shape
    random, gaze = np.random.default_rng(0), np.array([width, height]) / 2

    def difference(a, b):
        return abs(a.astype(int) - b).mean()

    def noisy():
        return np.clip(design + random.integers(-1, 2, design.shape), 0, 255).astype(np.uint8)

    with open_viewer(width, height) as whole:
        for seed, jitter in enumerate([(2, 0), (0, -2), (-1.4, 1.4)]):
            still = glance(whole, design, gaze, seed)
            limit = difference(still, glance(whole, design, gaze, seed + 1)) / 4
            assert 0 < difference(still, glance(whole, design, gaze + jitter, seed)) < limit
            assert difference(glance(whole, noisy(), gaze, seed), glance(whole, noisy(), gaze, seed)) < limit
