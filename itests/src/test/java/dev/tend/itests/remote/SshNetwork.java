package dev.tend.itests.remote;

import static dev.tend.itests.harness.Polling.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tend.itests.harness.TendCommand;
import dev.tend.itests.harness.TestHost;
import dev.tend.itests.harness.TestSite;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;

/**
 * Two test hosts with sshd, {@code one} and {@code two}, and a private network in which the
 * initiator runs. Root logs in with a key. The user {@code op} has a password, and sudo on {@code
 * two}.
 */
final class SshNetwork implements AutoCloseable {
  static final String PASSWORD = "p@ss w'rd";

  /** Writing the copies of Tend to the disk would hold up the syncs of every test's etcd. */
  private static final String PREFIX_IN_MEMORY = "--tmpfs=/var/lib/tend";

  final TestHost one;
  final TestHost two;
  private final TestSite keys = new TestSite();
  private final Process namespace;

  SshNetwork() {
    this("base", "tools");
  }

  SshNetwork(String layerOfOne, String layerOfTwo) {
    one = TestHost.boot(layerOfOne, PREFIX_IN_MEMORY);
    two = TestHost.boot(layerOfTwo, PREFIX_IN_MEMORY);
    try {
      // It reads its input, and so ends with the tests at the latest.
      namespace = new ProcessBuilder("unshare", "--net", "cat").start();
      await().until(() -> namespace.info().command().orElse("").endsWith("/cat"));
      keys.shell(enter() + " ip link set lo up; ssh-keygen -q -t ed25519 -N '' -f key");
      join(one, "one", 1);
      join(two, "two", 2);
      two.shell("mkdir -p /etc/sudoers.d; echo 'op ALL=(ALL) NOPASSWD: ALL' > /etc/sudoers.d/op");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private String enter() {
    return "nsenter --net --target " + namespace.pid();
  }

  private void join(TestHost host, String name, int number) throws IOException {
    keys.shell(
        """
        %1$s ip link add to-%2$s type veth peer name eth0 netns %4$s
        %1$s ip address add 10.77.%3$d.1/24 dev to-%2$s; %1$s ip link set to-%2$s up
        printf 'Host %2$s\\n HostName 10.77.%3$d.2\\n User root\\n' >> hosts
        """
            .formatted(enter(), name, number, host.init()));
    String hostKey =
        host.shell(
            """
            ip address add 10.77.%d.2/24 dev eth0; ip link set eth0 up
            install -d -m 700 /root/.ssh; echo '%s' > /root/.ssh/authorized_keys
            useradd -m op; echo "op:%s" | chpasswd
            echo 'echo Welcome' >> /root/.bashrc
            systemctl start ssh; cut -d ' ' -f 1,2 /etc/ssh/ssh_host_ed25519_key.pub
            """
                .formatted(number, keys.shell("cat key.pub"), PASSWORD));
    keys.shell("echo '10.77.%d.2 %s' >> known_hosts".formatted(number, hostKey));
  }

  /** Gives a site OpenSSH's configuration, and the hosts' keys in {@code known_hosts}. */
  void writeSshConfig(TestSite site) throws IOException {
    site.write("known_hosts", keys.shell("cat known_hosts") + "\n");
    site.write(
        "ssh_config",
        keys.shell("cat hosts")
            + "\nHost *\n IdentityFile %s\n IdentityAgent none\n".formatted(keys.path("key"))
            + " UserKnownHostsFile $DIR/known_hosts\n GlobalKnownHostsFile /dev/null\n");
  }

  /** Starts an ssh-agent that holds root's key. */
  Process startAgent(Path socket) throws IOException {
    // It ends with its command, which ends with the tests at the latest.
    String script = "ssh-add -q \"$0\" && echo ready && exec cat";
    Process agent =
        new ProcessBuilder(
                "ssh-agent",
                "-a",
                socket.toString(),
                "sh",
                "-c",
                script,
                keys.path("key").toString())
            .redirectErrorStream(true)
            .start();
    assertThat(agent.inputReader().readLine()).isEqualTo("ready");
    return agent;
  }

  /** Prepares an initiator. */
  TendCommand tend(TestSite site, String... words) {
    return initiating(site.tend(words).with("--ssh-config", "ssh_config"));
  }

  /** Has a command run in the initiator's network. */
  TendCommand initiating(TendCommand command) {
    return command.managing(one, two).after("exec " + enter() + " \"$@\"");
  }

  /**
   * Joins the hosts to each other, each with addresses such as {@code 192.0.2.1/24}, separated by
   * spaces. The initiator reaches those of {@code one} too.
   */
  void link(String addressesOfOne, String addressesOfTwo) throws IOException {
    keys.shell(
        """
        %1$s ip link add lan netns %2$s type veth peer name lan netns %3$s
        for address in %4$s; do %1$s ip route add "${address%%/*}" via 10.77.1.2; done
        """
            .formatted(enter(), one.init(), two.init(), addressesOfOne));
    String setUp =
        "for address in %s; do ip address add $address dev lan; done; ip link set lan up";
    one.shell(setUp.formatted(addressesOfOne));
    two.shell(setUp.formatted(addressesOfTwo));
  }

  /** Silently drops all that goes to or comes from a host. */
  void cut(String name) throws IOException {
    keys.shell(enter() + " ip link set to-" + name + " down");
  }

  void restore(String name) throws IOException {
    keys.shell(enter() + " ip link set to-" + name + " up");
  }

  /** Waits until a shell command prints this on a host. */
  static void awaitOn(TestHost host, String command, String output) {
    await()
        .untilAsserted(() ->
            assertThat(host.shell("(" + command + ") 2>&1 || true")).as(command).isEqualTo(output));
  }

  static void awaitNoChildOn(TestHost host) {
    awaitOn(
        host,
        "pgrep -c java; find /var/lib/tend/remote /tmp -maxdepth 1 -name 'run.*' -o -name 'tend.*' 2>/dev/null",
        "0");
  }

  @Override
  public void close() throws IOException {
    try (one;
        two;
        keys) {
      namespace.destroy();
    }
  }
}
