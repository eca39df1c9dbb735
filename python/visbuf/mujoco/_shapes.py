"""The triangles of each type of geom, with the texture coordinates that MuJoCo's own renderer gives them."""

from typing import Any, TypeAlias

import numpy as np
from mujoco import MjModel, mjtGeom
from numpy.typing import ArrayLike, NDArray

# Of the shape (N, 3, 11). A cube texture is looked up by the last part, the corner's place on a shape of unit size.
Triangles: TypeAlias = NDArray[np.float64]
POSITION, NORMAL, UV, UNIT = slice(0, 3), slice(3, 6), slice(6, 8), slice(8, 11)

_CREASE = 0.8  # the cosine past which a mesh's corner takes its face's normal


def _corners(position: ArrayLike, normal: ArrayLike, uv: ArrayLike, unit: ArrayLike) -> NDArray[np.float64]:
    corners = np.empty((*np.shape(position)[:-1], UNIT.stop))
    corners[..., POSITION], corners[..., NORMAL], corners[..., UV], corners[..., UNIT] = position, normal, uv, unit
    return corners


def _vectors(*parts: ArrayLike) -> NDArray[np.float64]:
    return np.stack(np.broadcast_arrays(*parts), axis=-1).astype(np.float64)


def _normalized(vectors: NDArray[np.float64]) -> NDArray[np.float64]:
    return np.asarray(vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-300))


def _face_normals(positions: NDArray[Any]) -> NDArray[np.float64]:
    return _normalized(np.cross(positions[:, 1:2] - positions[:, :1], positions[:, 2:] - positions[:, :1]))


def _sheet(grid: NDArray[np.float64]) -> Triangles:
    """Seen from the front, the grid's rows run rightwards and stack upwards. Triangles with no area are left out."""
    low, right, high, left = grid[:-1, :-1], grid[:-1, 1:], grid[1:, 1:], grid[1:, :-1]
    triangles = np.stack([low, right, high, low, high, left], axis=2).reshape(-1, 3, UNIT.stop)
    return np.asarray(triangles[_face_normals(triangles[..., POSITION]).any(axis=(1, 2))])


def _lathe(slices: int, out: Any, up: Any, normal: tuple[Any, Any], v: Any) -> Triangles:
    """Spins an outline of unit size about Z, from the bottom up."""
    u = np.arange(slices + 1) / slices
    x, y = np.cos(2 * np.pi * (u % 1)), np.sin(2 * np.pi * (u % 1))
    out, up, outward, upward, v = (column[:, None] for column in np.broadcast_arrays(out, up, *normal, v))
    points = _vectors(out * x, out * y, up)
    return _sheet(_corners(points, _vectors(outward * x, outward * y, upward), _vectors(u, v), points))


def _dome(slices: int, stacks: int, first: float, last: float) -> Triangles:
    """Of a sphere, between two latitudes in quarter turns."""
    latitudes = np.linspace(first, last, stacks + 1)
    out, up = np.sin((1 - abs(latitudes)) * np.pi / 2), np.sin(latitudes * np.pi / 2)
    return _lathe(slices, out, up, (out, up), np.linspace(1, 0, stacks + 1))


def _tube(slices: int) -> Triangles:
    return _lathe(slices, 1, [-1, 1], (1, 0), [1, 0])


def _scaled(triangles: Triangles, size: NDArray[np.float64]) -> Triangles:
    triangles[..., POSITION] *= size
    triangles[..., NORMAL] = _normalized(triangles[..., NORMAL] / size)
    return triangles


def _cylinder(slices: int, size: NDArray[np.float64]) -> Triangles:
    ends = np.concatenate([_lathe(slices, [0, 1], -1, (0, -1), 0), _lathe(slices, [1, 0], 1, (0, 1), 0)])
    ends[..., UV] = (ends[..., :2] + 1) / 2
    return _scaled(np.concatenate([_tube(slices), ends]), size)


def _capsule(slices: int, stacks: int, size: NDArray[np.float64]) -> Triangles:
    parts = [_scaled(_tube(slices), size)]
    for side in (-1, 1):
        parts.append(_scaled(_dome(slices, stacks, min(side, 0), max(side, 0)), size[0]))
        parts[-1][..., POSITION] += (0, 0, side * size[2])
        parts[-1][..., UNIT] += (0, 0, side)
    return np.concatenate(parts)


