"""Makes pairs of a clean and a noisy picture from clean photos, through a randomly drawn camera."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

Picture = NDArray[np.float32]
Random = np.random.Generator

SIDE = 320
OPPONENT = np.array([[1 / 3, 1 / 3, 1 / 3], [1 / 2, 0, -1 / 2], [1 / 4, -1 / 2, 1 / 4]], np.float32)
YCBCR = np.array([[0.299, 0.587, 0.114], [-0.1687, -0.3313, 0.5], [0.5, -0.4187, -0.0813]], np.float32)
SENSOR_TO_RGB = np.array([[1.75, -0.6, -0.15], [-0.22, 1.6, -0.38], [0.03, -0.6, 1.57]], np.float32)


@dataclass
class Pair:
    """Brightness and two colours, on the scale of 8 bits. Halved colours are repeated to the full size."""

    clean: Picture
    noisy: Picture
    is_yuv: bool = False
    has_halved_colours: bool = False


def log_uniform(random: Random, least: float, most: float) -> float:
    return float(np.exp(random.uniform(np.log(least), np.log(most))))


def floats(values: object) -> Picture:
    return np.asarray(values, np.float32)


def transformed(picture: Picture, matrix: object) -> Picture:
    return floats(cv2.transform(picture, floats(matrix)))


def blurred(picture: Picture, radius: float) -> Picture:
    return floats(cv2.GaussianBlur(picture, (0, 0), radius))


def rounded(picture: Picture) -> Picture:
    return floats(np.clip(np.rint(picture), 0, 255))


def grey_of(picture: Picture) -> Picture:
    return transformed(picture, YCBCR[[0, 0, 0]])


def with_halved_colours(picture: Picture, across: int, down: int) -> Picture:
    height, width = picture.shape[:2]
    small = cv2.resize(picture, (width // across, height // down), interpolation=cv2.INTER_AREA)
    result = floats(cv2.resize(small, (width, height), interpolation=cv2.INTER_NEAREST))
    result[..., 0] = picture[..., 0]
    return result


def draw_objects(picture: Picture, random: Random) -> None:
    """Adds the sharp edges, plain faces and lettering of man-made things, which landscapes lack."""
    size = picture.shape[0]
    drawn = picture.astype(np.uint8)
    for _ in range(int(log_uniform(random, 3, 60))):
        colour = (random.uniform(10, 240) + random.normal(0, log_uniform(random, 4, 70), 3)).tolist()
        x, y, far_x, far_y = random.integers(-size // 4, size * 5 // 4, 4).tolist()
        kind = random.integers(4)
        if kind == 0:
            corners = (x, y) + random.normal(0, size * log_uniform(random, 0.03, 0.6), (4, 2))
            cv2.fillPoly(drawn, [corners.astype(np.int32)], colour, cv2.LINE_AA)
        elif kind == 1:
            cv2.line(drawn, (x, y), (far_x, far_y), colour, int(log_uniform(random, 1, 12)), cv2.LINE_AA)
        elif kind == 2:
            cv2.circle(drawn, (x, y), int(size * log_uniform(random, 0.01, 0.3)), colour, -1, cv2.LINE_AA)
        else:
            text = "".join(map(chr, random.integers(48, 122, 12)))
            scale = log_uniform(random, 0.4, 3)
            cv2.putText(
                drawn, text, (x, y), int(random.integers(4)), scale, colour, int(1 + scale), cv2.LINE_AA
            )
    picture += random.uniform(0.6, 1) * (drawn - picture)


def scene(photos: list[NDArray[np.uint8]], random: Random, most_zoom: float) -> Picture:
    """A part of a photo. A camera's own pixels are soft, so it may be enlarged up to `most_zoom` times."""
    photo = photos[random.integers(len(photos))]
    least_zoom = SIDE / min(photo.shape[:2])
    side = int(SIDE / max(log_uniform(random, 0.45, most_zoom), least_zoom))
    top, left = (random.integers(length - side + 1) for length in photo.shape[:2])
    picture = floats(np.rot90(photo[top : top + side, left : left + side], int(random.integers(4)))).copy()
    if random.random() < 0.05:
        # A drawing or a screenshot.
        picture[:] = random.uniform(0, 255) + random.normal(0, 20, 3)
        draw_objects(picture.clip(0, 255, out=picture), random)
    elif random.random() < 0.3:
        draw_objects(picture, random)
    picture = floats(
        cv2.resize(picture, (SIDE, SIDE), interpolation=cv2.INTER_AREA if side > SIDE else cv2.INTER_CUBIC)
    )
    if random.random() < 0.3:
        picture = picture[..., random.permutation(3)]
    saturation, gain = random.uniform(0.2, 1.2), 1.35 - 1.15 * random.random() ** 1.5
    mix = gain * (saturation * np.eye(3) + (1 - saturation) / 3)
    return floats(np.clip(transformed(picture, mix) + random.uniform(0, 1) ** 3 * 60, 0, 255))


