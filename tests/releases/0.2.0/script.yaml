version: 1
name: 12
type: 2.1
size: [420, 280]
camera: {position: [0, 1.5, 1], look_at: [0, 0.2, -2.5], field_of_view: 60}
things:
  agent: {kind: agent, shape: sphere, face: smile, at: [0.5, -2.5], size: 0.25}
  ball: &ball {kind: object, shape: sphere, color: "#ff5722", at: [-0.6, -2.5]}
  cone: {<<: *ball, shape: cone, color: [0x20, 200, 0], at: [-.6, -3], heading: 30}
  wall: {kind: wall, size: [0.1, 0.2, 1], at: [0, -2.5], transparent: yes}
familiarization:
  steps: [drop_in: wall, {jump_over: wall, speed: 3}]
expected:
  things: {wall: null}
  steps:
    - together: [{walk to: ball, speed: 3}, [wait: 0.1, vanish: cone]]
surprising:
  things: {wall: {transparent: off}, cone: ~}
  steps: [{push: ball, to: [-0.9, -2.5], speed: 4}]
