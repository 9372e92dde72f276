# Made the shipped weights on two CPU cores. checkpoints/README.md has the commands.
version: 1
seed: 0
maskrcnn:
  network: {depth: 18, stages: 3, channels: 64, hidden: 256, width: 416, proposals: 64}
  imagenet: resnet18.a1_in1k
  frozen_stages: 1
  windows: [[320, 224], [320, 192], [416, 288], [352, 224]]
  steps: 100000
  minutes: 62
  batch: 8
  micro_batch: 4
  learning_rate: 8.0e-4
  trunk_rate: 0.25
  train_frames: 15000
  validation_frames: 100
  validations: 3
head:
  network: {crop: 64, depth: 18, stages: 3, blocks: 2, extra_outputs: true}
  imagenet: resnet18.a1_in1k
  frozen_stages: 1
  steps: 100000
  minutes: 32
  batch: 12
  micro_batch: 12
  learning_rate: 1.0e-3
  trunk_rate: 0.2
  train_frames: 15000
  predicted_frames: 1500
  validation_frames: 150
  validations: 4
