"""The calls that take arrays, and what is in which world. Nothing here needs a device."""

import numpy as np
import pytest

import visbuf

TRIANGLE = np.array([[0, 0, 0], [1, 0, 0], [0, 1, 0]], np.float32)
QUARTER_TURN = np.array([[0, -1, 0], [1, 0, 0], [0, 0, 1]])  # about Z


class Foreign:
    """Another library's array, which offers nothing but DLPack."""

    def __init__(self, values):
        array = np.asarray(values)
        self.__dlpack__, self.__dlpack_device__ = array.__dlpack__, array.__dlpack_device__


@pytest.fixture
def scene():
    scene = visbuf.Scene()
    scene.add_mesh(TRIANGLE)
    return scene


def read(scene, handles, field="transform"):
    values = np.array([getattr(scene.instance(handle), field) for handle in handles.flat])
    return values.reshape(handles.shape + values.shape[1:])


def matrices(positions, turn=QUARTER_TURN):
    result = np.tile(np.eye(4), (*np.shape(positions)[:-1], 1, 1))
    result[..., :3, :3], result[..., :3, 3] = turn, positions
    return result


@pytest.mark.parametrize("dtype", [np.float16, np.float32, np.float64, np.int32])
@pytest.mark.parametrize("wrap", [np.asarray, np.asfortranarray, Foreign, np.ndarray.tolist])
def test_every_form_of_a_pose_gives_the_same_transform(scene, dtype, wrap):
    positions = np.arange(18).reshape(2, 3, 3)
    wanted = matrices(positions, QUARTER_TURN * (2, 3, -1))
    handles = scene.add_instances(0, world=[[0], [1]], label=[5, 6, 7])
    for given in (
        {"transforms": wanted},
        {"transforms": wanted[..., :3, :]},
        {"positions": positions, "rotations": wanted[..., :3, :3]},
        {"positions": positions, "rotations": QUARTER_TURN.ravel(), "scales": [[2, 3, -1]] * 3},
        {"positions": positions, "quaternions": (3, 0, 0, 3), "scales": (2, 3, -1)},
    ):
        scene.move_instances(handles, np.eye(4))
        scene.move_instances(handles, **{name: wrap(np.asarray(values, dtype)) for name, values in given.items()})
        np.testing.assert_allclose(read(scene, handles), wanted, atol=1e-14)
    assert read(scene, handles, "world").tolist() == [[0] * 3, [1] * 3]
    assert read(scene, handles, "label").tolist() == [[5, 6, 7]] * 2


def test_slices_of_handles_and_poses_and_lists_of_instances_move(scene):
    state = np.arange(28.0).reshape(4, 7)
    handles = scene.add_instances([0] * 8)
    scene.move_instances(handles[::2], positions=state[::-1, :3])
    scene.move_instances(handles[1::2], positions=state[:, 4:])
    scene.move_instances(scene.instances[:1], positions=(9, 9, 9), scales=2)
    scene.move_instances([], np.zeros((0, 4, 4)))
    assert read(scene, handles)[:, 0, 3].tolist() == [9, 4, 14, 11, 7, 18, 0, 25]
    assert (scene.info.lower, scene.info.upper) == ([0, 1, 2], [26, 27, 27])


@pytest.mark.parametrize("world", [None, [0, 1, 2]])
@pytest.mark.parametrize(
    "bad",
    [{"positions": (np.nan, 0, 0)}, {"positions": (0, 1e300, 0)}, {"quaternions": (0, 0, 0, 0)}, {"scales": np.inf}],
)
def test_a_pose_that_is_not_finite_hides_its_instance_alone_for_a_while(scene, caplog, world, bad):
    handles = scene.add_instances(0, positions=[(0, 0, 0), (50, 0, 0), (2, 0, 0)], world=world)
    poses = {"positions": np.zeros((3, 3)), "quaternions": np.eye(4)[[0, 0, 0]], "scales": np.ones((3, 3))}
    for name, value in bad.items():
        poses[name][1] = value
    for _ in range(2):
        scene.move_instances(handles, **poses)
    assert [record.message[-3:] for record in caplog.records] == ["[1]"]
    assert read(scene, handles, "lost").tolist() == [False, True, False]
    assert read(scene, handles, "visible").all()
    assert scene.info.upper == [1, 1, 0]
    scene.move_instance(handles[1], matrices((50, 0, 0), np.eye(3)))
    assert not scene.instance(handles[1]).lost
    assert scene.info.upper == [51, 1, 0]


def test_a_call_that_fails_changes_nothing(scene):
    handles = scene.add_instances([0, 0, 0])
    poses = matrices(np.ones((3, 3)))
    transposed = np.stack([poses[0], poses[1], poses[2].T])
    scene.remove_instances(stale := scene.add_instances([0]))
    with_stale = np.concatenate([handles[:2], stale])
    for message, call in {
        "matrix 2 .* transposed": lambda: scene.move_instances(handles, transposed),
        "item 2: .* removed": lambda: scene.move_instances(with_stale, poses),
        "item 2: instance": lambda: scene.remove_instances(with_stale),
        r"\(2,\) transforms for \(3,\)": lambda: scene.move_instances(handles, poses[:2]),
        "must end in": lambda: scene.move_instances(handles, np.eye(3)),
        "either as matrices": lambda: scene.move_instances(handles, poses, positions=(0, 0, 0)),
        "not both": lambda: scene.move_instances(handles, quaternions=(1, 0, 0, 0), rotations=np.eye(3)),
        "give transforms": lambda: scene.move_instances(handles),
        "item 1: there is no mesh 9": lambda: scene.add_instances([0, 9]),
        "no world 2097152": lambda: scene.add_instances(0, world=[0, 1 << 21]),
        "world takes integers": lambda: scene.add_instances(0, world=-1),
        "item 2: .* colour": lambda: scene.set_instances(handles, color=[(0, 0, 0), (0, 0, 0), (2, 0, 0)]),
        "no material 7": lambda: scene.set_instances(handles, material=[0, 0, 7], color=(0, 0, 0)),
        "instances are an array": lambda: scene.move_instances(np.arange(3), poses),
    }.items():
        with pytest.raises((ValueError, TypeError, visbuf.Error), match=message):
            call()
        assert scene.info.instances == 3
        assert (read(scene, handles) == np.eye(4)).all()
        assert (read(scene, handles, "color") == 1).all()


