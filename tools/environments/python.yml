channels: [conda-forge, nodefaults]
dependencies:
  - python=3.14.8
  - grpcio=1.78.1
  - grpcio-tools=1.78.1
  - mypy-protobuf=3.5.0
  - types-protobuf=7.34.1.20260518
  - mypy=1.20.0
  - ruff=0.16.9
  - pytest=9.1.1
  - pillow=12.3.0
  - pyyaml=6.0.3
  - types-pyyaml=6.0.12.20260815
  - numpy=2.5.5
  - matplotlib-base=3.11.2
  - hatchling=1.32.4
  - pip=26.2.1
