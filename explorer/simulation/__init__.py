"""Distribution families, samplers, repeated runs and their estimates."""

from explorer.simulation.cache import Cache, digest
from explorer.simulation.estimates import Estimate, Rates, mean_estimate
from explorer.simulation.prediction import Prediction, predicted_rates
from explorer.simulation.runs import MOST_SIMULATED_RUNS, Runs, simulate
from explorer.simulation.sweeps import SCOUTING_RUNS, Curve, Point, Truths
from explorer.simulation.truths.paths import Truth, TruthPath
