exports_files([
    "environment.sh",
    "progress.sh",
] + glob(["environments/*.yml"]))
