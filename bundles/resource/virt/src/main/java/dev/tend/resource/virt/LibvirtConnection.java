package dev.tend.resource.virt;

import static dev.tend.resource.virt.LibvirtCallbacks.DOMAIN_EVENT;
import static java.lang.foreign.MemorySegment.NULL;

import dev.tend.api.Failure;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;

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

  private LibvirtConnection(LibvirtLibrary libvirt, MemorySegment pointer) {
    this.libvirt = libvirt;
    this.pointer = pointer;
  }

  /** Blocks. If the login is refused, it runs {@code onRefusal} before it fails. */
  static LibvirtConnection open(
      Endpoint endpoint, LibvirtCallbacks.Listener listener, Runnable onRefusal) throws Failure {
    LibvirtLibrary libvirt = LibvirtLibrary.load();
    LibvirtConnection connection;
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment login =
          endpoint
              .auth()
              .map(auth -> new LoginCallback(libvirt, auth).allocate(arena))
              .orElse(NULL);
      Object uri = endpoint.uri().isEmpty() ? NULL : endpoint.uri();
      MemorySegment pointer = libvirt.pointer("virConnectOpenAuth", uri, login, 0);
      if (pointer.address() == 0) {
        boolean refused = libvirt.errorCode() == AUTH_FAILED;
        String cause = libvirt.failure("connect to " + endpoint).message();
        if (refused) {
          onRefusal.run();
        }
        throw new Failure(
            cause
                + (refused
                    ? "; check auth"
                    : "; check the uri, and that libvirtd is installed (the package"
                        + " libvirt-daemon-system) and running"));
      }
      connection = new LibvirtConnection(libvirt, pointer);
    }
    LibvirtEventLoop.acquire(libvirt);
    connection.subscribe(listener);
    return connection;
  }

  /** Errors are ignored, since a driver need not support events or keepalives. */
  private void subscribe(LibvirtCallbacks.Listener listener) {
    LibvirtCallbacks.register(pointer, listener);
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
      listener.onConnectionClosed();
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
