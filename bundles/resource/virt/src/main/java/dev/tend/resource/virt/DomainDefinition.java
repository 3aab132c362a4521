package dev.tend.resource.virt;

import dev.tend.api.Failure;
import java.util.List;

/** A domain's XML. It is edited in place, so that elements unknown to Tend are kept. */
record DomainDefinition(XmlElement root) {
  /** The namespace of the element that marks a domain as made by Tend. */
  static final String MADE_BY_TEND = "urn:tend:virt";

  private static final long MEBIBYTE = 1024;

  static DomainDefinition parse(String xml) throws Failure {
    return new DomainDefinition(XmlElement.parse(xml));
  }

  /** QEMU rounds memory up to whole MiB, so smaller differences do not count. */
  static long rounded(long kibibytes) {
    return Math.ceilDiv(kibibytes, MEBIBYTE) * MEBIBYTE;
  }

  DomainDefinition copy() {
    return new DomainDefinition(root.copy());
  }

  String xml() {
    return root.xml();
  }

  String uuid() {
    return root.child("uuid").text();
  }

  boolean isMadeByTend() {
    return root.child("metadata").findIn(MADE_BY_TEND).isPresent();
  }

  boolean isQemu() {
    return List.of("kvm", "qemu").contains(root.get("type"));
  }

  boolean isContainer() {
    return root.child("os").child("type").text().equals("exe");
  }

  boolean isX86() {
    return List.of("x86_64", "i686").contains(root.child("os").child("type").get("arch"));
  }

  boolean hasAgentConnected() {
    return devices("channel").stream()
        .map(channel -> channel.child("target"))
        .anyMatch(
            it -> it.get("name").equals(DomainType.AGENT) && it.get("state").equals("connected"));
  }

  int maxCpus() {
    return (int) number(root.child("vcpu").text(), 1);
  }

  int cpus() {
    return (int) number(root.child("vcpu").get("current"), maxCpus());
  }

  void setCpus(int cpus, int max) {
    if (cpus == cpus() && max == maxCpus()) {
      return;
    }
    root.ensure("vcpu").set("current", cpus).setText(max);
    // Only a CPU that is listed as hotpluggable can be taken from a running guest.
    for (XmlElement list : root.all("vcpus")) {
      list.all().forEach(XmlElement::remove);
      for (int id = 0; id < max; id++) {
        list.add("vcpu")
            .set("id", id)
            .set("enabled", id < cpus ? "yes" : "no")
            .set("hotpluggable", id > 0 ? "yes" : "no");
      }
    }
  }

  /** In KiB, the only unit that libvirt writes. */
  long maxMemory() {
    return number(root.child("memory").text(), 0);
  }

  long memory() {
    return rounded(number(root.child("currentMemory").text(), maxMemory()));
  }

  void setMemory(long memory, long max) {
    root.ensure("memory").set("unit", "KiB").setText(max);
    root.ensure("currentMemory").set("unit", "KiB").setText(memory);
  }

  List<String> boot() {
    return root.child("os").all("boot").stream().map(boot -> boot.get("dev")).toList();
  }

  void setBoot(List<String> order) {
    root.child("os").all("boot").forEach(XmlElement::remove);
    order.forEach(device -> root.ensure("os").add("boot").set("dev", device));
    if (!order.isEmpty()) {
      // libvirt refuses a domain that has both ways of giving the order.
      root.child("devices").all().forEach(device -> device.all("boot").forEach(XmlElement::remove));
    }
  }

  String init() {
    return root.child("os").child("init").text();
  }

  void setInit(String program) {
    root.ensure("os").ensure("init").setText(program);
  }

  List<XmlElement> devices(String name) {
    return root.child("devices").all(name);
  }

  void replaceDevices(List<XmlElement> old, List<XmlElement> fresh) {
    old.forEach(XmlElement::remove);
    fresh.forEach(root.ensure("devices")::append);
  }

  private static long number(String text, long otherwise) {
    return text.isBlank() ? otherwise : Long.parseLong(text.strip());
  }
}
