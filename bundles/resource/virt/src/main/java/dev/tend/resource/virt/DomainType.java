package dev.tend.resource.virt;

import dev.tend.api.Failure;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** The type of a new domain, such as kvm or lxc, and its architecture. */
record DomainType(String type, String arch) {
  static final String AGENT = "org.qemu.guest_agent.0";

  private static final String SKELETON =
      "<domain><metadata><tend:made xmlns:tend='%s'/></metadata></domain>"
          .formatted(DomainDefinition.MADE_BY_TEND);

  /** Prefers the host's own architecture, and KVM. Empty if no guest can run. */
  static Optional<DomainType> choose(String capabilities, boolean container) throws Failure {
    XmlElement root = XmlElement.parse(capabilities);
    String own = root.child("host").child("cpu").child("arch").text();
    return root.all("guest").stream()
        .filter(guest -> guest.child("os_type").text().equals(container ? "exe" : "hvm"))
        .map(guest -> guest.child("arch"))
        .flatMap(arch ->
            arch.all("domain").stream().map(it -> new DomainType(it.get("type"), arch.get("name"))))
        .min(
            Comparator.comparing((DomainType it) -> !it.arch().equals(own))
                .thenComparing(it -> !it.type().equals("kvm")));
  }

  /** A definition with a console, to which the resource's fields are yet to be applied. */
  DomainDefinition minimalDefinition(VirtSpec want) throws Failure {
    XmlElement root = XmlElement.parse(SKELETON).set("type", type);
    DomainDefinition definition = new DomainDefinition(root);
    root.add("name").setText(want.domain());
    root.add("os").add("type").set("arch", arch).setText(want.isContainer() ? "exe" : "hvm");
    XmlElement devices = root.add("devices");
    devices.add("console").set("type", "pty");
    if (definition.isQemu()) {
      XmlElement channel = devices.add("channel").set("type", "unix");
      channel.add("target").set("type", "virtio").set("name", AGENT);
    }
    if (type.equals("kvm")) {
      // QEMU's default CPU is too old for current distributions.
      root.add("cpu").set("mode", definition.isX86() ? "host-model" : "host-passthrough");
    }
    if (definition.isQemu() && definition.isX86()) {
      // Without ACPI a guest notices neither a shutdown request nor a new CPU.
      List.of("acpi", "apic").forEach(root.add("features")::add);
      if (want.plugsCpus()) {
        root.add("vcpus").add("vcpu").set("id", 0).set("enabled", "yes").set("hotpluggable", "no");
      }
    }
    return definition;
  }

  @Override
  public String toString() {
    return type.equals("qemu") ? "qemu (emulated, as there is no KVM)" : type;
  }
}
