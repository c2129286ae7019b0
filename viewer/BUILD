load("@conda//:paths.bzl", "PREFIX")
load("//bazel:embed.bzl", "cc_embed")

exports_files(["package-lock.json"])

filegroup(
    name = "sources",
    srcs = glob(["**/*.ts"]),
    visibility = ["//tests/viewer:__pkg__"],
)

ESBUILD = PREFIX + "/bin/esbuild --bundle --preserve-symlinks --minify --log-level=warning"

# One file that needs no other: each marker line of page.html gives way to its bundle.
genrule(
    name = "html",
    srcs = [
        "main.ts",
        "page.css",
        "page.html",
    ] + glob(
        [
            "**/*.ts",
            "ui/*.css",
        ],
        exclude = ["main.ts"],
    ),
    outs = ["index.html"],
    cmd = """
        {esbuild} --target=es2022 $(location main.ts) >$@.js
        {esbuild} --target=safari16 $(location page.css) >$@.css
        sed -e '/@script@/{{r $@.js' -e 'd}}' -e '/@style@/{{r $@.css' -e 'd}}' $(location page.html) >$@
        rm $@.js $@.css
    """.format(esbuild = ESBUILD),
    tools = ["@conda//:stamp"],
)

cc_embed(
    name = "page",
    src = ":html",
    visibility = ["//server/http:__pkg__"],
)
