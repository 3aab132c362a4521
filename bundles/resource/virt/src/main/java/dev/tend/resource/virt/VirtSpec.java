package dev.tend.resource.virt;

import dev.tend.api.kind.Default;
import dev.tend.api.kind.DefaultsToName;
import dev.tend.api.kind.Doc;
import dev.tend.api.kind.Identity;
import dev.tend.api.kind.Range;
import dev.tend.api.kind.Secret;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The fields of {@link VirtKind}. */
@Doc("A virtual machine or LXC container of libvirt.")
public record VirtSpec(
    @Identity @DefaultsToName @Doc("The name of the domain.") String domain,
    @Identity
        @Default("")
        @Doc("libvirt's URI, such as qemu:///system. Without it, libvirt chooses.")
        String uri,
    @Doc("Without it, the domain is defined but neither started nor stopped.")
        Optional<State> state,
    @Doc("The domain has no stored definition. With state shutoff, it must not exist.")
        boolean transient_,
    @Default("0")
        @Range(min = 0, max = 4096)
        @Doc("The number of CPUs. 0 leaves it as it is, or gives a new domain one.")
        int cpus,
    @Range(min = 1, max = 4096)
        @Doc("How far hotcpus can go. It is 32 in a domain that Tend makes.")
        Optional<Integer> maxcpus,
    @Default("0")
        @Range(min = 0, max = 1L << 40)
        @Doc("Memory in KiB, which a new domain needs. 0 leaves it as it is.")
        long memory,
    @Default("") @Doc("For an lxc: URI, the container's first program.") String osinit,
    @Doc("The devices to boot from, in order.") List<Boot> boot,
    @Doc("The disks, in order.") List<Drive> disk,
    @Doc("The CD-ROM drives, in order.") List<Drive> cdrom,
    @Doc("The network cards.") List<Network> network,
    @Doc("The host's folders that the guest sees.") List<Filesystem> filesystem,
    @Secret @Doc("The login, if libvirt asks for one.") Optional<Auth> auth,
    @Default("true") @Doc("Changes the CPUs of a running guest. If false, that takes a restart.")
        boolean hotcpus,
    @Default("error")
        @Doc(
            "What to do if a change takes a restart: fail, leave it to the next start, or restart.")
        Divergence restartondiverge,
    @Doc("Restarts a running guest when the resource is notified.") boolean restartonrefresh,
    @Default("300") @Range(min = 0) @Doc("The seconds that a guest gets to shut down.")
        int shutdownTimeout,
    @Default("fail")
        @Doc(
            "What happens to a guest that has not shut down by then: it runs on and the resource fails, or it is powered off.")
        TimeoutAction onShutdownTimeout) {

  private static final int DEFAULT_MAXCPUS = 32;

  /** The states that a graph can ask for. */
  public enum State {
    RUNNING,
    PAUSED,
    SHUTOFF
  }

  /** What a guest can boot from. */
  public enum Boot {
    FD,
    HD,
    CDROM,
    NETWORK
  }

  /** What to do about a change that a running guest cannot take. */
  public enum Divergence {
    ERROR,
    IGNORE,
    IFNEEDED
  }

  /** What to do about a guest that does not shut down. */
  public enum TimeoutAction {
    FAIL,
    DESTROY
  }

  /** libvirt's {@code accessmode}. */
  public enum Access {
    PASSTHROUGH,
    MAPPED,
    SQUASH
  }

  /** A path on the hypervisor. */
  public record Source(Path path) {
    /** Takes an absolute path, or one that starts with {@code ~/}. */
    public static Source parse(String text) {
      if (!text.startsWith("/") && !text.startsWith("~/")) {
        throw new IllegalArgumentException("a source must start with / or ~/");
      }
      String home = System.getProperty("user.home");
      return new Source(Path.of(text.startsWith("/") ? text : home + text.substring(1)));
    }
  }

  @Doc("A drive.")
  public record Drive(
      @Doc("The image or block device. ~/ is the home of Tend's user.") Source source,
      @Default("") @Doc("The image's format, such as qcow2. A new drive is raw without it.")
          String type) {}

  @Doc("A network card.")
  public record Network(
      @Doc("The name of a libvirt network.") String name,
      @Default("") @Doc("The MAC address. Without it, libvirt picks one, which is then kept.")
          String mac) {}

  @Doc("A shared folder.")
  public record Filesystem(
      @Default("passthrough") @Doc("How owners and modes are passed on.") Access access,
      @Doc("The host's folder. ~/ is the home of Tend's user.") Source source,
      @Doc("The mount tag, or the path in a container.") String target,
      @Doc("The guest cannot write to it.") boolean readOnly) {}

  @Doc("A login.")
  public record Auth(
      @Default("") @Doc("The user's name.") String username,
      @Default("") @Doc("The password. Give it as a secret.") String password) {
    @Override
    public String toString() {
      return "(login)";
    }
  }

  Endpoint endpoint() {
    return new Endpoint(uri, auth);
  }

  Optional<PowerState> power() {
    return state.map(it -> PowerState.valueOf(it.name()));
  }

  boolean isAbsent() {
    return transient_ && state.equals(Optional.of(State.SHUTOFF));
  }

  boolean isContainer() {
    return uri.startsWith("lxc:") || uri.startsWith("lxc+");
  }

  boolean plugsCpus() {
    return hotcpus && !isContainer();
  }

  int mostCpus() {
    return maxcpus.orElse(DEFAULT_MAXCPUS);
  }

  List<Path> sources() {
    return Stream.concat(
            Stream.concat(disk.stream(), cdrom.stream()).map(Drive::source),
            filesystem.stream().map(Filesystem::source))
        .map(Source::path)
        .toList();
  }
}
