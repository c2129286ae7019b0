channels: [conda-forge, nodefaults]
dependencies:
  - gcovr=8.3
