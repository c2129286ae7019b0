load("@bazel_tools//tools/cpp:unix_cc_toolchain_config.bzl", "cc_toolchain_config")
load(":paths.bzl", "LINT_PREFIX", "PREFIX")

package(default_visibility = ["//visibility:public"])

CUDA = PREFIX + "/targets/x86_64-linux"

TOOL = PREFIX + "/bin/x86_64-conda-linux-gnu-"

TOOLS = {t: TOOL + t for t in [
    "ar",
    "cpp",
    "dwp",
    "gcc",
    "gcov",
    "ld",
    "llvm-cov",
    "nm",
    "objcopy",
    "objdump",
    "strip",
]}

exports_files([
    "grpc_cpp_plugin",
    "protoc",
])

config_setting(
    name = "fuzz",
    define_values = {"fuzz": "1"},
)

filegroup(
    name = "stamp",
    srcs = ["env.stamp"],
)

filegroup(
    name = "compiler_files",
    srcs = [
        "env.stamp",
        "@//bazel:prebuilt_abi.h",
    ] + select({
        # clang.sh names the lint environment, whose upgrades must not rebuild ordinary targets.
        ":fuzz": ["clang.sh"],
        "//conditions:default": [],
    }),
)

cc_toolchain_config(
    name = "config",
    abi_libc_version = "2.28",
    abi_version = "gcc",
    # NDEBUG in every mode: the prebuilt Abseil does not export the debug-only Mutex::Dtor().
    compile_flags = [
        "-DNDEBUG",
        "-ffp-contract=off",
        "-fstack-protector-strong",
        "-fno-omit-frame-pointer",
        "-Wall",
        "-Wextra",
        "-Werror",
        "-Winvalid-pch",
        # Designated initialisers leave fields at their defaults on purpose.
        "-Wno-missing-field-initializers",
        # Generated gRPC stubs and overrides name parameters that they do not use.
        "-Wno-unused-parameter",
        "-isystem",
        PREFIX + "/include",
        # OpenEXR's headers name each other with no folder.
        "-idirafter",
        PREFIX + "/include/OpenEXR",
        "-idirafter",
        PREFIX + "/include/Imath",
        "-isystem",
        CUDA + "/include",
    ],
    compiler = "gcc",
    cpu = "k8",
    # Not PREFIX itself: Bazel builds under it, so it would take our own headers for the system's,
    # and would not rebuild when they change.
    cxx_builtin_include_directories = [
        CUDA,
        PREFIX + "/include",
        PREFIX + "/lib/gcc",
        PREFIX + "/x86_64-conda-linux-gnu",
        LINT_PREFIX,
    ],
    cxx_flags = [
        "-std=c++20",
        # GCC takes a unit's sources for headers, where unnamed namespaces would be a mistake.
        "-Wno-subobject-linkage",
    ],
    dbg_compile_flags = ["-g"],
    host_system_name = "local",
    link_flags = [
        "-Wl,--as-needed",
        "-Wl,-z,relro,-z,now",
        "-L" + PREFIX + "/lib",
        "-Wl,-rpath," + PREFIX + "/lib",
        "-pthread",
    ],
    link_libs = [
        "-lstdc++",
        "-lm",
    ],
    opt_compile_flags = [
        "-O2",
        "-ffunction-sections",
        "-fdata-sections",
    ] + select({
        ":fuzz": [],
        "//conditions:default": [
            # In KiB. Most units then compile with no garbage collection, and a fifth sooner.
            "--param=ggc-min-heapsize=786432",
            # GCC's -O2 implies these. Naming them lets units at -Og share the precompiled header.
            "-munroll-only-small-loops",
            "-mvzeroupper",
        ],
    }),
    opt_link_flags = ["-Wl,--gc-sections"],
    target_libc = "glibc",
    target_system_name = "x86_64-conda-linux-gnu",
    tool_paths = select({
        ":fuzz": TOOLS | {"gcc": "clang.sh"},
        "//conditions:default": TOOLS,
    }),
    toolchain_identifier = "conda-gcc",
)

cc_toolchain(
    name = "cc",
    all_files = ":compiler_files",
    ar_files = ":stamp",
    as_files = ":stamp",
    compiler_files = ":compiler_files",
    dwp_files = ":stamp",
    linker_files = ":compiler_files",
    objcopy_files = ":stamp",
    strip_files = ":stamp",
    supports_param_files = True,
    toolchain_config = ":config",
)

toolchain(
    name = "toolchain",
    toolchain = ":cc",
    toolchain_type = "@bazel_tools//tools/cpp:toolchain_type",
)

cc_library(
    name = "absl",
    linkopts = ["%{absl}"],
)

cc_library(
    name = "protobuf",
    defines = ["PROTOBUF_USE_DLLS"],
    linkopts = [
        "-lprotobuf",
        "-lutf8_validity",
    ],
    deps = [":absl"],
)

cc_library(
    name = "grpc",
    linkopts = [
        "-lgrpc++_reflection",
        "-lgrpc++",
        "-lgrpc",
        "-lgpr",
    ],
    deps = [":protobuf"],
)

cc_library(
    name = "cudart",
    linkopts = [
        CUDA + "/lib/libcudart_static.a",
        "-ldl",
        "-lrt",
    ],
)

cc_library(
    name = "nvtx",
    linkopts = ["-ldl"],
)

cc_library(
    name = "hwy",
    defines = ["HWY_SHARED_DEFINE"],
    linkopts = ["-lhwy"],
)

cc_library(
    name = "png",
    linkopts = ["-lpng16"],
)

cc_library(
    name = "webp",
    linkopts = ["-lwebp"],
)

# Only its header: see client/tiles/sqlite.h.
cc_library(
    name = "sqlite",
    linkopts = ["-ldl"],
)

cc_library(
    name = "openexr",
    linkopts = ["-lOpenEXRCore"],
)

cc_library(
    name = "isal",
    linkopts = ["-lisal"],
)

cc_library(
    name = "zlib",
    linkopts = ["-lz"],
)

cc_library(
    name = "mpfr",
    linkopts = [
        "-lmpfr",
        "-lgmp",
    ],
)

cc_library(name = "beast")

cc_library(
    name = "boost_context",
    linkopts = ["-lboost_context"],
)

cc_library(
    name = "boost_url",
    linkopts = ["-lboost_url"],
)

cc_library(name = "boost_locale")

cc_library(
    name = "re2",
    linkopts = ["-lre2"],
)

cc_library(name = "cli11")

cc_library(name = "json")

cc_library(name = "toml")

cc_library(name = "indicators")

cc_library(
    name = "openssl",
    linkopts = [
        "-lssl",
        "-lcrypto",
    ],
)

cc_library(
    name = "prometheus",
    linkopts = ["-lprometheus-cpp-core"],
)

cc_library(
    name = "benchmark",
    linkopts = ["-lbenchmark"],
)

cc_library(
    name = "gtest_main",
    linkopts = [
        "-lgmock_main",
        "-lgmock",
        "-lgtest",
    ],
)
