exports_files(
    ["run"],
    visibility = ["//tests/tools:__pkg__"],
)
