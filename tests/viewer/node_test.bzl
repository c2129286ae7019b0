"""Tests written in TypeScript for Node's test runner."""

def node_test(name, srcs, data = [], tags = [], **kwargs):
    """Runs the files `srcs`, one after another. `./run test` installs Node for the tag `node`."""
    native.sh_test(
        name = name,
        srcs = ["//tests/viewer:run_node.sh"],
        args = ["$(rootpath %s)" % src for src in srcs],
        data = srcs + data + [
            "//tools:environments/browser.yml",
            "//viewer:package-lock.json",
            "//viewer:sources",
        ],
        env_inherit = [
            "BROWSER_PREFIX",
            "MANDEL_CHROMIUM",
        ],
        tags = tags + [
            "no-asan",
            "node",
        ],
        **kwargs
    )
