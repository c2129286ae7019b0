"""Finds a small copy of the set near a point, and streams a picture of it to a file.

python minibrot.py --re 0 --im 1 --radius 1e-30 minibrot.png
"""

import argparse
import sys
from pathlib import Path

import grpc

from mandel.v1 import renderer_pb2, renderer_pb2_grpc


def frame_of(found: renderer_pb2.FindMinibrotResponse) -> renderer_pb2.RenderFrameRequest:
    return renderer_pb2.RenderFrameRequest(
        centre=renderer_pb2.Centre(re=found.re, im=found.im, radius=found.radius),
        width=640,
        height=360,
        options=renderer_pb2.Options(iterations=found.iterations),
    )


def save_frame(
    renderer: renderer_pb2_grpc.RendererStub, request: renderer_pb2.RenderFrameRequest, file: Path
) -> None:
    """The chunks make a whole picture only if the call succeeds, so `file` appears only then."""
    partial = file.with_name(file.name + ".partial")
    try:
        with partial.open("wb") as out:
            for message in renderer.RenderFrame(request):
                out.write(message.chunk.data)
        partial.replace(file)
    finally:
        partial.unlink(missing_ok=True)


def main() -> None:
    parser = argparse.ArgumentParser(description="Draws a small copy of the set near a point.")
    parser.add_argument("--server", default="127.0.0.1:50051")
    # Coordinates stay text: a float would lose their digits.
    for flag in ("--re", "--im", "--radius"):
        parser.add_argument(flag, required=True)
    parser.add_argument("file", type=Path)
    args = parser.parse_args()

    place = renderer_pb2.FindMinibrotRequest(re=args.re, im=args.im, radius=args.radius)
    with grpc.insecure_channel(args.server) as channel:
        renderer = renderer_pb2_grpc.RendererStub(channel)
        try:
            found: renderer_pb2.FindMinibrotResponse = renderer.FindMinibrot(place, timeout=60)
            save_frame(renderer, frame_of(found), args.file)
        except grpc.RpcError as error:
            sys.exit(f"{error.code().name}: {error.details()}")
    print(f"Saved {args.file}: period {found.period}, size {found.size}")


if __name__ == "__main__":
    main()
