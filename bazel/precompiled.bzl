"""Precompiles headers that most units include."""

load("@bazel_tools//tools/cpp:toolchain_utils.bzl", "find_cpp_toolchain", "use_cpp_toolchain")

def _precompiled_header_impl(ctx):
    header = ctx.actions.declare_file(ctx.label.name + ".h")
    ctx.actions.write(header, "".join(["#include <%s>\n" % name for name in ctx.attr.includes]))

    # GCC uses this in place of the header beside it, if a unit's flags are compatible with these.
    compiled = ctx.actions.declare_file(header.basename + ".gch")
    toolchain = find_cpp_toolchain(ctx)
    action = {
        "action_name": "c++-compile",
        "feature_configuration": cc_common.configure_features(ctx = ctx, cc_toolchain = toolchain),
    }
    variables = cc_common.create_compile_variables(
        feature_configuration = action["feature_configuration"],
        cc_toolchain = toolchain,
        source_file = header.path,
        output_file = compiled.path,
        use_pic = True,
        user_compile_flags = ctx.fragments.cpp.copts + ctx.fragments.cpp.cxxopts + ["-xc++-header"],
    )
    ctx.actions.run(
        executable = cc_common.get_tool_for_action(**action),
        arguments = cc_common.get_memory_inefficient_command_line(variables = variables, **action),
        inputs = depset([header], transitive = [toolchain.all_files]),
        outputs = [compiled],
        mnemonic = "Precompile",
        progress_message = "Precompiling %{output}",
    )
    headers = cc_common.create_compilation_context(headers = depset([header, compiled]))
    return [DefaultInfo(files = depset([header])), CcInfo(compilation_context = headers)]

precompiled_header = rule(
    implementation = _precompiled_header_impl,
    attrs = {
        "includes": attr.string_list(),
        "_cc_toolchain": attr.label(default = "@bazel_tools//tools/cpp:current_cc_toolchain"),
    },
    fragments = ["cpp"],
    toolchains = use_cpp_toolchain(),
)
