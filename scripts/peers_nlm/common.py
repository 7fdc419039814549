"""What the comparisons of scripts/peers-nlm share."""

import json
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path

import cv2
import numpy as np
from cv2.typing import MatLike


def read(path: Path) -> MatLike:
    picture = cv2.imread(str(path), cv2.IMREAD_COLOR)
    if picture is None:
        raise OSError(f"cannot read '{path}'")
    return picture


def with_noise(clean: MatLike, level: int) -> MatLike:
    noise = np.random.default_rng(level).normal(0, level, clean.shape)
    return np.asarray(np.clip(np.rint(clean + noise), 0, 255), np.uint8)


def run(command: list[str | Path]) -> str:
    ending = subprocess.run(command, capture_output=True, text=True)
    if ending.returncode != 0:
        raise OSError(f"{command[0]} ended with status {ending.returncode}: {ending.stderr.strip()}")
    return ending.stdout


def denoised(clscope: Path, pictures: list[MatLike], method: str) -> list[MatLike]:
    with tempfile.TemporaryDirectory() as folder:
        sources = [Path(folder, f"{number}.png") for number in range(len(pictures))]
        for source, picture in zip(sources, pictures, strict=True):
            cv2.imwrite(str(source), picture)
        run([clscope, "denoise", *sources, f"{folder}/results/", "--set", f"method={method}"])
        return [read(Path(folder, "results", source.name)) for source in sources]


def kernel_ms(clscope: Path, options: str, source: Path) -> float:
    command: list[str | Path] = [clscope, "bench", "nlm", "--input", source, "--size", "64x64", "--json", "-"]
    (result,) = json.loads(run([*command, *options.split()]))["results"]
    return float(result["kernel_ms"]["median"])


def peak(score: Callable[[float], float], low: float, high: float) -> float:
    """The best score between two bounds, by golden-section search."""
    share = (5**0.5 - 1) / 2
    left, right = high - share * (high - low), low + share * (high - low)
    at_left, at_right = score(left), score(right)
    for _ in range(6):
        if at_left > at_right:
            high, right, at_right = right, left, at_left
            left = high - share * (high - low)
            at_left = score(left)
        else:
            low, left, at_left = left, right, at_right
            right = low + share * (high - low)
            at_right = score(right)
    return max(at_left, at_right)
