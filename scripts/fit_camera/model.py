"""The camera denoiser of docs/camera.md in JAX, so that its constants can be fitted by their gradient.

Arrays are (picture, channel, row, column). Constants have the places that app/filters/camera/model.hpp gives.
"""

from typing import Any

import jax
import jax.numpy as jnp
import numpy as np

from fit_camera.summary import FEATURES, RANK_ENDS, cosines

Array = Any
Layers = list[Array]  # Each has a row for each input, and then a row of biases.

LEVELS, PER_LEVEL = 4, 43
INVERSE_NOISE, COLOUR_SMOOTHING, FALLOFF, OF_NOISY, OF_NEIGHBOURS, OF_BRIGHTNESS = 27, 30, 31, 32, 34, 36
EDGE_WEIGHT, BIAS, TRUST, LIFT = 37, 38, 39, 41
BRIGHTNESS_CURVE = LEVELS * PER_LEVEL
PIXEL_VARIANCES, TONE = BRIGHTNESS_CURVE + 2, BRIGHTNESS_CURVE + 8
SIZES = (len(RANK_ENDS) * FEATURES + 4, 48, 24, TONE + 12)
SEARCH_RADIUS, BLOCK = 2, 4

IS_COLOUR = np.array([0, 1, 1])
PAIRS = np.array([[0, 0, 1, 2], [0, 3, 4, 5], [1, 4, 6, 7], [2, 5, 7, 8]])
NOT_THE_MEAN = (np.arange(BLOCK * BLOCK) > 0).reshape(BLOCK, BLOCK, 1, 1, 1, 1)


def first_layers() -> Layers:
    """They give every picture the same constants, relative to its flat cells' energy."""
    random = np.random.default_rng(0)
    layers = [
        random.normal(0, rows**-0.5, (rows + 1, columns))
        for rows, columns in zip(SIZES, SIZES[1:3], strict=False)
    ]
    layers.append(np.zeros((SIZES[2] + 1, SIZES[3])))
    for level in range(LEVELS):
        noise = [-1.3 * level - 0.5] * 27 + [-1.3 * level + 3.5] * 3
        layers[2][-1, level * PER_LEVEL :][:PER_LEVEL] = [
            *noise,
            3,
            -3,
            -3,
            -3,
            -3,
            -3,
            -5,
            -1,
            1,
            0.5,
            0.5,
            0.8,
            0.9,
        ]
    return [jnp.asarray(layer, jnp.float32) for layer in layers]


def predicted(layers: Layers, summaries: Array, flags: Array) -> tuple[Array, Array]:
    """The last layer's outputs, and the log2 of the flat cells' energy in each channel."""
    flat = summaries[:, 1]
    colour = (flat[:, 6:9].mean(1) + flat[:, 12:15].mean(1)) / 2
    levels = jnp.stack([flat[:, 1:4].mean(1), colour, colour], 1)
    offsets = jnp.concatenate([levels.repeat(6, 1), jnp.full_like(levels, 3)], 1)
    relative = ((summaries - offsets[:, None]) / 3).reshape(len(flat), -1)
    values = jnp.concatenate([relative, (levels[:, :1] - 4) / 3, (levels[:, 1:2] - 3) / 4, flags], 1)
    for layer in layers:
        sums = values @ layer[:-1] + layer[-1]
        values = (sums + jnp.sqrt(sums * sums + 0.25)) / 2
    return sums, levels


def for_planes(values: Array) -> Array:
    return values[..., None, None]


def padded(planes: Array, margin: int) -> Array:
    return jnp.pad(planes, ((0, 0), (0, 0), (margin, margin), (margin, margin)), "edge")


def inner(planes: Array, margin: int) -> Array:
    return planes[..., margin:-margin, margin:-margin]


def shrunk(planes: Array) -> Array:
    planes = padded(planes, 1)
    for _ in range(2):
        planes = planes[..., :-3:2] + 3 * planes[..., 1:-2:2] + 3 * planes[..., 2:-1:2] + planes[..., 3::2]
        planes = planes.swapaxes(2, 3) / 8
    return planes


def enlarged(planes: Array) -> Array:
    planes = padded(planes, 1)
    for _ in range(2):
        pairs = 0.75 * planes[..., 1:-1, None] + 0.25 * jnp.stack([planes[..., :-2], planes[..., 2:]], -1)
        planes = pairs.reshape(*planes.shape[:3], -1).swapaxes(2, 3)
    return planes


def noise_scale(brightness: Array, curve: Array) -> Array:
    from_grey = jnp.clip(brightness / 255, 0, 1) - 0.4
    return jnp.exp2(from_grey * (for_planes(curve[:, :1]) + from_grey * for_planes(curve[:, 1:])))


