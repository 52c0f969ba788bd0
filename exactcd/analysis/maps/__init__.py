"""Where in the parameter space each partition is optimal."""

from exactcd.analysis.maps.entry import map
from exactcd.analysis.maps.result import Face, ParameterMap

__all__ = ["Face", "ParameterMap", "map"]
