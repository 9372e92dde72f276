# Made the shipped weights, on one GPU with 16 cores. checkpoints/README.md has the commands.
version: 1
seed: 0
maskrcnn:
  network: {depth: 18, stages: 3, channels: 64, hidden: 256, width: 416, proposals: 64}
  imagenet: resnet18.a1_in1k
  frozen_stages: 1
  windows: [[416, 288], [352, 320], [448, 256]]
  steps: 20000
  batch: 64
  micro_batch: 64
  learning_rate: 6.0e-4
  trunk_rate: 0.3
  train_frames: 250000
  validation_frames: 200
  validations: 3
  loader_workers: 12
head:
  network: {crop: 64, depth: 34, stages: 3, blocks: 2, extra_outputs: true, describes: true}
  imagenet: resnet34.a1_in1k
  frozen_stages: 1
  steps: 16000
  batch: 128
  micro_batch: 128
  learning_rate: 8.0e-4
  trunk_rate: 0.35
  train_frames: 250000
  predicted_frames: 30000
  validation_frames: 400
  validations: 4
  loader_workers: 10