def demosaiced(mosaic: Picture, follows_green: bool) -> Picture:
    """Bilinear interpolation of an RGGB mosaic, or of its differences from a sharper green."""
    masks = np.zeros((3, SIDE, SIDE), np.float32)
    masks[0, ::2, ::2] = masks[1, ::2, 1::2] = masks[1, 1::2, ::2] = masks[2, 1::2, 1::2] = 1
    tent = floats([0.5, 1, 0.5])
    green = cv2.filter2D(mosaic * masks[1], -1, floats([[0, 1, 0], [1, 4, 1], [0, 1, 0]]) / 4)
    if follows_green:
        curvature = np.zeros((5, 5), np.float32)
        curvature[2, 2], curvature[2, ::4], curvature[::4, 2] = 0.5, -0.125, -0.125
        green = green + (1 - masks[1]) * cv2.filter2D(mosaic, -1, curvature)
    base = green * np.float32(follows_green)
    red, blue = (base + cv2.sepFilter2D((mosaic - base) * masks[k], -1, tent, tent) for k in (0, 2))
    return floats(cv2.merge([red, green, blue]))


def sensor_noise(clean: Picture, random: Random, amount: float) -> Picture:
    """Shot and read noise, through white balance, demosaicing, a colour matrix and a tone curve."""
    share = random.uniform(0.1, 1.1)
    to_rgb = share * SENSOR_TO_RGB + (1 - share) * np.eye(3)
    gamma, toe = random.uniform(1.7, 2.4), log_uniform(random, 0.03, 0.2)
    light = floats(cv2.pow(clean / 255 + toe, gamma)) - toe**gamma
    sensor = transformed(light, np.linalg.inv(to_rgb))
    mosaic, gains = sensor[..., 1].copy(), np.ones((SIDE, SIDE), np.float32)
    mosaic[::2, ::2], mosaic[1::2, 1::2] = sensor[::2, ::2, 0], sensor[1::2, 1::2, 2]
    gains[::2, ::2], gains[1::2, 1::2] = random.uniform(1.1, 2.4, 2)
    read = log_uniform(random, 0.002, 0.15)
    deviation = amount / 255 * np.sqrt(np.maximum(mosaic, 0) * gains + read * gains**2)
    noise = demosaiced(
        floats(deviation * random.standard_normal((SIDE, SIDE), np.float32)), random.random() < 0.7
    )
    noisy_light = np.maximum(light + transformed(noise, to_rgb) + toe**gamma, 0)
    return floats(255 * (cv2.pow(floats(noisy_light), 1 / gamma) - toe) - clean)


def reduced_in_camera(noise: Picture, clean: Picture, random: Random) -> Picture:
    """Cameras smooth noise, that of colour most, and least at edges. That leaves grain and blotches."""
    noise = transformed(noise, YCBCR)
    brightness, colours = noise[..., 0].copy(), noise[..., 1:].copy()
    kept = log_uniform(random, 0.03, 0.9)
    fine = clean[..., 1] - blurred(clean[..., 1].copy(), 1.5)
    edges = blurred(fine * fine, 2.5)
    edges = edges / (edges + log_uniform(random, 0.5, 30)) * (random.random() < 0.75)
    kept_here = kept + random.uniform(0, 0.7) * (1 - kept) * edges
    smooth = blurred(brightness, log_uniform(random, 0.5, 2))
    noise[..., 0] = smooth + kept_here * (brightness - smooth)
    smooth = blurred(colours, log_uniform(random, 0.7, 4.5))
    noise[..., 1:] = log_uniform(random, 0.25, 1.6) * (
        smooth + log_uniform(random, 0.01, 0.4) * (colours - smooth)
    )
    noise *= 1 + random.uniform(0, 0.9) * edges[..., None]
    # What is asked for is the mean of many such pictures, with whatever shift the tone curve gives them all.
    return transformed(noise - noise.mean((0, 1)), np.linalg.inv(YCBCR))


def through_jpeg(picture: Picture, quality: int, sampling: int) -> Picture:
    options = [cv2.IMWRITE_JPEG_QUALITY, quality, cv2.IMWRITE_JPEG_SAMPLING_FACTOR, sampling]
    _, coded = cv2.imencode(".jpg", rounded(picture)[..., ::-1].astype(np.uint8), options)
    return floats(floats(cv2.imdecode(coded, cv2.IMREAD_COLOR))[..., ::-1]).copy()


def any_jpeg(picture: Picture, random: Random, least_quality: int) -> Picture:
    sampling = int(random.choice([0x111111, 0x211111, 0x221111, 0x221111]))
    return through_jpeg(picture, int(random.integers(least_quality, 100)), sampling)


def photographed(clean: Picture, random: Random) -> Picture:
    if random.random() < 0.25:
        # A raw file, plainly developed.
        noisy = clean + sensor_noise(clean, random, log_uniform(random, 3, 45))
        return rounded(noisy) if random.random() < 0.75 else any_jpeg(noisy, random, 75)
    noise = reduced_in_camera(sensor_noise(clean, random, 10), clean, random)
    noisy = clean + noise * (log_uniform(random, 1.7, 11) / float(noise.std()))
    if random.random() < 0.8:
        noisy = any_jpeg(noisy, random, 88)
    if random.random() < 0.5:
        # Saved again by an editor, or sent by a webcam.
        noisy = through_jpeg(noisy, int(random.integers(65, 92)), 0x221111)
    return rounded(noisy)