def non_local_means(planes: Array, own: Array, slopes: Array, curve: Array) -> Array:
    side = 2 * SEARCH_RADIUS + 1
    offsets = np.array([divmod(place, side) for place in range(side * side) if place != side * side // 2])
    middle = inner(planes, SEARCH_RADIUS)
    height, width = middle.shape[2:]
    others = jnp.stack([planes[..., y : y + height, x : x + width] for y, x in offsets])
    distances = ((others - middle) ** 2 * for_planes(slopes)).sum(2, keepdims=True)
    distances = distances[..., :-2, :] + distances[..., 1:-1, :] + distances[..., 2:, :]
    distances = distances[..., :-2] + distances[..., 1:-1] + distances[..., 2:]
    middle = inner(middle, 1)
    squared_offsets = ((offsets - SEARCH_RADIUS) ** 2).sum(1).reshape(-1, 1, 1, 1, 1)
    likeness = for_planes(own[:, [BIAS]]) - distances / noise_scale(middle[:, :1], curve)
    weights = jnp.exp2(jnp.minimum(likeness, 0) - for_planes(jnp.exp2(own[:, [FALLOFF]])) * squared_offsets)
    return (middle + (weights * inner(others, 1)).sum(0)) / (1 + weights.sum(0))


def block_spectra(planes: Array) -> Array:
    """The cosine transform of every block, with the two frequencies first."""
    for axis in (-1, -2):
        count = planes.shape[axis] - BLOCK + 1
        shifted = jnp.stack([jax.lax.slice_in_dim(planes, i, i + count, axis=axis) for i in range(BLOCK)])
        planes = jnp.tensordot(cosines(BLOCK), shifted, 1)
    return planes


def overlapped(blocks: Array, edge: Array) -> Array:
    """Each pixel's sum over the blocks that hold it. Their two places come first."""
    for axis in (-2, -1):
        count = blocks.shape[axis] - BLOCK + 1
        parts = [
            jax.lax.slice_in_dim(blocks[i], BLOCK - 1 - i, BLOCK - 1 - i + count, axis=axis)
            for i in range(BLOCK)
        ]
        blocks = edge * (parts[0] + parts[3]) + parts[1] + parts[2]
    return blocks


def wiener(planes: Array, means: Array, own: Array, variances: Array, curve: Array) -> Array:
    is_colour = IS_COLOUR[: planes.shape[1]]
    noisy, mean = block_spectra(planes), block_spectra(means)
    energy = mean * mean * NOT_THE_MEAN
    neighbours = energy.sum(0, keepdims=True) + energy.sum(1, keepdims=True)
    detail = energy + for_planes(jnp.exp2(own[:, OF_NOISY + is_colour])) * noisy * noisy + 1e-6
    detail += for_planes(jnp.exp2(own[:, OF_NEIGHBOURS + is_colour])) * neighbours
    detail += for_planes(jnp.exp2(own[:, [OF_BRIGHTNESS]]) * is_colour) * energy[:, :, :, :1]
    noise = for_planes(variances[:, : len(is_colour), PAIRS].transpose(2, 3, 0, 1))
    noise = noise * noise_scale(mean[0, 0, :, :1] / BLOCK, curve)
    shares = NOT_THE_MEAN * noise / (noise + detail)
    weights = 1 / (BLOCK * BLOCK - shares.sum((0, 1)))
    found = weights * shares * (noisy - for_planes(own[:, TRUST + is_colour]) * mean)
    found = jnp.einsum("vy,ux,vu...->yx...", cosines(BLOCK), cosines(BLOCK), found)
    edge = for_planes(jnp.exp2(own[:, [EDGE_WEIGHT]]))
    return inner(planes, BLOCK - 1) - overlapped(found, edge) / overlapped(
        jnp.broadcast_to(weights, found.shape), edge
    )


def with_tone_restored(planes: Array, shares: Array) -> Array:
    level = jnp.clip(planes[:, 0], 0, 255)
    curves = jnp.stack(
        [jnp.ones_like(level), level / 255 - 0.4, 2 ** (-level / 24), 2 ** ((level - 255) / 24)]
    )
    curves *= jnp.minimum(jnp.minimum(level, 255 - level) / 4, 1)
    return planes + jnp.einsum("nkc,cnyx->nkyx", shares, curves)


def denoised(layers: Layers, noisy: Array, summaries: Array, flags: Array) -> Array:
    """The sides of `noisy` are multiples of 8. `flags` says whether each is YUV, and has halved colours."""
    outputs, levels = predicted(layers, summaries, flags)
    curve = outputs[:, BRIGHTNESS_CURVE : BRIGHTNESS_CURVE + 2]
    is_halved = flags[:, 1:] * IS_COLOUR > 0
    pyramid = [noisy, jnp.where(for_planes(is_halved), noisy[..., ::2, ::2], shrunk(noisy))]
    while len(pyramid) < LEVELS:
        pyramid.append(shrunk(pyramid[-1]))

    result = None
    for level in reversed(range(LEVELS)):
        own = outputs[:, level * PER_LEVEL :]
        lifted = pyramid[level]
        if result is not None:
            lifted += for_planes(own[:, LIFT + IS_COLOUR]) * enlarged(result - pyramid[level + 1])
        slopes = jnp.where(
            is_halved & (level == 0), 0, jnp.exp2(-own[:, INVERSE_NOISE : INVERSE_NOISE + 3] - levels)
        )
        means = non_local_means(padded(lifted, BLOCK + SEARCH_RADIUS), own, slopes, curve)
        variances = jnp.exp2(own[:, :INVERSE_NOISE].reshape(-1, 3, 9) + levels[..., None])
        channels = 3 if level > 0 else 1
        filtered = wiener(padded(lifted[:, :channels], BLOCK - 1), means[:, :channels], own, variances, curve)
        if result is not None and level == 0:
            left_in = for_planes(1 / (1 + jnp.exp2(own[:, [COLOUR_SMOOTHING]])))
            colours = (left_in * lifted + (1 - left_in) * inner(means, BLOCK - 1))[:, 1:]
            filtered = jnp.concatenate([filtered, colours], 1)
            filtered = jnp.where(for_planes(is_halved), result.repeat(2, 2).repeat(2, 3), filtered)
        result = filtered
    sizes = jnp.maximum(jnp.exp2(levels / 2) - 0.5, 0) / 8 * (1 - flags[:, :1])
    return with_tone_restored(result, outputs[:, TONE:].reshape(-1, 3, 4) * sizes[..., None])
