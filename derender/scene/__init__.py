"""A scene as plain data. The fit returns these types, and the generator draws them."""

from derender.scene.types import Body, Color, Scene

__all__ = ["Body", "Color", "Scene"]
