"""Whether chains agree, by the measures of Gelman et al., Bayesian Data Analysis, chapter 11."""

import numpy as np

from graphtrust.evidence.arrays import Floats


def r_hat(trace: Floats) -> float:
    """Return split R-hat of one quantity's trace (chains, sweeps); 1 if it never changes."""
    within, total = _variances(_halves(trace))
    return float(np.sqrt(total / within)) if within > 0 else 1.0


def effective_samples(trace: Floats) -> float:
    """Return the effective size of a trace (chains, sweeps), by Geyer's initial sequence."""
    halves = _halves(trace)
    within, total = _variances(halves)
    if within <= 0:
        return float(halves.size)
    length = halves.shape[1]
    spectrum = np.fft.rfft(halves - halves.mean(axis=1, keepdims=True), 2 * length)
    covariance = np.fft.irfft(np.abs(spectrum) ** 2)[:, :length].mean(axis=0) / (length - 1)
    correlation = 1 - (within - covariance) / total
    in_twos = correlation[: length // 2 * 2].reshape(-1, 2).sum(axis=1)
    time = 2 * np.minimum.accumulate(in_twos).clip(0).sum() - 1
    return float(halves.size / max(time, 1))


def _halves(trace: Floats) -> Floats:
    half = trace.shape[1] // 2
    return np.concatenate([trace[:, :half], trace[:, -half:]]) - float(trace[0, 0])


def _variances(halves: Floats) -> tuple[float, float]:
    within = halves.var(axis=1, ddof=1).mean()
    return float(within), float(halves.var(axis=1).mean() + halves.mean(axis=1).var(ddof=1))
