# derender with detectron2, which is not on PyPI. In a clone: conda env create -f environment.yml
# For an NVIDIA GPU, change cpu* to cuda*.
name: derender
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12
  - detectron2=0.6=cpu*
  - pip
  - pip:
      - -e .[synth,train]
