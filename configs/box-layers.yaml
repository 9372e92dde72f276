# The head's last stage, for `train-head --weights`: only the layers that --no-refine reads.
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
  box_layers_only: true
  steps: 5000
  batch: 12
  micro_batch: 12
  learning_rate: 1.5e-4
  train_frames: 3600
  predicted_frames: 500
  validation_frames: 60
  validations: 2
