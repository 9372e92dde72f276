# After Spelke and others (1992). A ball rolls behind a screen, towards a wall that shows over its
# top. When the screen falls, on which side of the wall is it? Rate it with --model physics.
version: 1
type: 7.4
size: [540, 360]
camera: {position: [0.2, 1.0, 0.2], look_at: [0, 0.2, -3]}
things:
  ball: {kind: object, shape: sphere, color: orange, at: [1.4, -3]}
  wall: {kind: wall, size: [0.08, 0.85, 0.6], at: [0, -3.1]}
  screen: {kind: screen, size: [1.3, 0.6, 0.02], at: [0, -2.7]}
expected:
  steps:
    - {roll: ball, to: [0.14, -3], speed: 1}
    - topple: screen
    - wait: 0.7
surprising:
  steps:
    - {roll: ball, to: [-0.4, -3], speed: 1}
    - topple: screen
    - wait: 0.7
