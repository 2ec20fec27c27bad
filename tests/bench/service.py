"""Measures the time from a save to its effect, and the service's requests a second."""
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
sys.dont_write_bytecode = True
sys.path.insert(0, str(ROOT / "examples" / "client_python"))
from director_client import Director  # noqa: E402

FILES = 10
RULES_IN_A_FILE = 5
AGENTS = 100
PATIENCE = 60


def write_rules(folder):
    for file in range(FILES):
        (folder / f"rules_{file}.lua").write_text("".join(
            f"director.behaviour_rule('rule_{file}_{rule}', {{ every = 5, run = function(ctx) "
            "ctx.state.count = (ctx.state.count or 0) + 1 end })\n"
            for rule in range(RULES_IN_A_FILE)))
    (folder / "kinds.lua").write_text("director.kind('walker')\n")


def save_in_place(path, text):
    path.write_text(text)


def save_by_rename(path, text):
    temporary = path.with_suffix(".new")
    temporary.write_text(text)
    temporary.replace(path)


def save_to_effect(director, path, save, saves):
    """From the start of a save until a tick gives a command that only the new rule can."""
    times = []
    for number in range(saves):
        signal = f"{save.__name__}_{number:04}"
        time.sleep(0.1 + number % 7 * 0.01)
        start = time.perf_counter()
        save(path, "director.behaviour_rule('edited', "
                   f"{{ run = function() director.signal('{signal}') end }})\n")
        while not any(command.get("name") == signal
                      for command in director.call("tick", dt=0.1)["commands"]):
            if time.perf_counter() - start > PATIENCE:
                raise RuntimeError(f"a save had no effect after {PATIENCE} s")
            time.sleep(0.001)
        times.append((time.perf_counter() - start) * 1000)
    return times


def round_trips_a_second(command, warm_up, request, count):
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        def exchange(line):
            process.stdin.write(line)
            process.stdin.flush()
            answer = process.stdout.readline()
            if not answer or b'"error"' in answer:
                raise RuntimeError(f"{line[:80]!r} was answered with {answer!r}")
        for line in warm_up:
            exchange(line)
        start = time.perf_counter()
        for _ in range(count):
            exchange(request)
        return round(count / (time.perf_counter() - start))


def request_line(method, **params):
    request = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
    return json.dumps(request).encode() + b"\n"


def throughput(program, folder, agents, count):
    """The baseline is `cat` echoing the same line: what the pipe and this script cost alone."""
    request = request_line(
        "tick", dt=1 / 60, players=[{"id": id, "x": id, "y": 0.25} for id in range(1, 5)],
        agents=[{"id": id, "x": id * 0.125, "y": 7.5} for id in range(1, agents + 1)])
    adoptions = [request_line("adopt", kind="walker", x=0, y=0)] * agents
    served = round_trips_a_second([program, "serve", folder, "--stdio"], adoptions, request, count)
    echoed = round_trips_a_second(["cat"], [request], request, count)
    return served, echoed


def start_quietly(folder, program):
    """The service announces each reload on its standard error."""
    own_errors = os.dup(2)
    try:
        with open(os.devnull, "wb") as nowhere:
            os.dup2(nowhere.fileno(), 2)
        return Director(folder, program=program)
    finally:
        os.dup2(own_errors, 2)
        os.close(own_errors)


def measure(program, saves, requests):
    figures = {}
    with tempfile.TemporaryDirectory(prefix="director-bench-") as scratch:
        folder = Path(scratch)
        write_rules(folder)
        for name, agents in (("service", 0), ("crowded_service", AGENTS)):
            served, echoed = throughput(program, folder, agents, requests)
            figures[f"{name}_requests_a_second"] = served
            figures[f"{name}_vs_echo"] = echoed / served
        with start_quietly(scratch, program) as director:
            director.call("tick", dt=0.1, players=[{"id": 1, "x": 0, "y": 0}])
            for name, save in (("save", save_in_place), ("rename", save_by_rename)):
                times = save_to_effect(director, folder / "edited.lua", save, saves)
                figures[f"{name}_to_effect_ms"] = statistics.median(times)
                figures[f"{name}_to_effect_worst_ms"] = max(times)
    return figures
