"""Compiles a library's sources as one translation unit."""

def _unit_source_impl(ctx):
    out = ctx.actions.declare_file("%s.%s" % (ctx.label.name, ctx.files.srcs[-1].extension))

    # In another workspace, only this repository's roots are on the include path.
    root = "external/%s/" % ctx.label.workspace_name
    paths = [src.path.rpartition(root)[2] for src in ctx.files.srcs]
    ctx.actions.write(out, "".join(['#include "%s"\n' % path for path in paths]))
    return DefaultInfo(files = depset([out]))

unit_source = rule(
    doc = "Writes a file that includes each of the sources.",
    implementation = _unit_source_impl,
    attrs = {"srcs": attr.label_list(allow_files = True)},
)

def cc_unit(name, srcs = None, hdrs = None, cold = False, copts = [], **kwargs):
    """A cc_library whose sources are compiled together, as in a unity build.

    Most of a file's compile time goes to the headers of the standard library, Abseil and gRPC, and
    a unit pays for those once. In return, its sources share their unnamed namespace.

    Args:
      name: The cc_library to define.
      srcs: Its .cc files. By default, all in the folder.
      hdrs: Its headers, with the same default.
      cold: Whether requests spend next to no time in this code, so that it need not be optimised.
      copts: As for cc_library.
      **kwargs: Passed to the cc_library.
    """
    srcs = srcs or native.glob(["*.cc"])
    precompiled = select({
        Label("//bazel:precompile"): [Label("//bazel:precompiled")],
        "//conditions:default": [],
    })
    unit_source(name = name + "_unit", srcs = precompiled + srcs)

    # An implementation dependency, so that the sources are no input of the library's users.
    native.cc_library(name = name + "_sources", textual_hdrs = srcs)
    native.cc_library(
        name = name,
        srcs = [name + "_unit"],
        hdrs = native.glob(["*.h"]) if hdrs == None else hdrs,
        copts = copts + (["-Og"] if cold else []),
        implementation_deps = precompiled + [name + "_sources"],
        **kwargs
    )
