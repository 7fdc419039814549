"""Quality on video, as PSNR of luma and of chroma. It needs the ffmpeg command."""

import subprocess
import tempfile
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray

from peers_nlm.common import peak, run, with_noise

Frames = NDArray[np.uint8]  # Each is a frame's Y plane, with U and V below it.

WIDTH, HEIGHT, FRAMES = 384, 288, 13
SCORED = (4, 6, 8)  # These have all their neighbours, for a live camera too.
NOISE_LEVELS = (5, 10, 20)
TARGET_GAIN_DB = 1.0
RAW = f"-f rawvideo -pix_fmt yuv420p -s {WIDTH}x{HEIGHT}".split()


def decoded(clip: Path, filters: str = "null") -> Frames:
    command = ["ffmpeg", "-v", "error", "-i", str(clip), "-vf", filters, "-frames:v", str(FRAMES), *RAW, "-"]
    ending = subprocess.run(command, capture_output=True)
    if ending.returncode != 0:
        raise OSError(f"cannot read '{clip}': {ending.stderr.decode().strip()}")
    return np.frombuffer(ending.stdout, np.uint8).reshape(-1, HEIGHT * 3 // 2, WIDTH)


def encoded(frames: Frames, path: Path, options: str = "") -> Path:
    command = ["ffmpeg", "-v", "error", "-y", *RAW, "-i", "-", *options.split(), str(path)]
    subprocess.run(command, input=frames.tobytes(), check=True)
    return path


def psnr(clean: Frames, results: list[Frames]) -> NDArray[np.float64]:
    errors = (np.array(results, float) - clean[list(SCORED)]) ** 2
    return np.asarray(
        10 * np.log10(255**2 / np.array([errors[:, :HEIGHT].mean(), errors[:, HEIGHT:].mean()]))
    )


def ours(clscope: Path, source: Path, frames: int) -> Frames:
    result = source.with_name("denoised" + source.suffix)
    run([clscope, "denoise", source, result, "--set", f"frames={frames}"])
    return decoded(result)


def ours_live(clscope: Path, noisy: Frames, folder: Path, frames: int) -> list[Frames]:
    """The window draws on past frames only, as `denoise` does for the last frame of a clip."""
    clips = (encoded(noisy[last + 1 - frames : last + 1], folder / "live.y4m") for last in SCORED)
    return [ours(clscope, clip, 2 * frames - 1)[-1] for clip in clips]


def tuned_opencv(clean: Frames, noisy: Frames, level: float) -> NDArray[np.float64]:
    def score(h: float, channel: int) -> float:
        # U and V lie one above the other as pictures of half the width.
        rows, width = (slice(HEIGHT), WIDTH) if channel == 0 else (slice(HEIGHT, None), WIDTH // 2)
        planes = [np.ascontiguousarray(frame[rows]).reshape(-1, width) for frame in noisy]
        results = noisy[list(SCORED)].copy()
        for result, number in zip(results, SCORED, strict=True):
            result[rows] = cv2.fastNlMeansDenoisingMulti(planes, number, 5, None, h, 5, 7).reshape(-1, WIDTH)
        return float(psnr(clean, list(results))[channel])

    return np.array([peak(lambda h, k=k: score(h, k), 0.2 * level, 2.2 * level) for k in (0, 1)])  # type: ignore[misc]


def compare_video(clscope: Path, clips: list[Path]) -> bool:
    """Each clip is scaled down, so that it is clean, and gets Gaussian noise; then that through MJPEG too."""
    met = True
    cleans = [
        decoded(clip, f"trim=start_frame=20,setpts=N/FRAME_RATE/TB,scale={WIDTH}:{HEIGHT}") for clip in clips
    ]
    if any(len(clean) < FRAMES for clean in cleans):
        raise OSError(f"a clip needs at least {20 + FRAMES} frames")
    print(
        f"{'Luma / chroma':18}"
        + "".join(f"{n:>15}" for n in ("noisy", "OpenCV", "file", "live", "live, 3", "1 frame"))
    )
    for level, coding in [*((level, "") for level in NOISE_LEVELS), (10, "mjpeg")]:
        rows = []
        for clean in cleans:
            with tempfile.TemporaryDirectory() as name:
                folder = Path(name)
                noisy = np.asarray(with_noise(clean, level), np.uint8)
                if coding:
                    noisy = decoded(encoded(noisy, folder / "noisy.avi", f"-c:v {coding} -q:v 5"))
                source = encoded(noisy, folder / "noisy.y4m")
                rows.append(
                    [
                        psnr(clean, list(noisy[list(SCORED)])),
                        tuned_opencv(clean, noisy, level),
                        psnr(clean, list(ours(clscope, source, 5)[list(SCORED)])),
                        psnr(clean, ours_live(clscope, noisy, folder, 5)),
                        psnr(clean, ours_live(clscope, noisy, folder, 3)),
                        psnr(clean, list(ours(clscope, source, 1)[list(SCORED)])),
                    ]
                )
        means = np.mean(rows, 0)
        print(
            f"{f'noise {level} {coding}':18}" + "".join(f"{y:8.1f} /{c:5.1f}" for y, c in means), flush=True
        )
        met &= bool(coding or (all(means[2] - means[1] >= TARGET_GAIN_DB) and all(means[3] >= means[1])))
    return met
