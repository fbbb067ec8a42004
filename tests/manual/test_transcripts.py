"""The check of the manual must itself be able to fail."""

import pytest
from test_manual import differences
from transcripts import agrees, sessions_in


@pytest.mark.parametrize(
    ("shown", "real", "expected"),
    [
        ("a\nb\n", "a\nb", True),
        ("a\n", "a\nb\n", False),
        ("", "a\n", False),
        ("a.c\n", "abc\n", False),
        ("a...d\n", "abcd\n", True),
        ("a...d\n", "ab\ncd\n", False),
        ("a\n...\nd\n", "a\nb\nc\nd\n", True),
        ("a\n...\nd\n", "a\nd\n", True),
        ("a\n...\nd\n", "a\nb\n", False),
    ],
)
def test_wildcards(shown, real, expected):
    assert agrees(shown, real) == expected


@pytest.mark.parametrize(
    ("transcript", "complaint"),
    [
        ("$ cd venv\n$ pwd\n/home/me/venv\n$ false  # fails\n$ echo $?\n1\n", ""),
        ("$ echo real\nshown\n", "real\n"),
        ("$ false\n", "exits with 1"),
        ("$ true  # fails\n", "exits with 0"),
        ("$ softcu find cudart\n...\n", "exits with 1"),
    ],
)
def test_output_and_exit_code_both_count(transcript, complaint, tmp_path):
    (session,) = sessions_in(f"<!-- machine: no-cuda -->\n```console\n{transcript}```\n", "page")
    found = differences(session, tmp_path, on_gpu=False)
    assert complaint in found and bool(found) == bool(complaint)
