package dev.tend.resource.virt;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import dev.tend.api.Failure;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Optional;
import java.util.stream.Stream;

/** libvirt's calls for the domain of one name, which need not exist. */
record DomainClient(LibvirtSession session, String name) {
  private static final int NO_DOMAIN = 42;

  /** Without this flag, a definition that is read and written back loses its VNC password. */
  private static final int XML_SECURE = 1;

  private static final int XML_INACTIVE = 2;
  private static final int START_PAUSED = 1;
  private static final int LIVE = 1;
  private static final int VCPU_GUEST = 8;
  private static final int METADATA_ELEMENT = 2;

  /**
   * A domain as it was found.
   *
   * @param stored what it would next start with
   * @param live what it runs with, unless it is shut off
   */
  record FoundDomain(
      PowerState power,
      boolean persistent,
      DomainDefinition stored,
      Optional<DomainDefinition> live) {}

  Optional<FoundDomain> find() throws Failure, InterruptedException {
    return ifExists((libvirt, domain) -> {
      PowerState power = power(libvirt, domain);
      int persistent = libvirt.number("virDomainIsPersistent", domain);
      if (persistent < 0) {
        throw libvirt.failure("read the domain");
      }
      DomainDefinition stored = read(libvirt, domain, XML_INACTIVE);
      DomainDefinition live = power == PowerState.SHUTOFF ? null : read(libvirt, domain, 0);
      return new FoundDomain(power, persistent == 1, stored, Optional.ofNullable(live));
    });
  }

  /** A domain that does not exist is shut off. */
  PowerState power() throws Failure, InterruptedException {
    return ifExists(DomainClient::power).orElse(PowerState.SHUTOFF);
  }

  /** How many CPUs the guest's agent says are online, if it will say. */
  Optional<Integer> onlineCpus() throws Failure, InterruptedException {
    return ifExists((libvirt, it) -> libvirt.number("virDomainGetVcpusFlags", it, VCPU_GUEST))
        .filter(count -> count >= 0);
  }

  String capabilities() throws Failure, InterruptedException {
    return session
        .connection()
        .call((libvirt, it) -> libvirt.text("read capabilities", "virConnectGetCapabilities", it));
  }

  void define(DomainDefinition definition) throws Failure, InterruptedException {
    callWithXml("define", "virDomainDefineXMLFlags", definition, 0);
  }

  void startTransient(DomainDefinition definition, boolean paused)
      throws Failure, InterruptedException {
    callWithXml("start", "virDomainCreateXML", definition, paused ? START_PAUSED : 0);
  }

  void start(boolean paused) throws Failure, InterruptedException {
    callOnDomain("start", "virDomainCreateWithFlags", paused ? START_PAUSED : 0);
  }

  /** With no flags, libvirt keeps the disks, and refuses to lose snapshots or a saved state. */
  void undefine() throws Failure, InterruptedException {
    callOnDomain("undefine", "virDomainUndefine");
  }

  void pause() throws Failure, InterruptedException {
    callOnDomain("pause", "virDomainSuspend");
  }

  void resume() throws Failure, InterruptedException {
    callOnDomain("resume", "virDomainResume");
  }

  void wake() throws Failure, InterruptedException {
    callOnDomain("wake", "virDomainPMWakeup", 0);
  }

  void requestShutdown() throws Failure, InterruptedException {
    callOnDomain("shut down", "virDomainShutdown");
  }

  void destroy() throws Failure, InterruptedException {
    callOnDomain("power off", "virDomainDestroy");
  }

  void plugCpus(int count) throws Failure, InterruptedException {
    callOnDomain("change the CPUs of", "virDomainSetVcpusFlags", count, LIVE);
  }

  void bringCpusOnline(int count) throws Failure, InterruptedException {
    callOnDomain("change the online CPUs of", "virDomainSetVcpusFlags", count, VCPU_GUEST);
  }

  void requestMemory(long kibibytes) throws Failure, InterruptedException {
    callOnDomain("change the memory of", "virDomainSetMemoryFlags", kibibytes, LIVE);
  }

  /** Keeps an element with the running domain, until it stops. */
  void setLiveMetadata(String namespace, String xml) throws Failure, InterruptedException {
    callOnDomain(
        "annotate", "virDomainSetMetadata", METADATA_ELEMENT, xml, "note", namespace, LIVE);
  }

  private void callWithXml(String verb, String function, DomainDefinition definition, int flags)
      throws Failure, InterruptedException {
    String xml = definition.xml();
    var _ =
        session
            .connection()
            .call((libvirt, connection) -> {
              var domain =
                  libvirt.requirePointer(verb + " the domain", function, connection, xml, flags);
              return libvirt.number("virDomainFree", domain);
            });
  }

  private void callOnDomain(String verb, String function, Object... rest)
      throws Failure, InterruptedException {
    Optional<Boolean> done =
        ifExists((libvirt, domain) -> {
          Object[] arguments = Stream.concat(Stream.of(domain), Stream.of(rest)).toArray();
          libvirt.require(verb + " the domain", function, arguments);
          return true;
        });
    if (done.isEmpty()) {
      throw new Failure("cannot " + verb + " the domain: it has gone since the check");
    }
  }

  /** Empty if the domain is missing. A transient one can vanish between any two calls. */
  private <T> Optional<T> ifExists(LibvirtConnection.Call<T> call)
      throws Failure, InterruptedException {
    return session
        .connection()
        .call((libvirt, connection) -> {
          MemorySegment domain = MemorySegment.NULL;
          try {
            domain =
                libvirt.requirePointer(
                    "find the domain", "virDomainLookupByName", connection, name);
            return Optional.of(call.run(libvirt, domain));
          } catch (Failure failure) {
            if (libvirt.errorCode() == NO_DOMAIN) {
              return Optional.empty();
            }
            throw failure;
          } finally {
            if (domain.address() != 0) {
              var _ = libvirt.number("virDomainFree", domain);
            }
          }
        });
  }

  private static PowerState power(LibvirtLibrary libvirt, MemorySegment domain) throws Failure {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment state = arena.allocate(JAVA_INT);
      MemorySegment reason = arena.allocate(JAVA_INT);
      libvirt.require("read the domain", "virDomainGetState", domain, state, reason, 0);
      return PowerState.of(state.get(JAVA_INT, 0), reason.get(JAVA_INT, 0));
    }
  }

  private static DomainDefinition read(LibvirtLibrary libvirt, MemorySegment domain, int flags)
      throws Failure {
    return DomainDefinition.parse(
        libvirt.text("read the domain", "virDomainGetXMLDesc", domain, flags | XML_SECURE));
  }
}
