# Two agents: one jumps a wall to reach a cone, and the other pushes a box out of its way.
version: 1
look: plain
size: [900, 600]
camera: {position: [0.5, 1.7, 0.5], look_at: [-0.1, 0.1, -2.6], field_of_view: 48}
things:
  jumper: {kind: agent, shape: sphere, color: crimson, face: smile, size: 0.26, at: [1.0, -2.9]}
  helper: {kind: agent, shape: cube, color: royalblue, size: 0.26, at: [-0.75, -3.7]}
  box: {kind: object, shape: cube, color: orange, size: 0.22, at: [-0.75, -2.7]}
  cone: {kind: object, shape: cone, color: purple, size: 0.24, at: [-1.4, -2.9]}
  wall: {kind: wall, color: gray, size: [0.12, 0.3, 1.0], at: [0.2, -2.9]}
expected:
  steps:
    - together:
        - {push: box, who: helper, to: [-0.6, -1.8], speed: 0.8}
        - [{look_at: cone, who: jumper}, {jump_over: wall, who: jumper, speed: 0.8}]
    - {walk_to: cone, who: jumper, speed: 0.8}
