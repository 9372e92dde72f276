"""How a shape may move, and what carries it."""
