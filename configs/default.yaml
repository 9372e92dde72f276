# The shipped networks, with a schedule for one CPU core.
version: 1
seed: 0
maskrcnn:
  network: {depth: 18, stages: 3, channels: 64, hidden: 256, width: 416, proposals: 64}
  imagenet: resnet18.a1_in1k
  frozen_stages: 1
  windows: [[320, 224], [320, 192], [416, 288], [352, 224]]
  steps: 100000
  minutes: 50
  batch: 4
  micro_batch: 4
  learning_rate: 3.0e-4
  trunk_rate: 0.25
  train_frames: 15000
  validation_frames: 100
  validations: 2
head:
  network: {crop: 64, depth: 34, stages: 3, blocks: 2, extra_outputs: true, describes: true}
  imagenet: resnet34.a1_in1k
  frozen_stages: 1
  steps: 100000
  minutes: 80
  batch: 6
  micro_batch: 6
  learning_rate: 5.0e-4
  trunk_rate: 0.25
  train_frames: 10000
  predicted_frames: 1200
  validation_frames: 160
  validations: 6
