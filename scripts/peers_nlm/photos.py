"""Quality on photos: with real noise, with Gaussian noise, and with none."""

import statistics
from pathlib import Path

import cv2
from cv2.typing import MatLike

from peers_nlm.common import denoised, peak, read, with_noise

NOISE_LEVELS = (15, 25)
TARGET_GAIN_DB = 0.2
HARMLESS_MEDIAN_DB, HARMLESS_LEAST_DB = 42, 35


def mean_psnr(cleans: list[MatLike], results: list[MatLike]) -> float:
    return statistics.mean(map(cv2.PSNR, cleans, results))


def compare_pairs(clscope: Path, folder: Path, with_opencv: bool) -> None:
    """Prints the mean PSNR of a folder of NAME.noisy.EXT and NAME.clean.EXT. OpenCV is tuned for the set."""
    paths = sorted(folder.glob("*.noisy.*"))
    if not paths:
        raise OSError(f"'{folder}' has no files named NAME.noisy.EXT")
    noisy = [read(path) for path in paths]
    cleans = [read(path.with_name(path.name.replace(".noisy.", ".clean."))) for path in paths]
    scores = {"noisy": mean_psnr(cleans, noisy)}
    for method in ("classic", "camera"):
        scores[method] = mean_psnr(cleans, denoised(clscope, noisy, method))
    if with_opencv:

        def score(h: float) -> float:
            return mean_psnr(cleans, [cv2.fastNlMeansDenoisingColored(p, None, h, h, 5, 11) for p in noisy])

        scores["OpenCV"] = peak(score, 1, 20)
    print(
        f"{folder.name}, {len(paths)} pairs: " + ", ".join(f"{name} {db:.2f}" for name, db in scores.items())
    )


def compare_clean(clscope: Path, pictures: list[Path]) -> bool:
    cleans = [read(path) for path in pictures]
    scores = list(map(cv2.PSNR, cleans, denoised(clscope, cleans, "camera")))
    median, least = statistics.median(scores), min(scores)
    print(
        f"clean pictures against themselves: median {median:.1f} dB, least {least:.1f}; "
        f"the targets are {HARMLESS_MEDIAN_DB} and {HARMLESS_LEAST_DB}\n"
    )
    return median >= HARMLESS_MEDIAN_DB and least >= HARMLESS_LEAST_DB


def opencv_psnr(clean: MatLike, noisy: MatLike, level: int, search: int) -> float:
    def best_with(patch: int) -> float:
        def score(h: float) -> float:
            return cv2.PSNR(clean, cv2.fastNlMeansDenoising(noisy, None, h, patch, search))

        return peak(score, 0.4 * level, 2.4 * level)

    return max(best_with(patch) for patch in (3, 5, 7))


def compare_gaussian(clscope: Path, pictures: list[Path], search: int | None) -> bool:
    """Without a `search` for it, OpenCV is left out."""
    met = True
    cleans = [read(path) for path in pictures]
    for level in NOISE_LEVELS:
        noisy = [with_noise(clean, level) for clean in cleans]
        columns = {
            method: list(map(cv2.PSNR, cleans, denoised(clscope, noisy, method)))
            for method in ("camera", "classic")
        }
        if search:
            columns["OpenCV"] = [
                opencv_psnr(*pair, level, search) for pair in zip(cleans, noisy, strict=True)
            ]
        print(f"{f'PSNR at noise {level}/255':28}" + "".join(f"{name:>8}" for name in columns))
        for number, path in enumerate(pictures):
            print(f"{path.name[:28]:28}" + "".join(f"{scores[number]:8.2f}" for scores in columns.values()))
        means = {name: statistics.mean(scores) for name, scores in columns.items()}
        print(f"{'mean':28}" + "".join(f"{mean:8.2f}" for mean in means.values()), end="\n\n", flush=True)
        met &= not search or min(means["camera"], means["classic"]) - means["OpenCV"] >= TARGET_GAIN_DB
    return met
