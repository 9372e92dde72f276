version: 1
ignore:
  - [0, 0, 120, 40]
size: {of: agent, width: 1.2e-1}
videos:
  "videos/*.png":
    things:
      - &cup {at: [246, 340.5], frame: 0, name: cup, role: object}
  habituation.mp4:
    things:
      - {<<: *cup, frame: 1_000, name: 7}
    id_images: "{folder}/masks/{stem}"
