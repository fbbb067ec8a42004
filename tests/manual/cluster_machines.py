"""The machine of docs/clusters.md."""

from harness import run
from machines import SYSTEM_LIBRARIES, cuda13, install_driver, machine


def save_report(machine, node):
    """Runs the real doctor under that host name. It exits with 1 if it finds an error."""
    script = 'hostname "$0" && exec softcu doctor --json'
    command = *machine.start(), "unshare", "--uts", "sh", "-c", script, node
    report = run(*command, code=None, **machine.variables).stdout
    (machine.home / f"reports/{node}.json").write_text(report)


@machine("cluster")
def cluster(machine):
    """`reports` has the reports of four nodes. On node3 the fake driver is older, and sees no GPU."""
    cuda13(machine)
    (machine.home / "reports").mkdir()
    install_driver(machine, release="580.65.06", init=100)
    save_report(machine, "node3")
    for file in machine.system_folder(SYSTEM_LIBRARIES).iterdir():
        if not file.is_char_device():  # Those hide the host's own CUDA.
            file.unlink()
    install_driver(machine)
    for node in "node1", "node2", "node4":
        save_report(machine, node)
