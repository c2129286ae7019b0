load(":node_test.bzl", "node_test")

package(default_testonly = True)

filegroup(
    name = "rig",
    srcs = glob(["rig/*.ts"]),
    data = ["//server:mandel-server"],
)

node_test(
    name = "unit_test",
    size = "small",
    srcs = [
        "auto_test.ts",
        "connection_test.ts",
        "fractal_test.ts",
        "from_reading_test.ts",
        "geometry_test.ts",
        "text_test.ts",
        "tiles_test.ts",
        "transform_test.ts",
    ],
    data = [
        "rig/depths.ts",
        "rig/server_info.ts",
    ],
)

# What comes into the viewer and goes out of it.
EXCHANGE_TESTS = [
    "browser/files_test.ts",
    "browser/own_places_test.ts",
    "browser/reading_test.ts",
    "browser/sharing_test.ts",
]

node_test(
    name = "browser_test",
    timeout = "long",
    srcs = glob(
        ["browser/*_test.ts"],
        exclude = EXCHANGE_TESTS,
    ),
    data = [":rig"],
)

node_test(
    name = "exchange_test",
    timeout = "long",
    srcs = EXCHANGE_TESTS,
    data = [
        "stored_places_v1.json",
        ":rig",
        "//client:mandel",
        "//tests/formats:inputs",
    ],
)

node_test(
    name = "pyramid_test",
    timeout = "long",
    srcs = ["pyramid_test.ts"],
    data = [
        ":rig",
        "//:docs/map-clients.md",
        "//client:mandel",
    ],
)

node_test(
    name = "map_clients_test",
    timeout = "long",
    srcs = ["map_clients_test.ts"],
    data = [
        ":rig",
        "//:docs/map-clients.md",
    ],
    tags = [
        "acceptance",
        "manual",
    ],
)
