"""Assertions on random samples."""

import numpy as np
import scipy.stats


def assert_same_law(first, second):
    first, second = np.round(first, 7), np.round(second, 7)
    assert np.std(first) > 0
    assert scipy.stats.ks_2samp(first, second, method="asymp").pvalue > 1e-3
    assert scipy.stats.ttest_ind(first, second).pvalue > 1e-3
    assert scipy.stats.levene(first, second).pvalue > 1e-3
