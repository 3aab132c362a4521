package dev.tend.resource.virt;

import static dev.tend.resource.virt.LibvirtCallbacks.DOMAIN_EVENT;
import static java.lang.foreign.MemorySegment.NULL;

import dev.tend.api.Failure;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** One connection to libvirt, until it is closed or its daemon goes. */
final class LibvirtConnection {
  /** Native calls on a pointer to a connection or a domain. */
  interface Call<T> {
    T run(LibvirtLibrary libvirt, MemorySegment pointer) throws Failure;
  }

  /** The event ids: lifecycle, balloon, device removed, guest agent and device added. */
  private static final List<Integer> EVENTS = List.of(0, 13, 15, 18, 19);

  private static final int KEEPALIVE_SECONDS = 5;
  private static final int KEEPALIVES_MISSED = 5;
  private static final int AUTH_FAILED = 45;

  private final LibvirtLibrary libvirt;
  private final MemorySegment pointer;
  private final List<Integer> registrations = new ArrayList<>();
  private boolean closed;

  /**
   * Subscribes to events and keepalives. Errors are ignored, since a driver need not support them.
   */
  private LibvirtConnection(LibvirtLibrary libvirt, MemorySegment pointer, LibvirtSession session) {
    this.libvirt = libvirt;
    this.pointer = pointer;
    LibvirtCallbacks.register(pointer, session);
    libvirt.run("virConnectRegisterCloseCallback", pointer, LibvirtCallbacks.CLOSED, NULL, NULL);
    libvirt.run("virConnectSetKeepAlive", pointer, KEEPALIVE_SECONDS, KEEPALIVES_MISSED);
    for (int event : EVENTS) {
      String register = "virConnectDomainEventRegisterAny";
      int id = libvirt.number(register, pointer, NULL, event, DOMAIN_EVENT, NULL, NULL);
      if (id >= 0) {
        registrations.add(id);
      }
    }
    if (libvirt.number("virConnectIsAlive", pointer) == 0) {
      session.onConnectionClosed();
    }
  }

  /** Blocks. If the login is refused, it tells the session before it fails. */
  static LibvirtConnection open(Endpoint endpoint, LibvirtSession session) throws Failure {
    LibvirtLibrary libvirt = LibvirtLibrary.load();
    try (Arena arena = Arena.ofConfined()) {
      Optional<LoginCallback> login = endpoint.auth().map(it -> new LoginCallback(libvirt, it));
      MemorySegment auth = login.map(it -> it.allocate(arena)).orElse(NULL);
      Object uri = endpoint.uri().isEmpty() ? NULL : endpoint.uri();
      MemorySegment pointer = libvirt.pointer("virConnectOpenAuth", uri, auth, 0);
      if (pointer.address() != 0) {
        LibvirtEventLoop.acquire(libvirt);
        return new LibvirtConnection(libvirt, pointer, session);
      }
      boolean refused = libvirt.errorCode() == AUTH_FAILED;
      String cause = libvirt.failure("connect to " + endpoint).message();
      if (refused) {
        session.onLoginRefused();
        throw new Failure(cause + "; check auth");
      }
      throw new Failure(
          cause
              + "; check the uri, and that libvirtd is installed (the package"
              + " libvirt-daemon-system) and running");
    }
  }

  boolean hasEvents() {
    return !registrations.isEmpty();
  }

  <T> T call(Call<T> call) throws Failure, InterruptedException {
    return NativeCalls.run(() -> {
      retain();
      try {
        return call.run(libvirt, pointer);
      } finally {
        libvirt.run("virConnectClose", pointer);
      }
    });
  }

  /** A call may outlast both its caller and {@link #close}, so it takes a reference of its own. */
  private synchronized void retain() throws Failure {
    if (closed) {
      throw new Failure("the connection to libvirt was lost");
    }
    libvirt.run("virConnectRef", pointer);
  }

  /** Blocks. Call it once. */
  void close() {
    synchronized (this) {
      closed = true;
    }
    LibvirtCallbacks.unregister(pointer);
    for (int id : registrations) {
      libvirt.run("virConnectDomainEventDeregisterAny", pointer, id);
    }
    libvirt.run("virConnectUnregisterCloseCallback", pointer, LibvirtCallbacks.CLOSED);
    libvirt.run("virConnectClose", pointer);
    LibvirtEventLoop.release();
  }
}
