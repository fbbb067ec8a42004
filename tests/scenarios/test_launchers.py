"""Real launchers carry 64 reports to `softcu compare`, all on this machine."""

import json
import os
import shutil
import socket
import subprocess
import time

import pytest
from harness import SOFTCU, require, run

TASKS = 64
DOCTOR = SOFTCU, "doctor", "--no-probes"


def groups_in(output):
    result = json.loads(run(SOFTCU, "compare", "--json", stdin=output).stdout)
    return [len(group["machines"]) for group in result["groups"]]


@pytest.mark.parametrize("options", [[], ["--tag-output"]])
def test_mpirun(options, wheels):
    require(shutil.which("mpirun"), "needs Open MPI")
    command = "mpirun", "--allow-run-as-root", "--oversubscribe", "-n", TASKS, *options
    # The variable is an error in each report, which must not make mpirun end the other tasks.
    variables = {"PYTHONPATH": wheels("13.0"), "SOFTCU_CUBLAS_PATH": "/nowhere"}
    output = run(*command, *DOCTOR, "--framed", OMPI_MCA_plm_rsh_agent="", **variables).stdout
    assert groups_in(output) == [TASKS]


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@pytest.fixture(scope="module")
def slurm(tmp_path_factory):
    """The variables that lead srun to a cluster of one node."""
    if not (shutil.which("slurmd") and os.geteuid() == 0):
        pytest.skip("needs root, and Debian's slurmctld, slurmd and slurm-client")
    folder = tmp_path_factory.mktemp("slurm")
    (folder / "slurm.conf").write_text(f"""ClusterName=test
        SlurmctldHost=localhost(127.0.0.1)
        SlurmctldPort={free_port()}
        SlurmdPort={free_port()}
        CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
        AuthType=auth/munge
        AuthInfo=socket={folder}/munge
        StateSaveLocation={folder}/state
        SlurmdSpoolDir={folder}/spool
        SlurmctldPidFile={folder}/slurmctld.pid
        SlurmdPidFile={folder}/slurmd.pid
        ProctrackType=proctrack/pgid
        SlurmdParameters=config_overrides
        NodeName=localhost NodeAddr=127.0.0.1 CPUs={TASKS}
        PartitionName=all Nodes=localhost Default=YES State=UP
        """)
    (folder / "key").write_bytes(os.urandom(128))
    variables = {"SLURM_CONF": str(folder / "slurm.conf")}
    munged = ["munged", "--foreground", "--force", f"--socket={folder}/munge"]
    munged += [f"--{name}-file={folder}/{name}" for name in ("key", "pid", "seed")]
    daemons = []
    try:
        for command in munged, ["slurmctld", "-D"], ["slurmd", "-D", "-N", "localhost"]:
            daemons.append(subprocess.Popen(command, env=os.environ | variables))
            time.sleep(1)
        run("timeout", "120", "srun", "true", **variables)
        yield variables
    finally:
        for daemon in reversed(daemons):
            daemon.kill()
            daemon.wait(30)


@pytest.mark.large
@pytest.mark.parametrize(
    ("options", "form"), [([], "--framed"), (["--label"], "--framed"), (["--label"], "--json")]
)
def test_srun(options, form, slurm, wheels):
    command = "srun", "-n", TASKS, *options, *DOCTOR, form
    assert groups_in(run(*command, PYTHONPATH=wheels("13.0"), **slurm).stdout) == [TASKS]
