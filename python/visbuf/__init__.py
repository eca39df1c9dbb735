"""A visibility-buffer renderer: scenes and cameras in, NumPy arrays out."""

from . import _core
from ._cameras import Cameras, Matrices, camera_matrices, from_opencv, from_opengl, look_at
from ._images import save_image
from ._native import FRONT_FACE, NONE
from ._renderer import Batch, Device, Output, Renderer
from ._reports import Error
from ._scene import Draw, Instance, Scene, SceneInfo

__version__ = _core.VERSION
__all__ = [
    "FRONT_FACE",
    "NONE",
    "Batch",
    "Cameras",
    "Device",
    "Draw",
    "Error",
    "Instance",
    "Matrices",
    "Output",
    "Renderer",
    "Scene",
    "SceneInfo",
    "camera_matrices",
    "from_opencv",
    "from_opengl",
    "look_at",
    "save_image",
]
