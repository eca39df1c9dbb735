"""A model's geoms as meshes, materials and instances."""

import logging
from collections.abc import Collection
from typing import Any

import numpy as np
from mujoco import MjModel, mjtGeom, mjtTexture
from mujoco import mjtTextureRole as Role
from numpy.typing import ArrayLike, NDArray

from .._crowds import Instances
from .._scene import Scene
from . import _cubes
from ._shapes import NORMAL, POSITION, UNIT, UV, Triangles, half_sides, has_uvs, triangles_of

_UNSET_RGBA = (0.5, 0.5, 0.5, 1)  # a geom that has this takes its material's


def linear(srgb: ArrayLike) -> NDArray[np.float64]:
    """MuJoCo shows its colours as they are, so they are sRGB."""
    values = np.clip(np.asarray(srgb, np.float64), 0, 1)
    return np.where(values <= 0.04045, values / 12.92, ((values + 0.055) / 1.055) ** 2.4)


def texels(model: MjModel, texture: int) -> NDArray[np.uint8]:
    """With 4 channels."""
    shape = model.tex_height[texture], model.tex_width[texture], model.tex_nchannel[texture]
    given = model.tex_data[model.tex_adr[texture] :][: np.prod(shape)].reshape(shape)
    pixels = np.full((*shape[:2], 4), 255, np.uint8)
    pixels[..., : max(shape[2], 3)] = given if shape[2] > 2 else given[..., :1]
    return pixels


def _is_encoded(model: MjModel, texture: int) -> bool:
    """MuJoCo keeps a KTX file as it is, in one row."""
    return bool(model.tex_nchannel[texture] == 1 and 1 in (model.tex_height[texture], model.tex_width[texture]))


