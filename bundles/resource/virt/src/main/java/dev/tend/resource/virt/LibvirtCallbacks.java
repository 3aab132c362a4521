package dev.tend.resource.virt;

import static java.lang.foreign.ValueLayout.ADDRESS;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The native callbacks for libvirt's events. Each declares only the leading arguments that it
 * reads, so one serves every type of event. They are never freed, since libvirt may still call one
 * just after it is deregistered. They never throw, which would end the JVM.
 */
final class LibvirtCallbacks {

  private static final Map<Long, LibvirtSession> SESSIONS = new ConcurrentHashMap<>();

  static final MemorySegment DOMAIN_EVENT =
      stub("onDomainEvent", FunctionDescriptor.ofVoid(ADDRESS, ADDRESS));
  static final MemorySegment CLOSED = stub("onClosed", FunctionDescriptor.ofVoid(ADDRESS));

  private LibvirtCallbacks() {}

  static void register(MemorySegment connection, LibvirtSession session) {
    SESSIONS.put(connection.address(), session);
  }

  static void unregister(MemorySegment connection) {
    SESSIONS.remove(connection.address());
  }

  static void onDomainEvent(MemorySegment connection, MemorySegment domain) {
    try {
      LibvirtSession session = SESSIONS.get(connection.address());
      if (session != null) {
        session.onDomainEvent(
            LibvirtLibrary.string(LibvirtLibrary.load().pointer("virDomainGetName", domain)));
      }
    } catch (Throwable _) {
      // Reconnecting checks every domain, which makes up for the lost event.
      onClosed(connection);
    }
  }

  static void onClosed(MemorySegment connection) {
    try {
      LibvirtSession session = SESSIONS.get(connection.address());
      if (session != null) {
        session.onConnectionClosed();
      }
    } catch (Throwable _) {
      // An exception must not reach native code.
    }
  }

  private static MemorySegment stub(String method, FunctionDescriptor signature) {
    try {
      MethodHandle target =
          MethodHandles.lookup()
              .findStatic(LibvirtCallbacks.class, method, signature.toMethodType());
      return Linker.nativeLinker().upcallStub(target, signature, Arena.global());
    } catch (ReflectiveOperationException e) {
      throw new LinkageError(method, e);
    }
  }
}
