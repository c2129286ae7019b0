exports_files(
    [
        "environment.sh",
        "progress.sh",
    ],
    visibility = ["//tests:__subpackages__"],
)
