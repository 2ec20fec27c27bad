"""The benchmark's figures as Markdown tables, aligned so that they read in a terminal too."""

AT_LEAST, AT_MOST = "or more", "or less"

RATIOS = [
    ("frame_vs_lua", "a frame in plain Lua 5.4 ÷ ours", 15, AT_LEAST),
    ("frame_vs_luajit_ffi", "the same under LuaJIT with the FFI ÷ ours", 5, AT_LEAST),
    ("rule_vs_bare_call", "a one-line rule ÷ a bare `lua_pcall`", 2, AT_MOST),
    ("mesh_place_vs_detour", "a placement with Detour and Embree ÷ ours", 2, AT_LEAST),
    ("map_growth", "a frame at 4096 × 4096 ÷ at 128 × 128", 1.3, AT_MOST),
    ("agent_growth", "a frame with 1,500 agents ÷ with 150", 5, AT_MOST),
    ("mesh_growth", "a frame on a mesh of 100 times the area ÷ on the small one", 1.5, AT_MOST),
    ("worst_step_vs_budget", "the worst step's placing under load ÷ a whole budget's", 2, AT_MOST),
    ("recording_overhead", "a step recorded to memory ÷ unrecorded", 2, AT_MOST),
    ("reload_hitch", "the longest poll of a live reload ÷ a blocking load", 0.3, AT_MOST),
    ("inspector_poll_vs_step", "the worst poll with an inspector ÷ the worst step", 3, AT_MOST),
]

FRAMES = [
    ("frame", "the reference match"),
    ("stressed_frame", "stressed"),
    ("crowded_frame", "with 1,500 agents"),
    ("small_map_frame", "at 128 × 128"),
    ("large_map_frame", "at 4096 × 4096"),
    ("small_mesh_frame", "on a mesh of 96 × 96"),
    ("large_mesh_frame", "on a mesh of 960 × 960"),
    ("lua_frame", "baseline: plain Lua 5.4"),
    ("luajit_frame", "baseline: LuaJIT with the FFI"),
]

OTHERS = [
    ("town_placement_us", "a placement on the town's mesh", "µs"),
    ("town_detour_placement_us", "baseline: Detour and Embree there", "µs"),
    ("dungeon_placement_us", "a placement in the example dungeon", "µs"),
    ("dungeon_detour_placement_us", "baseline: Detour and Embree there", "µs"),
    ("budget_step_us", "placing in a step that spends the budget", "µs"),
    ("grid_worst_step_us", "the worst step's placing under load: on 16 floors", "µs"),
    ("heights_worst_step_us", "over heights", "µs"),
    ("mesh_worst_step_us", "on a mesh", "µs"),
    ("spots_worst_step_us", "among spots", "µs"),
    ("small_dig_us", "digging a pit: at 128 × 128", "µs"),
    ("large_dig_us", "at 512 × 512", "µs"),
    ("large_first_dig_us", "the first there, which copies the level", "µs"),
    ("large_worst_dig_us", "the worst there, which moves most of the flow", "µs"),
    ("small_tile_us", "setting a tile: among 700 polygons", "µs"),
    ("large_tile_us", "among 10,400", "µs"),
    ("large_tile_with_flow_us", "the same with a start, and so with flow", "µs"),
    ("large_worst_tile_with_flow_us", "the worst of those", "µs"),
    ("large_move_us", "moving a grid of 512 × 512: with heights", "µs"),
    ("large_flat_move_us", "flat", "µs"),
    ("rule_call_ns", "calling a one-line rule", "ns"),
    ("bare_call_ns", "baseline: a bare call", "ns"),
    ("server_frame_us", "a frame of 1,000 matches on one thread", "µs"),
    ("match_bytes", "a match at its largest, beside the level", "bytes"),
    ("recording_bytes_a_step", "a step of the reference match's recording", "bytes"),
    ("level_bytes_a_cell", "a cell of a level", "bytes"),
    ("steady_core_allocations", "allocations by the core in ten steady minutes", ""),
    ("rule_garbage_bytes", "Lua garbage from calling rules", "bytes"),
    ("simulator_times_real_time", "`director sim examples/coop`", "× real time"),
    ("service_requests_a_second", "`tick` requests with 4 players", "a second"),
    ("crowded_service_requests_a_second", "the same with 100 agents", "a second"),
    ("reload_poll_us", "the longest poll of a live reload of the co-op rules", "µs"),
    ("blocking_load_us", "baseline: a blocking load of them", "µs"),
    ("inspector_poll_us", "the worst poll with an inspector", "µs"),
    ("save_to_effect_ms", "from a save in place to its effect", "ms"),
    ("rename_to_effect_ms", "from a save by renaming to its effect", "ms"),
]


def number(value):
    """To three significant figures."""
    rounded = float(f"{value:.3g}")
    return f"{rounded:,.0f}" if rounded >= 100 else f"{rounded:g}"


def table(heading, rows):
    widths = [max(map(len, column)) for column in zip(heading, *rows)]
    lines = [heading, ["-" * width for width in widths], *rows]
    return "".join("| " + " | ".join(map(str.ljust, line, widths)) + " |\n" for line in lines)


def verdict(value, target, side):
    met = value >= target if side == AT_LEAST else value <= target
    return f"{target} {side}" + ("" if met else ": **missed**")


def render(figures):
    ratios = [[f"`{key}`", text, number(figures[key]), verdict(figures[key], *target)]
              for key, text, *target in RATIOS if key in figures]
    frames = [[text] + [number(figures[f"{key}_{statistic}_us"])
                        for statistic in ("mean", "median", "p999", "worst")]
              for key, text in FRAMES if f"{key}_mean_us" in figures]
    others = [[text, f"{number(figures[key])} {unit}".strip()] for key, text, unit in OTHERS]
    return "\n".join([
        f"Measured by `tests/bench/run` on: {figures['machine']}.\n",
        table(["Key", "Ratio", "Measured", "Target"], ratios),
        table(["A frame, in µs", "Mean", "Median", "99.9th percentile", "Worst"], frames),
        table(["What", "Measured"], others)])
