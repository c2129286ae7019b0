# The layers that compute. The client's programs get only what is granted to them by name.
package_group(
    name = "users",
    packages = [
        "//formats/...",
        "//kernels/...",
        "//server/devices/...",
        "//server/engine",
        "//server/plan",
        "//tests/...",
    ],
)

cc_library(
    name = "patch",
    hdrs = [
        "formula.h",
        "patch.h",
    ],
    visibility = [":users"],
)

cc_library(
    name = "tile_grid",
    hdrs = ["tile_grid.h"],
    visibility = [
        ":users",
        "//client/cli:__pkg__",
        "//client/load:__pkg__",
        "//client/tiles:__pkg__",
    ],
)
