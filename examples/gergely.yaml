# After Gergely and others (1995), drawn from the side. A small disc jumps a wall to reach a large
# one. Then the wall is gone: does it go straight, or does it still jump?
version: 1
type: 2.1
camera: side
size: [540, 300]
things:
  agent: {kind: agent, shape: sphere, color: gold, face: smile, at: [-1.2, 0]}
  goal: {kind: object, shape: sphere, color: crimson, size: 0.32, at: [1.2, 0]}
  wall: {kind: wall, color: "#333333", size: [0.16, 0.5, 2], at: [0, 0]}
familiarization:
  - steps:
      - {jump_over: wall, speed: 0.8}
      - {walk_to: goal, speed: 0.8}
expected:
  things: {wall: null}
  steps:
    - {walk_to: goal, speed: 0.8}
surprising:
  things: {wall: null}
  steps:
    - {walk_to: [-0.44, 0], speed: 0.8}
    - {jump_to: [0.44, 0], height: 0.7}
    - {walk_to: goal, speed: 0.8}
