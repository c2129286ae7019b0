exports_files([
    ".clang-tidy",
    "docs/commands.md",
    "docs/map-clients.md",
    "docs/operations.md",
])
