package dev.tend.itests.cluster;

import static dev.tend.itests.harness.Polling.await;

import dev.tend.itests.harness.TestSite;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** Network namespaces on one bridge, inside a user namespace. They end when this is closed. */
final class NamespaceNetwork implements AutoCloseable {
  private final List<Process> namespaceProcesses = new ArrayList<>();
  private final TestSite site;

  NamespaceNetwork(TestSite site) {
    this.site = site;
  }

  /** Makes the machines 1 to count. */
  void build(int count) throws IOException {
    startNamespace("unshare --map-root-user --net");
    run(0, "ip link add lan type bridge; ip link set lan up");
    for (int machine = 1; machine <= count; machine++) {
      long pid = startNamespace(enter(0) + " unshare --net");
      run(
          0,
          "ip link add port%d type veth peer name eth0 netns %d; ip link set port%1$d master lan up"
              .formatted(machine, pid));
      run(
          machine,
          "ip link set lo up; ip address add %s/24 dev eth0; ip link set eth0 up"
              .formatted(address(machine)));
    }
  }

  /** The process reads its input, and so ends with the tests at the latest. */
  private long startNamespace(String command) throws IOException {
    Process holder = new ProcessBuilder("sh", "-c", "exec " + command + " cat").start();
    namespaceProcesses.add(holder);
    await().until(() -> holder.info().command().orElse("").endsWith("/cat"));
    return holder.pid();
  }

  static String address(int machine) {
    return "10.77.0." + machine;
  }

  /** The command that runs its arguments on the machine. */
  String enter(int machine) {
    return "nsenter --preserve-credentials --user --net --target "
        + namespaceProcesses.get(machine).pid();
  }

  /** Silently drops all between these machines and the others. */
  void cutOff(List<Integer> some) throws IOException {
    String inside =
        some.stream().map(NamespaceNetwork::address).collect(Collectors.joining(", ", "{ ", " }"));
    for (int machine : some) {
      run(
          machine,
          """
          nft -f - <<END
          table ip cut {
            chain in { type filter hook input priority 0; iifname eth0 ip saddr != %s drop; }
            chain out { type filter hook output priority 0; oifname eth0 ip daddr != %<s drop; }
          }
          END
          """
              .formatted(inside));
    }
  }

  void heal(List<Integer> some) throws IOException {
    for (int machine : some) {
      run(machine, "nft delete table ip cut");
    }
  }

  private void run(int machine, String script) throws IOException {
    site.shell("PATH=$PATH:/usr/sbin:/sbin " + enter(machine) + " sh -ec '" + script + "'");
  }

  @Override
  public void close() {
    namespaceProcesses.forEach(Process::destroy);
  }
}
