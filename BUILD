exports_files([
    ".clang-tidy",
    "docs/commands.md",
    "docs/map-clients.md",
    "docs/operations.md",
])

filegroup(
    name = "manual",
    srcs = glob([
        "*.md",
        "docs/*.md",
    ]),
    visibility = ["//tests/manual:__pkg__"],
)
