"""Teaches a small network where a robot's fingertip is, from pictures that are drawn anew for every step.

It needs `torch` and `mujoco`. With a GPU, neither poses nor pictures visit the host:

    python examples/pytorch/locate.py [--worlds 1024] [--steps 400]
"""

import argparse

import mujoco
import numpy as np
import torch

import visbuf.mujoco

ARM = """
<mujoco>
  <worldbody>
    <light type="directional" dir="-.3 .4 -1"/>
    <camera name="above" pos="0 -1.1 1.6" xyaxes="1 0 0  0 1.6 1.1"/>
    <geom type="plane" size="2 2 1" rgba=".4 .45 .5 1"/>
    <body pos="0 0 .1">
      <joint axis="0 0 1"/>
      <geom type="capsule" fromto="0 0 0  .35 0 0" size=".05" rgba=".9 .9 .9 1"/>
      <body pos=".35 0 0">
        <joint axis="0 0 1"/>
        <geom type="capsule" fromto="0 0 0  .3 0 0" size=".04" rgba=".9 .9 .9 1"/>
        <geom name="tip" pos=".3 0 0" size=".06" rgba="1 .3 .1 1"/>
      </body>
    </body>
  </worldbody>
</mujoco>
"""


def simulate(model: mujoco.MjModel, count: int, device: str) -> tuple[torch.Tensor, torch.Tensor]:
    """Stands in for a simulator on the GPU: `geom_xpos` and `geom_xmat` at random joint angles."""
    data, positions, rotations = mujoco.MjData(model), [], []
    for angles in np.random.default_rng(0).uniform(-np.pi, np.pi, (count, model.nq)):
        data.qpos = angles
        mujoco.mj_kinematics(model, data)
        positions.append(data.geom_xpos.astype(np.float32))
        rotations.append(data.geom_xmat.astype(np.float32))
    return torch.tensor(np.array(positions), device=device), torch.tensor(np.array(rotations), device=device)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--worlds", type=int, default=1024)
    parser.add_argument("--steps", type=int, default=400)
    options = parser.parse_args()
    device = "cuda" if torch.cuda.is_available() else "cpu"
    torch.manual_seed(0)

    model = mujoco.MjModel.from_xml_string(ARM)
    positions, rotations = simulate(model, 50_000, device)
    renderer = visbuf.mujoco.Renderer(
        model, options.worlds, (64, 64), arrays="auto", samples=1, ambient_occlusion=False
    )

    network = torch.nn.Sequential(
        *(torch.nn.Conv2d(3, 16, 4, 4), torch.nn.ReLU(), torch.nn.Conv2d(16, 32, 4, 2), torch.nn.ReLU()),
        *(torch.nn.Flatten(), torch.nn.Linear(32 * 7 * 7, 64), torch.nn.ReLU(), torch.nn.Linear(64, 2)),
    ).to(device)
    optimizer = torch.optim.Adam(network.parameters(), 2e-3)
    for step in range(options.steps + 1):
        chosen = torch.randint(len(positions), (options.worlds,), device=device)
        renderer.move(positions[chosen], rotations[chosen])
        pictures = torch.from_dlpack(renderer.render("above")["color"])  # (worlds, 64, 64, 4), uncopied

        guesses = network(pictures[..., :3].permute(0, 3, 1, 2) / 255 - 0.5)
        miss = (guesses - positions[chosen, model.geom("tip").id, :2]).norm(dim=1).mean()
        optimizer.zero_grad()
        miss.backward()
        optimizer.step()
        if step % 50 == 0:
            print(f"step {step:4}: the guesses miss by {100 * miss.item():.1f} cm")


if __name__ == "__main__":
    main()
