"""Where in the parameter space each partition is optimal."""

from exactcd.analysis.maps.best_alpha import BestAlpha
from exactcd.analysis.maps.entry import map
from exactcd.analysis.maps.grid import AlphaGrid
from exactcd.analysis.maps.result import Face, ParameterMap
from exactcd.analysis.maps.surds import Surd

__all__ = ["AlphaGrid", "BestAlpha", "Face", "ParameterMap", "Surd", "map"]
