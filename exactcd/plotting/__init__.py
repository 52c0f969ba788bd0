"""Pictures for papers. They need matplotlib: `pip install 'exactcd[plot]'`."""

from exactcd.plotting.alpha import profiles, ternary
from exactcd.plotting.maps import picture, plane, profile
from exactcd.plotting.partitions import communities, strip
from exactcd.plotting.style import require_destination, save

__all__ = [
    "communities",
    "picture",
    "plane",
    "profile",
    "profiles",
    "require_destination",
    "save",
    "strip",
    "ternary",
]
