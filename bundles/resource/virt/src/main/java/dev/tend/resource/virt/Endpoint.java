package dev.tend.resource.virt;

import dev.tend.api.kind.Provider;
import dev.tend.api.kind.Uid;
import dev.tend.api.machine.Machine;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** libvirt's URI (empty for its default) and the login. Plans show this class's name. */
record Endpoint(String uri, Optional<VirtSpec.Auth> auth) implements Provider<LibvirtSession> {
  private static final Pattern LOCAL = Pattern.compile("|(?!test:)\\w+(\\+unix)?:///.*");

  private static final List<String> LIBRARIES = List.of("libvirt0", "libvirt-libs");
  private static final List<String> PACKAGES =
      List.of(
          "libvirt",
          "libvirt-daemon",
          "libvirt-daemon-system",
          "libvirt-daemon-kvm",
          "libvirt-daemon-driver-qemu",
          "libvirt-daemon-driver-lxc",
          "qemu-kvm",
          "qemu-system",
          "qemu-system-x86",
          "qemu-system-arm");
  private static final List<String> DAEMONS = List.of("libvirtd", "virtqemud", "virtlxcd");

  @Override
  public LibvirtSession open(Machine machine) {
    return new LibvirtSession(this);
  }

  @Override
  public List<Uid> needs() {
    List<Uid> uids = new ArrayList<>();
    LIBRARIES.forEach(name -> uids.add(Uid.pkg(name)));
    if (LOCAL.matcher(uri).matches()) {
      PACKAGES.forEach(name -> uids.add(Uid.pkg(name)));
      DAEMONS.forEach(name -> uids.add(Uid.unit(name + ".service")));
      DAEMONS.forEach(name -> uids.add(Uid.unit(name + ".socket")));
    }
    return uids;
  }

  @Override
  public String toString() {
    return uri.isEmpty() ? "libvirt" : "libvirt at " + uri;
  }
}
