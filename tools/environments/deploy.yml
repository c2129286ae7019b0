channels: [conda-forge, nodefaults]
dependencies:
  - kubernetes-server=1.34.3
  - kubernetes-client=1.34.3
  - etcd=3.4.16
  - docker-compose=5.5.1
  - buildah=1.43.0
  - netavark=1.17.2  # buildah looks for it even when it uses the host's network
  - bubblewrap=0.11.1
