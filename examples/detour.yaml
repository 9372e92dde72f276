# Drawn from above, where no wall can be jumped. The agent goes round a long wall to its goal.
# Then the wall has a doorway: does it go through, or still go round?
version: 1
type: 2.4
camera: above
size: [480, 360]
things:
  agent: {kind: agent, shape: sphere, color: royalblue, heading: 90, at: [-1.2, 0]}
  goal: {kind: object, shape: cube, color: orange, at: [1.2, 0]}
  wall: {kind: wall, color: dimgray, size: [0.1, 0.5, 1.9], at: [0, -0.1]}
familiarization:
  - steps: &round
      - {walk_to: [-0.17, 1], speed: 0.9}
      - {walk_to: [0.17, 1], speed: 0.9}
      - {walk_to: goal, speed: 0.9}
expected:
  things: &open {wall: {kind: door, width: 0.6}}
  steps:
    - {walk_to: goal, speed: 0.9}
surprising:
  things: *open
  steps: *round
