"""Writes field.h5, the README's scientific file: a made-up temperature field, stored as such files often are."""
from pathlib import Path

import h5py
import numpy as np

SHAPE = 24, 64, 128


def main() -> None:
    # Turbulence has most of its energy in its longest waves.
    waves = np.sqrt(sum(axis**2 for axis in np.meshgrid(*map(np.fft.fftfreq, SHAPE), indexing="ij")))
    noise = np.fft.fftn(np.random.default_rng(1).normal(size=SHAPE))
    eddies = np.fft.ifftn(noise / (waves + 0.02)**3).real
    height, latitude, _ = np.indices(SHAPE)
    kelvin = 260 - 2 * height + 35 * np.sin(np.pi * latitude / SHAPE[1]) + 4 * eddies / eddies.std()
    with h5py.File(Path(__file__).with_name("field.h5"), "w") as file:
        file.create_dataset("temperature", data=kelvin.astype("f4"), chunks=(6, 32, 64), compression="gzip", track_times=False)


if __name__ == "__main__":
    main()
