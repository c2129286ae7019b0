"""What facts.py asks of a build."""

PROGRAMS = ["mandel-server", "mandel", "mandel-load"]
COMMANDS = PROGRAMS + [f"mandel {name}" for name in ["tile", "frame", "zoom", "find", "info"]]

_VIEW = "--re -0.75 --im 0 --radius 1.5"
_LOAD = "mandel-load --requests 4 --size 64 --zoom 1-2"
JSON_COMMAND_LINES = [
    "mandel info --json",
    "mandel find --re -1.75 --im 0 --radius 0.01 --json",
    f"{_LOAD} --json --verify --seed 1",
    f"{_LOAD} --json --concurrency 1,2",
]
COMMAND_LINES = [
    *(f"{program} {flag}" for program in PROGRAMS for flag in ["--version", "--nonsense"]),
    "mandel",
    "mandel info",
    "mandel tile 3 5 2 -o tile.png",
    "mandel tile 3 8 2 -o tile.png",
    "mandel tile 3 5 2 -o no/such/folder.png",
    "mandel tile 3 5 2",
    *(
        f"mandel tile 0 0 0 -o tile.png {option}"
        for option in [
            "--size 100",
            "--iterations 0",
            "--iterations many",
            "--iterations -1",
            "--format gif",
            "--palette mauve",
            "--palette=",
            "--period 0",
            "--offset nan",
            "--shading glossy",
            "--antialias 5",
            "--antialias 2 --format png8",
        ]
    ),
    f"mandel frame {_VIEW} --size 32x16 --flip --region 1,2,3,4 --dpi 300 -o frame.png",
    "mandel frame --from frame.png -o again.png",
    "mandel frame --from http://127.0.0.1/#re=0&im=1&radius=1&period=8&auto=1 --size 8 -o link.png",
    "mandel frame --from missing.kfr -o frame.png",
    "mandel frame --re 0,5 --im 0 --radius 1 -o frame.png",
    f"mandel zoom {_VIEW} --start-radius 2 --frames 2 --size 16 -o frames/",
    "mandel find --re 0 --im 1 --radius 1e-5 -o place.kfr",
    "mandel find --re 3 --im 3 --radius 0.1",
    _LOAD,
    f"{_LOAD} --max-latency max=1ns",
    f"{_LOAD} --iterations 0",
    "mandel-server --threads 0",
    "mandel-server --devices abacus",
]

_FRAME = "/frame.png?re=-0.75&im=0&radius=1.5"
ROUTES = [
    "GET /",
    "GET /tiles/3/5/2.png",
    "GET /tiles/3/5/2@2x.png?v=0",
    "GET /tiles/3/5/2.u32",
    "GET /tiles.json",
    f"GET {_FRAME}&size=32x16",
    f"HEAD {_FRAME}",
    "GET /minibrot.json?re=-1.75&im=0&radius=0.01",
    "GET /info.json",
    "GET /healthz",
    "GET /readyz",
    "GET /metrics",
    "OPTIONS /tiles/0/0/0.png",
    "POST /",
]
REQUESTS = [
    *ROUTES,
    "GET /nowhere",
    "GET /tiles/0/0/0.gif",
    "GET /tiles/3/8/2.png",
    "GET /tiles/-1/0/0.png",
    "GET /tiles/1e10/0/0.png",
    "GET /tiles/z/0/0.png",
    "GET /tiles/0/0/0@2x.png?size=1024",
    "GET /tiles/0/0/0@2x.png?size=-1",
    "GET /tiles/0/0/0.u32?size=1024",
    "GET /tiles/0/0/0.u32?format=x&palette=x&shading=x&period=x",
    *(
        f"GET /tiles/0/0/0.png?{query}"
        for query in [
            "unknown=1",
            "palette=",
            "size=100",
            "size=-64",
            "iterations=0",
            "iterations=-5",
            "iterations=1.5",
            "format=gif",
            "format=unspecified",
            "format=PNG8&shading=relief",
            "format=png8&palette=cosine",
            "format=counts&antialias=2",
            "palette=mauve",
            "palette=gray&period=x&offset=",
            "period=0",
            "period=x",
            "offset=inf",
            "shading=glossy",
            "antialias=5",
            "antialias=1e10",
        ]
    ),
    "GET /frame.png?re=0&im=0",
    "GET /frame.png?bounds=1,0,0,1",
    "GET /frame.png?bounds=0,1",
    *(
        f"GET {_FRAME}&size=8&{query}"
        for query in [
            "bounds=0,1,0,1",
            "radius=0",
            "re=0,5",
            "size=0x8",
            "width=-1",
            "height=1e10",
            "flip=maybe",
            "region=8,0,1,1",
            "region=1",
        ]
    ),
    "GET /minibrot.json?re=3&im=3&radius=0.1",
    "GET /minibrot.json?re=0&im=1",
]

# In floats and in doubles, down to the last spacing before perturbation.
SHALLOW_VIEWS = [
    "/tiles/0/0/0.png?size=64",
    "/tiles/3/5/2@2x.png?size=64",
    "/tiles/20/525952/494744.png?size=64",
    "/frame.png?re=-0.7453&im=0.1127&radius=0.005&size=61x37",
    "/frame.png?bounds=-2,0.47,-1.12,1.12&width=64&height=32&flip&region=5,3,40,20",
    "/frame.png?re=-0.743643887037151&im=0.13182590420533&radius=1e-9&size=40x30&iterations=5000",
    "/frame.png?re=0&im=1&radius=2e-12&size=32",
]
STYLES = [
    "v=1",
    "format=counts",
    "format=png8&palette=ember",
    "palette=glacier&shading=relief",
    "palette=moss&antialias=2",
    "palette=orchid&period=31.5&offset=-0.3",
    "palette=ink&shading=banded&iterations=77",
    "palette=cosine&shading=banded",
    "palette=gray",
    "palette=001f3f,ffffff,ff851b",
]
