# A wall drops in front of the agent, and then its ball rolls to the other side of a partition.
# Does it look where it last saw the ball? Rate it with --model popki. For the true-belief control,
# make the wall `transparent: true` and swap the two tests.
version: 1
type: 6.3
size: [540, 360]
camera: {position: [0, 2.3, 0], look_at: [0, 0.2, -3]}
things:
  agent: {kind: agent, shape: cube, at: [0, -4.2]}
  ball: {kind: object, shape: sphere, color: orange, at: [0.7, -2.7]}
  wall: {kind: wall, size: [1.2, 0.32, 0.08], at: [0, -3.5]}
  partition: {kind: wall, color: tan, size: [0.08, 0.32, 0.8], at: [0, -2.85]}
familiarization:
  - steps:
      - look_at: ball
      - drop_in: wall
      - {walk_to: [0.8, -3.7], speed: 0.8}
      - {walk_to: ball, speed: 0.8}
expected:
  steps:
    - look_at: ball
    - drop_in: wall
    - {roll: ball, to: [0, -2.1], speed: 1.2}
    - {roll: ball, to: [-0.7, -2.7], speed: 1.2}
    - {walk_to: [0.8, -3.7], speed: 0.8}
    - {walk_to: [0.7, -2.9], speed: 0.8}
surprising:
  steps:
    - look_at: ball
    - drop_in: wall
    - {roll: ball, to: [0, -2.1], speed: 1.2}
    - {roll: ball, to: [-0.7, -2.7], speed: 1.2}
    - {walk_to: [-0.8, -3.7], speed: 0.8}
    - {walk_to: ball, speed: 0.8}
