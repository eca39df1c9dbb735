"""Draws any number of worlds of one `mujoco.MjModel`. Z is up. It needs the package `mujoco`, 3.12 or later."""

from ._renderer import Renderer

__all__ = ["Renderer"]
