"""How well probabilities of trust match the truth. Distrust, the rarer, is the class sought."""

import numpy as np

from graphtrust.evidence.arrays import Bools, Floats

BINS = 10
RECALLS = np.arange(1, 101) / 100


def measure(trusts: Bools, probability: Floats) -> dict[str, float]:
    """Return PR-AUC, F1 (at one half), ROC-AUC and calibration error; NaN where undefined."""
    from sklearn.metrics import average_precision_score, f1_score, roc_auc_score

    both = trusts.any() and not trusts.all()
    return {
        "pr_auc": float(average_precision_score(~trusts, -probability)) if both else np.nan,
        "f1": float(f1_score(~trusts, probability < 0.5, zero_division=np.nan)),
        "roc_auc": float(roc_auc_score(trusts, probability)) if both else np.nan,
        "calibration_error": calibration_error(trusts, probability),
    }


def calibration_error(trusts: Bools, probability: Floats) -> float:
    """Return the mean gap between probability and outcome, over ten bins of equal width."""
    bins = np.minimum(probability * BINS, BINS - 1).astype(int)
    return float(np.abs(np.bincount(bins, probability - trusts)).sum() / len(trusts))


def precisions(trusts: Bools, probability: Floats) -> Floats:
    """Return the precision for distrust where each of `RECALLS` is first reached."""
    from sklearn.metrics import precision_recall_curve

    if trusts.all():
        return np.full(len(RECALLS), np.nan)
    precision, recall, _ = precision_recall_curve(~trusts, -probability)
    return np.asarray(precision[::-1][np.searchsorted(recall[::-1], RECALLS)])
