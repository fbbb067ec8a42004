import itertools
import json

import pytest
from harness import ROOT, SOFTCU, run

SAVED = ROOT / "tests/fixtures/report-schema-1.json"
USUAL = json.loads(SAVED.read_text())
REPORTS = [USUAL | {"host": "odd", "driver": "535.104.05"}, USUAL, USUAL | {"host": "node2"}]
LINES = [json.dumps(report, ensure_ascii=False) + "\n" for report in REPORTS]
PRETTY = [json.dumps(report, indent=2) + "\n" for report in REPORTS]
GROUPS = [
    {"machines": ["node1", "node2"], "differences": []},
    {
        "machines": ["odd"],
        "differences": [{"what": "driver", "value": "535.104.05", "usual": "550.90.07"}],
    },
]


def compare(tmp_path, *contents, code=0):
    paths = [tmp_path / f"{index}.json" for index in range(len(contents))]
    for path, content in zip(paths, contents, strict=True):
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return json.loads(run(SOFTCU, "compare", "--json", *paths, code=code).stdout)


def interleaved(label):
    rows = itertools.zip_longest(*(text.splitlines(keepends=True) for text in PRETTY))
    return "".join(label.format(task) + line for row in rows for task, line in enumerate(row))


@pytest.mark.parametrize(
    "contents",
    [
        LINES,
        PRETTY,
        ["".join(LINES)],
        ["".join(text.strip() for text in PRETTY)],
        ["srun: job 7 queued\nWelcome!\n" + "\nConnection closed.\n".join(PRETTY)],
        [json.dumps(REPORTS, indent=2)],
        [interleaved(" {}: ")],
        [interleaved("[1,{}]<stdout>:")],
        [interleaved("[pod/worker-{}/main] ")],
        [LINES[0], LINES[1].replace("\n", "\r\n").encode("utf-16"), LINES[2].encode("utf-8-sig")],
        [b"".join(line.encode("utf-8-sig") for line in LINES)],
        [b"".join(line.encode("utf-16") for line in LINES)],
        [PRETTY[0].encode() + PRETTY[1].encode("utf-16") + PRETTY[2].encode()],
        [LINES[0], PRETTY[1], json.dumps(REPORTS[2] | {"schema": 2, "later": [1.5e3, {}]})],
        [json.dumps([report | {"schema": 1.0} for report in REPORTS])],
    ],
)
def test_reports_group_the_same_however_they_were_gathered(tmp_path, contents):
    assert compare(tmp_path, *contents) == {"groups": GROUPS, "unreadable": []}


@pytest.mark.parametrize(
    ("broken", "words"),
    [
        (LINES[0][:150] + "\n", "cut short"),
        (PRETTY[0][:200] + "\n", "cut short"),
        ('{"findings":\n', "cut short"),
        ('{"a": ' + "[" * 100_000 + "\n", "garbled"),
        (
            '{"error": {"cause": "x"}}\n',
            'no report of softcu doctor; it has no number as its "schema"',
        ),
        ('{"schema": 1}\n', 'it has no list of "findings"'),
    ],
    ids=itertools.count(),
)
def test_a_broken_report_is_named_and_the_rest_are_compared(tmp_path, broken, words):
    result = compare(tmp_path, LINES[0] + broken + LINES[1] + PRETTY[2], code=1)
    assert result["groups"] == GROUPS
    [problem] = result["unreadable"]
    assert problem.startswith(f"{tmp_path}/0.json:2: ") and words in problem


@pytest.mark.parametrize("padding", range(4))
def test_srun_cuts_a_labelled_line_anywhere(tmp_path, padding):
    """One of the paddings puts a cut inside a character, and none may change the name."""
    names = ["x" * padding + f"{task} é😀" * 400 for task in range(3)]
    lines = [json.dumps(USUAL | {"host": name}, ensure_ascii=False).encode() for name in names]
    pieces = [
        b"%d: %s\n" % (task, line[at : at + 1024])
        for at in range(0, len(lines[0]), 1024)
        for task, line in enumerate(lines)
    ]
    assert compare(tmp_path, b"".join(pieces))["groups"][0]["machines"] == names


def test_saved_frames_of_format_1_are_read_and_lost_lines_are_named(tmp_path):
    lines = (ROOT / "tests/fixtures/report-frames-1.txt").read_text().splitlines(keepends=True)
    result = compare(tmp_path, "".join(lines[1:]).replace("\n", "\r\n").encode("utf-16"))
    assert result["groups"] == [{"machines": ["node1"], "differences": []}]
    assert (
        compare(tmp_path, "".join(lines), SAVED.read_text())["groups"][0]["machines"]
        == ["node1"] * 2
    )
    assert "are missing" in compare(tmp_path, "".join(lines[2:]), code=1)["unreadable"][0]


def test_files_without_a_report_are_named(tmp_path):
    (tmp_path / "empty").touch()
    result = run(SOFTCU, "compare", tmp_path / "empty", tmp_path / "absent", SAVED, code=1)
    assert "empty: it holds no report" in result.stderr and "absent: No such file" in result.stderr
    assert result.stdout.startswith("1 report, all alike")


def test_a_saved_report_of_schema_1_is_read_whole(tmp_path):
    blank = json.dumps({"schema": 1, "findings": []})
    odd = compare(tmp_path, blank, blank, SAVED.read_text())["groups"][1]
    assert {each["what"]: each["value"] for each in odd["differences"]} == {
        "GPUs": "1 x NVIDIA H100 PCIe",
        "driver": "550.90.07",
        "driver's CUDA": "12.4",
        "finding ptx-too-new": "warning",
        "kernel module": "550.90.07",
        "nvrtc": "12.8.93",
        "the subject's libnvrtc.so.12": "/srv/libnvrtc.so.12",
    }


def test_todays_reports_have_the_saved_ones_fields_and_can_be_compared(wheels):
    outputs = [
        run(
            SOFTCU,
            "doctor",
            "--json",
            "--no-probes",
            "--redact",
            code=None,
            PYTHONPATH=wheels(release),
        ).stdout
        for release in ("12.9", "12.9", "13.0")
    ]
    report = json.loads(outputs[0])
    assert report.keys() >= USUAL.keys()
    assert report["components"][0].keys() >= USUAL["components"][0].keys()
    text = run(SOFTCU, "compare", stdin="".join(outputs)).stdout
    assert "2 machines, the usual: stdin:1, stdin:2" in text
    assert "  nvrtc: 13.0.88 (usually 12.9.86)" in text


def test_a_hostile_name_stays_text():
    hostile = json.dumps(USUAL | {"host": "\x1b[2J\udcff😀"})
    assert "\\x1b[2J\\xff😀" in run(SOFTCU, "compare", stdin=hostile).stdout
