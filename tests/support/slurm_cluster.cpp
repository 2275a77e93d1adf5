#include "tests/support/slurm_cluster.h"

#include <fmt/format.h>

#include "core/base/text.h"

namespace packscope::test {
namespace {

constexpr const char* configuration = R"(ClusterName=test
SlurmctldHost=node(127.0.0.1)
SlurmUser=root
AuthType=auth/munge
AuthInfo=socket={0}/munge.socket
StateSaveLocation={0}/state
SlurmdSpoolDir={0}/spool
SlurmctldPidFile={0}/slurmctld.pid
SlurmdPidFile={0}/slurmd.pid
MailProg=/bin/true
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0,sched_interval=1,sched_min_interval=0
SlurmdParameters=config_overrides
MessageTimeout=60
ReturnToService=2
NodeName=node NodeAddr=127.0.0.1 CPUs=4
PartitionName=all Nodes=node Default=YES State=UP
)";

// getaddrinfo with AI_ADDRCONFIG, which Slurm uses, wants an address beside 127.0.0.1.
constexpr const char* startScript = R"(set -e
PATH=/usr/sbin:/usr/bin:/sbin:/bin
ip link set lo up
ip address add 127.0.0.2/8 dev lo
hostname node
mount -t tmpfs none hidden
mungekey --create --keyfile=munge.key
munged --force --key-file=munge.key --socket=$PWD/munge.socket --pid-file=$PWD/munge.pid \
  --log-file=$PWD/munge.log --seed-file=$PWD/munge.seed
export SLURM_CONF=$PWD/slurm.conf
slurmctld -D >&2 &
until scontrol ping >/dev/null; do sleep 0.1; done
slurmd -D >&2 &
touch started
wait
)";

}  // namespace

SlurmCluster::SlurmCluster() : path_(std::getenv("PATH")) {
  if (runCommand("PATH=$PATH:/usr/sbin; for program in slurmctld slurmd sbatch munged ip; do "
                 "command -v $program || exit; done",
                 folder_)
          .status != 0) {
    whyNot_ = "it needs Debian's slurmctld, slurmd, slurm-client, munge and iproute2";
    return;
  }
  const std::string unshare = "unshare --net --uts --pid --mount-proc --kill-child";
  if (const Finished tried = runCommand(unshare + " true", folder_); tried.status != 0) {
    whyNot_ = "Slurm needs root, and namespaces of its own: " + tried.errors;
    return;
  }
  folder_.write("slurm.conf", fmt::format(fmt::runtime(configuration), folder_.path()));
  folder_.write("start", startScript);
  folder_.write("sbatch.calls", "");
  runCommand(R"(mkdir bin hidden state spool
for program in sbatch squeue scancel scontrol sinfo; do
  cat >bin/$program <<END
#!/bin/sh
printf '%s\n' "\$*" >>$PWD/$program.calls
SLURM_CONF=$PWD/slurm.conf exec nsenter --net=/proc/\$(cat $PWD/pid)/ns/net $(command -v $program) "\$@"
END
done
chmod +x bin/*)",
             folder_);
  daemons_.emplace(std::vector<std::string>{"setpriv", "--pdeathsig=KILL", "sh", "-c",
                                            "cd \"$0\" && echo $$ >pid && exec " + unshare + " sh start",
                                            folder_.path()});
  setenv("PATH", (folder_.path("bin") + ':' + path_).c_str(), 1);
  const Finished ready = runCommand(
      "for try in $(seq 300); do [ -e started ] && [ \"$(sinfo -h -o %t)\" = idle ] && exit; sleep 0.1; "
      "done; "
      "exit 1",
      folder_);
  if (ready.status != 0) whyNot_ = "Slurm does not start: " + daemons_->finish(Seconds(0)).errors;
}

SlurmCluster::~SlurmCluster() { setenv("PATH", path_.c_str(), 1); }

std::vector<std::string> SlurmCluster::submissions() const {
  std::vector<std::string> lines = split(contentOf(folder_.path("sbatch.calls")), '\n');
  std::erase(lines, "");
  return lines;
}

}  // namespace packscope::test
