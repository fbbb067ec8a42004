"""What the scenarios of tests/lifetimes print, on the fakes and on a GPU alike."""

EXPECTED = {
    "callbacks_run_in_order": "named 1: 3 runs, 1 frees\n"
    "error: a host callback threw something that is no std::exception\n",
    "callback_is_freed_if_the_stream_fails": "failed: 0 runs, 1 frees\n",
    "callback_lives_as_long_as_its_graph": "launched: 3 runs, 0 frees\n"
    "destroyed: 3 runs, 1 frees\n",
    "many_callbacks_leak_nothing": "steady: 102000 runs, 102000 frees\n",
    "callbacks_from_many_threads": "done: 64 runs, 64 frees\n",
    "cufile_reads": "equal\n",
    "guards_in_many_threads": "done\n",
}

WAYS_TO_EXIT = ["initialize", "static", "thread", "exit"]