class _Assets:
    """Makes each mesh, image and material once."""

    def __init__(self, scene: Scene, model: MjModel) -> None:
        self._scene, self._model = scene, model
        self._made: dict[tuple[Any, ...], int] = {}

    def _textures(self, material: int) -> dict[Any, int]:
        """By role."""
        ids = self._model.mat_texid[material] if material >= 0 else []
        return {Role(role): int(id) for role, id in enumerate(ids) if id >= 0 and not _is_encoded(self._model, id)}

    # ---- Meshes

    def _mapped(self, geom: int, triangles: Triangles, texture: int) -> Triangles:
        model, material = self._model, self._model.geom_matid[geom]
        size, uniform, repeat = half_sides(model, geom), model.mat_texuniform[material], model.mat_texrepeat[material]
        if mjtTexture(model.tex_type[texture]) != mjtTexture.mjTEXTURE_2D:
            triangles[..., UNIT] *= np.where(size > 0, size, 1) if uniform else 1
            return _cubes.wrap(triangles, (model.tex_height[texture], model.tex_width[texture]))
        sides = np.where(size[:2] > 0, size[:2], 1)
        if has_uvs(model, geom):
            is_endless = mjtGeom(model.geom_type[geom]) == mjtGeom.mjGEOM_PLANE and min(size[:2]) <= 0
            triangles[..., UV] *= np.where(repeat > 0, repeat, 1) * (sides if uniform else 1)
            triangles[..., UV] -= 0.5 * is_endless
        else:  # projected along Z
            triangles[..., UV] = triangles[..., :2] * (0.5, -0.5) * repeat / (1 if uniform else sides) - 0.5
        return triangles

    def mesh(self, geom: int) -> int:
        model, material = self._model, self._model.geom_matid[geom]
        textures = list(self._textures(material).values())
        key = (
            "mesh",
            model.geom_type[geom],
            model.geom_dataid[geom],
            *model.geom_size[geom],
            material if textures else -1,
        )
        if key not in self._made:
            triangles = triangles_of(model, geom)
            if textures:
                triangles = self._mapped(geom, triangles, textures[0])
            width = UV.stop if textures else NORMAL.stop
            corners = np.ascontiguousarray(triangles[..., :width].reshape(-1, width), np.float32) + np.float32(
                0
            )  # no -0
            rows = corners.view(f"V{corners[0].nbytes}").ravel()
            _, firsts, indices = np.unique(rows, return_index=True, return_inverse=True)
            vertices = corners[firsts]
            uvs = vertices[:, UV] if textures else None
            self._made[key] = self._scene.add_mesh(
                vertices[:, POSITION], indices.reshape(-1, 3), normals=vertices[:, NORMAL], uvs=uvs
            )
        return self._made[key]

    # ---- Materials

    def _image(self, whole: int | None, *channels: tuple[int, int | None]) -> int | None:
        """A texture, or white; with some channels replaced by the first of other textures, and as large as any."""
        ids = [id for id in (whole, *(id for _, id in channels)) if id is not None]
        key = "image", whole, *channels
        if ids and key not in self._made:
            rows, columns = self._model.tex_height[ids].max(), self._model.tex_width[ids].max()

            def resized(id: int) -> NDArray[np.uint8]:
                own = texels(self._model, id)
                return own[np.ix_(np.arange(rows) * len(own) // rows, np.arange(columns) * own.shape[1] // columns)]

            pixels = np.full((rows, columns, 4), 255, np.uint8) if whole is None else resized(whole)
            for channel, id in channels:
                if id is not None:
                    pixels[..., channel] = resized(id)[..., 0]
            self._made[key] = self._scene.add_image(pixels)
        return self._made.get(key)

    def _factors(self, material: int, color: NDArray[np.float64]) -> dict[str, Any]:
        model, of = self._model, self._textures(material).get
        base = self._image(of(Role.mjTEXROLE_RGB, of(Role.mjTEXROLE_RGBA)), (3, of(Role.mjTEXROLE_OPACITY)))
        orm, rough, metal = of(Role.mjTEXROLE_ORM), of(Role.mjTEXROLE_ROUGHNESS), of(Role.mjTEXROLE_METALLIC)
        glow = self._image(of(Role.mjTEXROLE_EMISSIVE))
        roughness, metallic = model.mat_roughness[material], model.mat_metallic[material]
        if roughness < 0:  # Phong's exponent as Beckmann's width, after Walter et al. 2007
            exponent = 128 * max(model.mat_shininess[material], 0)
            roughness = (2 / (exponent + 2)) ** 0.25 if orm is None and rough is None else 1
        emission = max(model.mat_emission[material], 0)
        return {
            "roughness": min(roughness, 1),
            "metallic": min(metallic, 1) if metallic >= 0 else float(orm is not None or metal is not None),
            "specular": np.clip(2 * model.mat_specular[material], 0, 1),
            "emissive": emission * color if glow is None else np.full(3, emission or 1),
            "textures": {
                "base_color": base,
                "metallic_roughness": self._image(orm, (1, rough), (2, metal)),
                "occlusion": self._image(of(Role.mjTEXROLE_OCCLUSION, orm)),
                "normal": self._image(of(Role.mjTEXROLE_NORMAL)),
                "emissive": base if glow is None and emission else glow,
            },
        }

    def material(self, geom: int, color: NDArray[np.float64]) -> int:
        """It is white, and leaves the colour to the instance."""
        material = self._model.geom_matid[geom]
        blends = color[3] < 1 or bool(self._textures(material).keys() & {Role.mjTEXROLE_RGBA, Role.mjTEXROLE_OPACITY})
        key = "material", material, blends, *(color if material >= 0 and self._model.mat_emission[material] else ())
        if key not in self._made:
            factors = self._factors(material, color[:3]) if material >= 0 else {"roughness": 0.42}
            self._made[key] = self._scene.add_material(alpha_mode="blend" if blends else "opaque", **factors)
        return self._made[key]


def _color(model: MjModel, geom: int) -> NDArray[np.float64]:
    rgba, material = model.geom_rgba[geom], model.geom_matid[geom]
    if material >= 0 and tuple(rgba) == _UNSET_RGBA:
        rgba = model.mat_rgba[material]
    return np.append(linear(rgba[:3]), np.clip(rgba[3], 0, 1))


def _warn_of_omissions(model: MjModel) -> None:
    encoded = sum(_is_encoded(model, texture) for texture in range(model.ntex))
    for count, things in ((model.nflex, "flexes"), (model.nskin, "skins"), (encoded, "KTX textures")):
        if count:
            logging.getLogger("visbuf").warning("the model's %s are not drawn; it has %d", things, count)


def add_geoms(scene: Scene, model: MjModel, worlds: int, groups: Collection[int]) -> Instances:
    """An instance for every geom of every world, so that poses need no sorting. Those that never show are a speck."""
    _warn_of_omissions(model)
    assets, colors = _Assets(scene, model), np.reshape([_color(model, geom) for geom in range(model.ngeom)], (-1, 4))
    shown = np.isin(np.clip(model.geom_group, 0, 5), list(groups)) & (colors[:, 3] > 0)
    speck, plain = scene.add_mesh(1e-6 * np.eye(3)), scene.add_material()
    meshes = [assets.mesh(geom) if shown[geom] else speck for geom in range(model.ngeom)]
    materials = [assets.material(geom, colors[geom]) if shown[geom] else plain for geom in range(model.ngeom)]
    instances = scene.add_instances(meshes, world=np.arange(worlds)[:, None], label=np.arange(model.ngeom))
    is_plane = model.geom_type == int(mjtGeom.mjGEOM_PLANE)
    scene.set_instances(instances, visible=shown, casts_shadow=~is_plane, material=materials, color=colors)
    return instances
