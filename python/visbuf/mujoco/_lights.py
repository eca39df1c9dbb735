"""A model's lights, headlight and sky box, as physical lights that give about the brightness of MuJoCo's own."""

import logging
from typing import Any

import numpy as np
from mujoco import MjData, MjModel, mjtLightType, mjtTexture
from numpy.typing import NDArray

from .._materials import LightType
from .._scene import Scene
from ._cubes import panorama
from ._geoms import linear, texels

_KINDS: dict[int, LightType] = {
    int(mjtLightType.mjLIGHT_SPOT): "spot",
    int(mjtLightType.mjLIGHT_DIRECTIONAL): "directional",
    int(mjtLightType.mjLIGHT_POINT): "point",
}
_AMBIENT_WITHOUT_LIGHTS = 0.3
_HEADLIGHT_SHARE = 2 / 3  # the mean cosine over what is seen of a ball
_TOP_LIGHT = 0.75  # how much brighter it is overhead, so that shapes show as they do under a headlight
_AXES = np.array([(0, 0, -1), (0, 0, 1), (1, 0, 0), (-1, 0, 0), (0, 1, 0), (0, -1, 0)])


def _intensity(model: MjModel, rest: MjData, light: int) -> float:
    """A Phong light of 1 shows a white surface as white, which takes π lux. A lamp does so in the model's middle."""
    if model.light_intensity[light] > 0:
        return float(model.light_intensity[light])
    if _KINDS[model.light_type[light]] == "directional":
        return np.pi
    distance = max(np.linalg.norm(rest.light_xpos[light] - model.stat.center), model.stat.extent / 2)
    return float(np.pi * distance**2 / max(model.light_attenuation[light] @ (1, distance, distance**2), 1e-6))


def _cone(model: MjModel, light: int) -> tuple[float, float]:
    outer = float(np.clip(model.light_cutoff[light], 0.01, 90))
    if model.light_intensity[light] > 0:
        return outer * (1 - np.clip(model.light_softness[light], 0, 1)), outer
    return 0 if model.light_exponent[light] > 0 else outer, outer


def add_lights(scene: Scene, model: MjModel, rest: MjData, worlds: int, moves: NDArray[np.bool_]) -> dict[int, Any]:
    """The numbers of each light that is on: one for all worlds, or one for each if it moves."""
    numbers = {}
    for light in np.flatnonzero(model.light_active).tolist():
        if model.light_type[light] not in _KINDS:
            logging.getLogger("visbuf").warning("light %d is an image, and is left out; see set_environment", light)
            continue
        numbers[light] = scene.add_lights(
            _KINDS[model.light_type[light]],
            _intensity(model, rest, light),
            position=rest.light_xpos[light],
            direction=rest.light_xdir[light],
            color=np.maximum(model.light_diffuse[light], 0),
            angles=_cone(model, light),
            world=np.arange(worlds) if moves[light] else None,
        )
    return numbers


def _fill(model: MjModel) -> NDArray[np.float64]:
    """The light from all around. The headlight is part of it, so that all cameras of a world see one lighting."""
    head, active = model.vis.headlight, model.light_active.astype(bool)
    if not head.active and not active.any():
        return np.full(3, _AMBIENT_WITHOUT_LIGHTS)
    fill = model.light_ambient[active].sum(axis=0) + bool(head.active) * (
        head.ambient + _HEADLIGHT_SHARE * head.diffuse
    )
    return np.asarray(np.maximum(fill, 0), np.float64)


def add_surroundings(scene: Scene, model: MjModel) -> bool:
    """Comes after the lights. Returns whether there is a sky box to show."""
    fill, skies = _fill(model), np.flatnonzero(model.tex_type == int(mjtTexture.mjTEXTURE_SKYBOX))
    if not len(skies):
        levels = 1 + _TOP_LIGHT * np.cos(np.pi * (np.arange(16) + 0.5) / 16)
        scene.set_environment(np.full((16, 32, 3), levels[:, None, None] * fill, np.float32))
        return False
    sky = panorama(texels(model, skies[0]))
    scene.set_environment(sky)
    # A dark sky does not darken MuJoCo's pictures, so six lights make up for it. They stay below any sun.
    step = max(len(sky) // 32, 1)
    lacking = np.maximum(fill - linear(sky[::step, ::step] / 255).mean(axis=(0, 1)), 0)
    if lacking.any():
        suns = [light.intensity for light in map(scene.light, scene.lights) if light.kind == "directional"]
        intensity = min(np.pi / 1.5, 0.99 * max(suns, default=np.pi))  # 1.5 is the mean of |x| + |y| + |z|
        scene.add_lights("directional", intensity, direction=_AXES, color=lacking * np.pi / 1.5 / intensity)
    return True
