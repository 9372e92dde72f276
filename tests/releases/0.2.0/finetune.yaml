# For `derender finetune`, which takes the networks' shapes from the weights that it starts from.
version: 1
seed: 0
maskrcnn:
  frozen_stages: 1
  windows: [[320, 192], [320, 224], [352, 224], [416, 288]]
  steps: 5000
  minutes: 8
  batch: 4
  micro_batch: 2
  learning_rate: 4.0e-4
  trunk_rate: 0.15
  train_frames: 2400
  validation_frames: 60
  validations: 2
head:
  frozen_stages: 2
  steps: 2000
  minutes: 2
  batch: 6
  micro_batch: 6
  learning_rate: 2.0e-4
  trunk_rate: 0.06
  train_frames: 400
  validation_frames: 60
  validations: 1
