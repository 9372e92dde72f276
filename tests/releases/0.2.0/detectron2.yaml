# detectron2's Mask R-CNN, sized for a CPU. The head is the paper's ResNet-34.
version: 1
seed: 0
maskrcnn:
  network:
    {library: detectron2, depth: 18, stages: 3, channels: 64, hidden: 256, width: 416, proposals: 64}
  imagenet: resnet18.a1_in1k
  frozen_stages: 1
  windows: [[320, 192], [320, 224], [352, 224], [416, 288]]
  steps: 100000
  minutes: 60
  batch: 4
  micro_batch: 2
  learning_rate: 1.0e-3
  trunk_rate: 0.15
  train_frames: 6000
  validation_frames: 115
  validations: 4
head:
  network: {crop: 64, extra_outputs: true}
  imagenet: resnet18.a1_in1k
  frozen_stages: 2
  steps: 100000
  minutes: 16
  batch: 6
  micro_batch: 6
  learning_rate: 1.0e-3
  trunk_rate: 0.06
  train_frames: 2400
  validation_frames: 115
  validations: 3
  int8: true
