"""The statistics from which the noise is estimated, as docs/camera.md defines them."""

import numpy as np

from fit_camera.simulate import Picture, floats

CELL = 16
MOST_CELLS_A_SIDE = 32
BAND_ENDS = (6, 16, 40, 90, 200, 450)  # The largest u² + v² of each band.
RANK_ENDS = (0.06, 0.2, 0.5, 1.0)
FEATURES = 3 * len(BAND_ENDS) + 3


def cosines(size: int) -> Picture:
    frequency, place = np.ogrid[:size, :size]
    return floats(np.cos(np.pi * frequency * (place + 0.5) / size) * np.sqrt((1 + (frequency > 0)) / size))


def band_means() -> Picture:
    radius = (np.arange(CELL)[:, None] ** 2 + np.arange(CELL) ** 2).ravel()
    members = (np.searchsorted(BAND_ENDS, radius)[:, None] == np.arange(len(BAND_ENDS))) & (radius > 0)[
        :, None
    ]
    return floats(members / members.sum(0))


COSINES, BAND_MEANS = cosines(CELL), band_means()


def cell_starts(length: int) -> list[int]:
    whole = length // CELL
    count = min(whole, MOST_CELLS_A_SIDE)
    return [(2 * cell + 1) * whole // (2 * count) * CELL for cell in range(count)]


def summary_of(picture: Picture) -> Picture:
    """The mean features of the flattest cells, of the next flattest, and so on."""
    rows, columns = (
        np.add.outer(cell_starts(length), np.arange(CELL)).ravel() for length in picture.shape[:2]
    )
    cells = picture[rows][:, columns].reshape(len(rows) // CELL, CELL, -1, CELL, 3).transpose(0, 2, 4, 1, 3)
    spectra = (COSINES @ cells.reshape(-1, CELL, CELL) @ COSINES.T).reshape(-1, CELL * CELL)
    energies = ((spectra * spectra) @ BAND_MEANS).reshape(-1, 3, len(BAND_ENDS))
    logs = np.log2(energies + 0.02)
    magnitudes = np.abs(spectra[::3]) @ BAND_MEANS
    peakedness = 4 * (logs[:, 0, 2:4] - np.log2(magnitudes[:, 2:4] ** 2 + 0.02))
    brightness = spectra[::3, 0] / (CELL * 255)
    features = np.column_stack([logs.reshape(len(logs), -1), peakedness, 8 * brightness.clip(0, 1)])

    # Clipped and perfectly plain cells say next to nothing of the noise.
    unclipped = np.clip(np.minimum(brightness - 0.01, 0.98 - brightness) * 25, 0.02, 1)
    weights = unclipped * np.clip(energies[:, 0, :3].sum(1) * 4, 0, 1) + 0.001
    detail = logs[:, 0, :5].mean(1) + 0.25 * logs[:, 1:, :3].mean((1, 2))
    ranks = np.clip(0.5 + 4 * (detail[:, None] - detail), 0, 1) @ weights / weights.sum()
    summary = []
    for start, end in zip((0, *RANK_ENDS[:-1]), RANK_ENDS, strict=True):
        distance = (ranks - (start + end) / 2) / (end - start)
        shares = weights / (1 + 16 * distance**4) ** 2
        summary.append(shares @ features / shares.sum())
    return floats(summary)