def test_styles_broadcast_and_the_rest_stays(scene):
    handles, red = scene.add_instances(np.zeros((2, 2), int), label=3), scene.add_material((1, 0, 0))
    scene.set_instances(handles, color=(0, 0, 0, 0.5), visible=Foreign([True, False]), parameters=[[[1]], [[2]]])
    scene.set_instances(handles, color=[[(1, 0, 0)], [(0, 1, 0)]], material=[red, visbuf.NONE], world=[[4], [5]])
    last = scene.instance(handles[1, 1])
    assert (last.color, last.visible, last.material, last.label, last.world) == ([0, 1, 0, 0.5], False, None, 3, 5)
    assert last.parameters == [2, 0, 0, 0]
    assert scene.instance(handles[0, 0]).material == red
    scene.set_instances(handles, material=None, world=None)
    assert read(scene, handles, "material").tolist() == read(scene, handles, "world").tolist() == [[None] * 2] * 2


def test_joints_are_set_for_many(scene, caplog):
    skinned = scene.add_mesh(TRIANGLE, joints=[[0], [1], [1]], weights=np.ones((3, 1)))
    handles = scene.add_instances(skinned, world=[0, 1, 2])
    joints = matrices(np.arange(18.0).reshape(3, 2, 3))
    joints[2, 1, 0, 0] = np.nan
    scene.pose_instances(handles, joints)
    assert np.array_equal([joint.matrix for joint in scene.joints(handles[1])], joints[1])
    assert read(scene, handles, "lost").tolist() == [False, False, True]
    assert "[2]" in caplog.text
    scene.pose_instances(handles, positions=np.zeros((2, 3)))
    assert not read(scene, handles, "lost").any()
    with pytest.raises(ValueError, match="has 2 joints, not 1"):
        scene.pose_instances(handles, joints[:, :1])


def test_lights_and_cameras_are_set_for_many(scene):
    lights = scene.add_lights("spot", [1, 2, 3], angles=[(0, 10), (0, 20), (5, 30)], world=[0, 1, 2])
    scene.set_lights(lights[1:], position=Foreign([(1.0, 2, 3), (4, 5, 6)]), world=[7, visbuf.NONE])
    assert [(light.intensity, light.position[0], light.world) for light in map(scene.light, lights)] == [
        (1, 0, 0),
        (2, 1, 7),
        (3, 4, None),
    ]
    assert scene.light(lights[2]).angles == pytest.approx((5, 30))
    with pytest.raises(ValueError, match="item 2"):
        scene.set_lights(lights, intensity=[9, 9, -1])
    assert scene.light(lights[0]).intensity == 1
    numbers = [scene.add_camera(visbuf.look_at((0, 0, 1), (0, 0, 0))) for _ in range(2)]
    scene.set_cameras(numbers, visbuf.look_at(Foreign([(1.0, 0, 0), (2, 0, 0)]), (0, 0, 0)))
    assert scene.camera(1)["eye"].tolist() == [2, 0, 0]


def test_a_placement_is_in_one_world(scene):
    part = visbuf.Scene()
    part.add_instance(part.add_mesh(TRIANGLE), world=9)
    part.add_light("directional", 1e5)
    model = scene.add_model(part)
    own, shared = scene.place(model, world=3), scene.place(model)
    assert [scene.instance(each.instances[0]).world for each in (own, shared)] == [3, None]
    assert [scene.light(each.lights[0]).world for each in (own, shared)] == [3, None]
    scene.remove_instance(shared)
    assert scene.world_exposure(3) < scene.exposure == 0


def test_an_export_has_what_world_0_sees(scene, tmp_path):
    scene.add_instances(0, positions=[(0, 0, 0), (1, 0, 0), (9, 0, 0), (np.nan, 0, 0)], world=[0, visbuf.NONE, 1, 0])
    scene.add_lights("point", 1, world=[0, visbuf.NONE, 1])
    scene.export(tmp_path / "first.glb")
    info = visbuf.Scene.load(tmp_path / "first.glb").info
    assert (info.instances, info.lights, info.upper) == (2, 2, [2, 1, 0])


def test_the_generated_worlds_differ_and_move_with_time():
    scene = visbuf.Scene.load("demo:worlds:3")
    assert scene.info.triangles // 3 == pytest.approx(100_000, rel=0.02)
    assert [scene.camera(world=world)["eye"].tolist() for world in range(3)] == [[1.1, 0.8, 0.7]] * 3
    bodies = np.array(scene.instances[:-1], object)

    def poses_at(seconds):
        scene.set_time(seconds)
        return np.reshape([scene.instance(tuple(body)).transform for body in bodies], (3, 14, 16))

    first = poses_at(0)
    assert (first[0] != first[1]).any(axis=-1).all()
    assert (first != poses_at(1 / 60)).any(axis=-1).all()
    assert (first == poses_at(scene.info.duration)).all()
