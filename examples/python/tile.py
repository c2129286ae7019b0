"""Saves one tile, with nothing but stock grpcio.

python tile.py 3 5 2 tile.png
"""

import argparse
import sys
from pathlib import Path

import grpc

from mandel.v1 import renderer_pb2, renderer_pb2_grpc


def fetch_tile(server: str, z: int, x: int, y: int) -> renderer_pb2.RenderTileResponse:
    # x and y travel as text, since deep tiles outgrow 64 bits.
    request = renderer_pb2.RenderTileRequest(z=z, x=str(x), y=str(y))
    with grpc.insecure_channel(server) as channel:
        tile: renderer_pb2.RenderTileResponse
        tile = renderer_pb2_grpc.RendererStub(channel).RenderTile(request, timeout=30)
    return tile


def main() -> None:
    parser = argparse.ArgumentParser(description="Saves one tile.")
    parser.add_argument("--server", default="127.0.0.1:50051")
    for name in "zxy":
        parser.add_argument(name, type=int)
    parser.add_argument("file", type=Path)
    args = parser.parse_args()

    try:
        tile = fetch_tile(args.server, args.z, args.x, args.y)
    except grpc.RpcError as error:
        sys.exit(f"{error.code().name}: {error.details()}")
    args.file.write_bytes(tile.data)
    print(f"Saved {args.file}, at {tile.info.iterations} iterations")


if __name__ == "__main__":
    main()
