"""Statistics, threshold laws and the planner."""

from explorer.testers.planner import confirmed, plan
from explorer.testers.planning.method import ALPHA, Method
from explorer.testers.planning.search import MAX_RHO, MAX_ROWS, Search
from explorer.testers.proof.proof import PROVABLE, Bounds, Proof
from explorer.testers.properties.base import Labelled, Property, is_sparse
from explorer.testers.properties.registry import METHOD_TITLES, METHODS, OPTIONS, PROPERTIES, property_named
from explorer.testers.results import Look, Stage, TooFewRows, Verdict
from explorer.testers.statistic import CellStatistic, Domain, Scores
from explorer.testers.stopping import Distance, Glance, Interval
from explorer.testers.tester import Tester, check_tester
from explorer.testers.thresholds import CriticalValue, FixedThreshold, RandomThreshold, ThresholdLaw
