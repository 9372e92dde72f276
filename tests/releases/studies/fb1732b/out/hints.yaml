# Corrections, which `derender video` reads. You may edit them.
version: 1
videos:
  a.mp4:
    things:
      - {at: [121, 87], frame: 0, name: crate}
