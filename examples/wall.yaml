# The agent jumps a tall wall to reach its goal. Then the wall is low: does it still jump high?
version: 1
type: 2.3
camera: one_goal
size: [540, 360]
things:
  agent: {kind: agent, shape: sphere, at: [0.9, -2.5]}
  goal: {kind: object, shape: cone, color: orange, at: [-1.3, -2.5]}
  wall: {kind: wall, size: [0.1, 0.7, 3], at: [-0.1, -2.5]}
familiarization:
  - steps:
      - look_at: goal
      - drop_in: wall
      - jump_over: wall
      - walk_to: goal
expected:
  things:
    wall: {size: [0.1, 0.15, 3]}
  steps:
    - look_at: goal
    - drop_in: wall
    - jump_over: wall
    - walk_to: goal
surprising:
  things:
    wall: {size: [0.1, 0.15, 3]}
  steps:
    - look_at: goal
    - drop_in: wall
    - {jump_over: wall, height: 1.0}
    - walk_to: goal
