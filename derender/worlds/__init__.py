"""What is known of a kind of scene before it is seen: priors, what is out of view, and names."""

from typing import Literal

WorldName = Literal["auto", "agent", "generic", "above", "side"]
