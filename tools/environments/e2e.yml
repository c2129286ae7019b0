channels: [conda-forge, nodefaults]
dependencies:
  - grpcurl=1.9.3
  - ffmpeg=9.0.1=gpl*
  - pngcheck=4.0.1
  - nginx=1.31.1
  - libgdal-core=3.13.3
  - pmtiles=3.7.0
  - prometheus=2.34.0
