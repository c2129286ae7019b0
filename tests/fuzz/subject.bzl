"""A parser's checks, as a property test and as a fuzzer."""

def fuzz_subject(name, deps):
    """Builds NAME.cc, which defines MakeSubject(), into NAME_test and the fuzzer NAME.

    Args:
      name: The subject's name.
      deps: The parser's libraries.
    """
    checks = name + "_checks"
    native.cc_library(
        name = checks,
        srcs = [name + ".cc"],
        deps = deps + [
            ":refusal",
            ":subject",
            "//program:status_macros",
            "@conda//:absl",
        ],
    )
    native.cc_test(
        name = name + "_test",
        deps = [":property_test", checks],
    )

    # It has a main() only under --config=fuzz.
    native.cc_binary(
        name = name,
        tags = ["fuzzer", "manual"],
        deps = [":fuzzer", checks],
    )
