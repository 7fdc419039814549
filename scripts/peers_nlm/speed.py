"""Speed at 1080p: beside OpenCV on the CPU, and beside vszipcu on an NVIDIA GPU."""

import functools
import importlib
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from cv2.typing import MatLike

from peers_nlm.common import kernel_ms, read, with_noise

NOISE_LEVEL = 15
TARGET_SPEED_UP = 3.0
TARGET_VIDEO_SPEED_UP = 2.0
ROUNDS = 3
VIDEO_FRAMES = 3000


def milliseconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return 1000 * (time.perf_counter() - start)


def verdict(what: str, ours: float, theirs: float, target: float) -> bool:
    times = f"clscope {ours:.3g} ms, the peer {theirs:.3g} ms"
    print(f"{what}: {times}: {theirs / ours:.1f}x; the target is {target:.0f}x")
    return theirs / ours >= target


def noisy_1080p(picture: Path, folder: str) -> tuple[MatLike, Path]:
    noisy = with_noise(cv2.resize(read(picture), (1920, 1080)), NOISE_LEVEL)
    # A .ppm is written and read at once.
    cv2.imwrite(f"{folder}/noisy.ppm", noisy)
    return noisy, Path(folder, "noisy.ppm")


def compare_on_cpu(clscope: Path, picture: Path) -> bool:
    met = True
    with tempfile.TemporaryDirectory() as folder:
        noisy, source = noisy_1080p(picture, folder)
        plain = functools.partial(cv2.fastNlMeansDenoising, noisy, None, NOISE_LEVEL, 7)
        coloured = functools.partial(
            cv2.fastNlMeansDenoisingColored, noisy, None, NOISE_LEVEL, NOISE_LEVEL, 7
        )
        races: list[tuple[str, Callable[[], object]]] = [
            ("method=camera", lambda: coloured(11)),
            ("method=classic --set search=7", lambda: plain(7)),
            ("method=classic --set search=21", lambda: plain(21)),
        ]
        for settings, peer in races:
            options = f"--device cpu --frames 3 --set {settings}"
            rounds = [(kernel_ms(clscope, options, source), milliseconds(peer)) for _ in range(ROUNDS)]
            ours, theirs = np.min(rounds, 0)
            met &= verdict(f"{settings} beside OpenCV {cv2.__version__}", ours, theirs, TARGET_SPEED_UP)
    return met


def vszipcu_ms(make_clip: Callable[[int], Any]) -> tuple[float, float]:
    """For a frame: the time of its kernels by PyTorch's profiler, and all the time on four streams."""
    profiler = importlib.import_module("torch.profiler")
    clip = make_clip(1)
    clip.get_frame(0)
    numbers = range(10, 30)
    with profiler.profile(activities=[profiler.ProfilerActivity.CUDA]) as profile:
        for number in numbers:
            clip.get_frame(number)
    kernels = (event for event in profile.key_averages() if not event.key.startswith(("Memcpy", "Memset")))
    kernel_time = sum(event.self_device_time_total for event in kernels) / 1000 / len(numbers)
    clip = make_clip(4)
    clip.get_frame(0)
    return kernel_time, milliseconds(lambda: sum(1 for _ in clip[10:310].frames(close=True))) / 300


def y4m_ms(clscope: Path, noisy: MatLike, folder: str) -> float:
    """For a frame, of a whole run from a Y4M file to Y4M on standard output, with the program's start."""
    frames = [
        cv2.cvtColor(np.roll(noisy, 2 * step, 1), cv2.COLOR_BGR2YUV_I420).tobytes() for step in range(10)
    ]
    source = Path(folder, "noisy.y4m")
    with source.open("wb") as file:
        file.write(b"YUV4MPEG2 W1920 H1080 F30:1 Ip C420jpeg\n")
        for number in range(VIDEO_FRAMES):
            file.write(b"FRAME\n" + frames[abs(number % 18 - 9)])
    command = [str(clscope), "denoise", str(source), "-"]
    return milliseconds(lambda: subprocess.run(command, stdout=subprocess.DEVNULL, check=True)) / VIDEO_FRAMES


def compare_on_gpu(clscope: Path, picture: Path) -> bool:
    """It needs `pip install torch vapoursynth-vszipcu`, and 10 GB for a temporary file."""
    vapoursynth = importlib.import_module("vapoursynth")
    importlib.import_module("torch").zeros(1, device="cuda")
    peer = vapoursynth.core.vszipcu

    with tempfile.TemporaryDirectory() as folder:
        noisy, source = noisy_1080p(picture, folder)

        def clip_of(layout: int) -> Any:
            blank = vapoursynth.core.std.BlankClip(width=1920, height=1080, format=layout, length=400)
            frame = blank.get_frame(0).copy()
            for plane in range(3):
                samples = np.asarray(frame[plane])
                samples[:] = cv2.resize(noisy[..., plane], samples.shape[::-1]) / 255
            return blank.std.ModifyFrame(blank, lambda n, f: frame)

        full = clip_of(vapoursynth.YUV444PS)
        halved = clip_of(vapoursynth.core.query_video_format(vapoursynth.YUV, vapoursynth.FLOAT, 32, 1, 1).id)

        def cbm3d(streams: int) -> Any:
            step = functools.partial(peer.BM3Dv2, full, sigma=NOISE_LEVEL, chroma=True, num_streams=streams)
            return step(ref=step())

        picture_ms, _ = vszipcu_ms(cbm3d)
        _, frame_ms = vszipcu_ms(
            lambda streams: peer.BM3Dv2(
                halved, sigma=NOISE_LEVEL, radius=1, fast_fused=True, num_streams=streams
            )
        )
        ours = kernel_ms(clscope, "--duration 1s", source)
        met = verdict("A picture's kernels, beside CBM3D in two steps", ours, picture_ms, TARGET_SPEED_UP)
        ours = y4m_ms(clscope, noisy, folder)
        return (
            verdict(
                "A frame, all included, beside V-BM3D's first step", ours, frame_ms, TARGET_VIDEO_SPEED_UP
            )
            and met
        )
