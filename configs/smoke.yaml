# Runs both phases in seconds, with no download. The weights that it makes are useless.
version: 1
seed: 0
maskrcnn:
  network: {depth: 18, stages: 3, channels: 16, hidden: 32, width: 128, proposals: 16}
  windows: [[96, 64]]
  steps: 4
  batch: 4
  micro_batch: 2
  learning_rate: 1e-3
  train_frames: 8
  validation_frames: 2
  validations: 2
head:
  network: {crop: 32, extra_outputs: false}
  frozen_stages: 4
  steps: 2
  batch: 2
  micro_batch: 1
  learning_rate: 1e-3
  train_frames: 4
  validation_frames: 2
  validations: 1
  int8: true
