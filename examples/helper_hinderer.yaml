# After Hamlin and others (2007). One agent clears a doorway for a traveller, and another blocks it.
# Which does the traveller then approach? Rate it with surprise, or see the intentions with infer.
version: 1
type: 8.1
size: [540, 360]
camera: {position: [0, 2.3, 0], look_at: [0, 0.2, -3]}
things:
  traveller: {kind: agent, shape: sphere, color: crimson, at: [-1.2, -3]}
  helper: {kind: agent, shape: cube, color: royalblue, at: [-0.1, -3.8]}
  hinderer: {kind: agent, shape: cone, color: limegreen, at: [-0.3, -2]}
  ball: {kind: object, shape: sphere, color: darkviolet, at: [1.2, -3]}
  box: {kind: object, shape: cube, color: orange, size: 0.26, at: [0.15, -3]}
  far_wall: {kind: wall, size: [0.08, 0.25, 0.7], at: [0.35, -3.6]}
  near_wall: {kind: wall, size: [0.08, 0.25, 0.7], at: [0.35, -2.4]}
familiarization:
  - things: {hinderer: null}
    steps:
      - {walk_to: [-0.8, -3], who: traveller}
      - {push: box, who: helper, to: [0.15, -2.3]}
      - {walk_to: ball, who: traveller}
  - things: {helper: null, box: {at: [0.15, -2.4]}}
    steps:
      - {walk_to: [-0.8, -3], who: traveller}
      - {push: box, who: hinderer, to: [0.15, -3]}
      - {walk_to: [-0.2, -3], who: traveller}
expected:
  things: &choice
    traveller: {at: [0, -2.5]}
    helper: {at: [0.9, -3.4]}
    hinderer: {at: [-0.9, -3.4]}
    ball: null
    box: null
    far_wall: null
    near_wall: null
  steps:
    - {walk_to: helper, who: traveller}
surprising:
  things: *choice
  steps:
    - {walk_to: hinderer, who: traveller}
