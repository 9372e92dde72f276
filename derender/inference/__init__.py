"""`derender infer` from files and videos, and its figure. The models are in `reasoning`."""
