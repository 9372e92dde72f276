# The published recipe (AGENT supplement, section C): Adam at 6.7e-5, batches of 160, 36,000
# training and 14,000 validation frames, and exactly 15 outputs. The paper gives neither the
# backbone, the image size nor the number of steps; those are our choices. It needs a GPU.
version: 1
seed: 0
maskrcnn:
  network: {depth: 50, stages: 4, channels: 256, hidden: 1024, width: 864, proposals: 512}
  imagenet: resnet50.a1_in1k
  frozen_stages: 1
  windows: [[864, 576]]
  steps: 4500
  batch: 160
  micro_batch: 4
  learning_rate: 6.7e-5
  decay: false
  train_frames: 36000
  validation_frames: 14000
  loader_workers: 4
head:
  network: {crop: 128, extra_outputs: false}
  imagenet: resnet34.a1_in1k
  steps: 4500
  batch: 160
  micro_batch: 20
  learning_rate: 6.7e-5
  decay: false
  train_frames: 36000
  validation_frames: 14000