def white_noise(random: Random, levels: object) -> Picture:
    return floats(levels) * random.standard_normal((SIDE, SIDE, 3), np.float32)


def as_video(clean: Picture, noisy: Picture, random: Random, adds_noise: bool) -> Pair:
    is_noisy = adds_noise or not np.array_equal(clean, noisy)
    across, down = ((2, 2), (2, 1), (1, 1))[random.choice(3, p=[0.8, 0.1, 0.1])]
    clean, noisy = (np.rint(with_halved_colours(transformed(p, YCBCR), across, down)) for p in (clean, noisy))
    if adds_noise:
        colours = 1 if random.random() < 0.6 else log_uniform(random, 0.1, 1.5)
        noise = white_noise(random, log_uniform(random, 2, 30) * np.array([1, colours, colours]))
        noise[..., 1:] = noise[::down, ::across, 1:].repeat(down, 0).repeat(across, 1)
        noisy = np.rint(noisy + noise)
        noisy[..., 0] = np.clip(noisy[..., 0], 0, 255)
    if is_noisy and random.random() < 0.4:
        # A webcam's MJPEG, or a video's own coding.
        quality = int(random.integers(45, 95))
        for k, (x, y) in enumerate([(1, 1), (across, down), (across, down)]):
            middle = 128 if k > 0 else 0
            coded = through_jpeg(noisy[::y, ::x, k : k + 1] + middle, quality, 0x111111)[..., 0]
            noisy[..., k] = coded.repeat(y, 0).repeat(x, 1) - middle
    return Pair(clean, noisy, True, down == 2)


def simulated_pair(photos: list[NDArray[np.uint8]], random: Random) -> Pair:
    kind = random.choice(["clean", "white", "camera"], p=[0.14, 0.22, 0.64])
    is_video = random.random() < {"clean": 0.15, "white": 0.5, "camera": 0.25}[kind]
    is_grey = random.random() < (0.25 if kind == "clean" else 0.08)
    is_soft = kind == "camera" and random.random() < (0.4 if is_video else 0.9)
    clean = scene(photos, random, 3 if is_soft else 1.3)
    if is_soft and random.random() < 0.85:
        clean = blurred(clean, random.uniform(0.5, 2))
    if kind == "camera" and random.random() < 0.7:
        # Demosaicing and JPEG leave no fine colour in a long exposure either.
        planes = transformed(clean, YCBCR)
        planes[..., 1:] = blurred(planes[..., 1:].copy(), random.uniform(0.5, 1.5))
        clean = floats(np.clip(transformed(planes, np.linalg.inv(YCBCR)), 0, 255))
    if kind != "camera" and random.random() < 0.5:
        clean = rounded(clean + random.uniform(0, 1) * (clean - blurred(clean, 1)))
        clean = any_jpeg(clean, random, 75) if random.random() < 0.5 else clean
    clean = rounded(grey_of(clean) if is_grey else clean)

    noisy = clean
    if kind == "camera":
        noisy = photographed(clean, random)
    elif kind == "white" and not is_video:
        noise = white_noise(random, log_uniform(random, 3, 65))
        noisy = rounded(clean + (noise[..., :1] if is_grey or random.random() < 0.08 else noise))
        noisy = any_jpeg(noisy, random, 70) if random.random() < 0.15 else noisy
    if kind == "camera" and random.random() < 0.08:
        # Enlarged after it was taken, as by a digital zoom.
        side = int(SIDE * random.uniform(0.5, 0.9))
        clean, noisy = (rounded(floats(cv2.resize(p[:side, :side], (SIDE, SIDE)))) for p in (clean, noisy))
    if random.random() < 0.1:
        # A border, a caption's box or a blown sky has no noise.
        noisy, rows = noisy.copy(), int(SIDE * random.uniform(0.05, 0.45))
        clean[:rows] = noisy[:rows] = random.choice([0, 16, 255, int(random.integers(256))])
    noisy = rounded(grey_of(noisy)) if is_grey else noisy
    if is_video:
        pair = as_video(clean, noisy, random, kind == "white")
    else:
        pair = Pair(transformed(clean, OPPONENT), transformed(noisy, OPPONENT))
    if random.random() < 0.5:
        # A crop does not keep to JPEG's grid.
        top, left = 2 * random.integers(1, 8, 2)
        pair.clean, pair.noisy = pair.clean[top:, left:], pair.noisy[top:, left:]
    return pair


def measured_part(noisy: Picture, random: Random) -> Picture:
    """Now and then the noise has to be told from a small picture."""
    if random.random() > 0.12:
        return noisy
    height, width = (int(log_uniform(random, 16, 200)) for _ in range(2))
    return noisy[-height:, -width:]