def _square(axis: int, side: int) -> Triangles:
    """A face of the box from -1 to 1."""
    across, upward = (other for other in range(3) if other != axis)
    points = np.full((2, 2, 3), float(side))
    points[..., across], points[..., upward] = np.meshgrid([-1, 1], [-1, 1])
    uv = _vectors(1 + points[..., across], 1 - points[..., upward]) / 2
    triangles = _sheet(_corners(points, side * np.eye(3)[axis], uv, points))
    return triangles if (side > 0) == (axis != 1) else triangles[:, ::-1]


def _plane(size: NDArray[np.float64], horizon: float) -> Triangles:
    endless = size[:2] <= 0
    triangles = _scaled(_square(2, 1), np.append(np.where(endless, horizon, size[:2]), 1))
    triangles[..., 2] = 0
    triangles[..., UV] = np.where(endless, triangles[..., :2] * (0.5, -0.5), triangles[..., UV])
    return triangles


def _height_field(model: MjModel, field: int) -> Triangles:
    rows, columns = model.hfield_nrow[field], model.hfield_ncol[field]
    half_x, half_y, top, base = model.hfield_size[field]
    x, y = np.linspace(-half_x, half_x, columns), np.linspace(-half_y, half_y, rows)
    z = top * model.hfield_data[model.hfield_adr[field] :][: rows * columns].reshape(rows, columns).astype(np.float64)
    points = _vectors(x, y[:, None], z)
    slope_y, slope_x = np.gradient(z, y, x)
    surface = _sheet(_corners(points, _normalized(_vectors(-slope_x, -slope_y, 1)), 0, points))
    rim = np.concatenate([points[0], points[:, -1], points[-1, ::-1], points[::-1, 0]])
    foot, middle = _vectors(rim[:, 0], rim[:, 1], -base), np.broadcast_to((0, 0, -base), rim.shape)
    skirt = _sheet(_corners([middle, foot, rim], 0, 0, [middle, foot, rim]))
    skirt[..., NORMAL] = _face_normals(skirt[..., POSITION])
    return np.concatenate([surface, skirt])


def _mesh(model: MjModel, mesh: int) -> Triangles:
    faces = slice(model.mesh_faceadr[mesh], model.mesh_faceadr[mesh] + model.mesh_facenum[mesh])
    points = model.mesh_vert[model.mesh_vertadr[mesh] + model.mesh_face[faces]].astype(np.float64)
    normals = model.mesh_normal[model.mesh_normaladr[mesh] + model.mesh_facenormal[faces]]
    if model.mesh_texcoordadr[mesh] >= 0:
        uvs = model.mesh_texcoord[model.mesh_texcoordadr[mesh] + model.mesh_facetexcoord[faces]]
        return _corners(points, normals, uvs, points)
    flat = _face_normals(points)
    return _corners(points, np.where((normals * flat).sum(-1, keepdims=True) < _CREASE, flat, normals), 0, points)


def half_sides(model: MjModel, geom: int) -> NDArray[np.float64]:
    kind, size = mjtGeom(model.geom_type[geom]), np.array(model.geom_size[geom])
    if kind == mjtGeom.mjGEOM_SPHERE:
        return size[[0, 0, 0]]
    return size[[0, 0, 1]] if kind in (mjtGeom.mjGEOM_CAPSULE, mjtGeom.mjGEOM_CYLINDER) else size


def has_uvs(model: MjModel, geom: int) -> bool:
    if mjtGeom(model.geom_type[geom]) in (mjtGeom.mjGEOM_MESH, mjtGeom.mjGEOM_SDF):
        return bool(model.mesh_texcoordadr[model.geom_dataid[geom]] >= 0)
    return bool(mjtGeom(model.geom_type[geom]) != mjtGeom.mjGEOM_HFIELD)


def triangles_of(model: MjModel, geom: int) -> Triangles:
    size, slices, stacks = half_sides(model, geom), model.vis.quality.numslices, model.vis.quality.numstacks
    match mjtGeom(model.geom_type[geom]):
        case mjtGeom.mjGEOM_PLANE:
            return _plane(size, 2 * model.vis.map.zfar * model.stat.extent)
        case mjtGeom.mjGEOM_HFIELD:
            return _height_field(model, model.geom_dataid[geom])
        case mjtGeom.mjGEOM_SPHERE | mjtGeom.mjGEOM_ELLIPSOID:
            return _scaled(_dome(slices, stacks, -1, 1), size)
        case mjtGeom.mjGEOM_CAPSULE:
            return _capsule(slices, max(stacks // 2, 1), size)
        case mjtGeom.mjGEOM_CYLINDER:
            return _cylinder(slices, size)
        case mjtGeom.mjGEOM_BOX:
            return _scaled(np.concatenate([_square(axis, side) for axis in range(3) for side in (-1, 1)]), size)
    return _mesh(model, model.geom_dataid[geom])
